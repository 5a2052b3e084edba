// Package properties measures how many cases package fuzz runs in a CPU-second, beside rapid.
//
//	go test -bench .
package properties
