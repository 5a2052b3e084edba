// Package sqlitetest tests package money on a real SQLite. It is a module of
// its own, so that the driver is no dependency of gnaw.
package sqlitetest
