// Package money counts, divides, writes and reads amounts of money exactly.
//
// An [Amount] is a whole number of a currency's minor units, as ISO 4217
// defines them, in an int64. Nothing passes through a float, nothing wraps
// around, and nothing is rounded unless the caller names a [Rounding].
//
// A [Formatter] writes amounts as a locale does and reads them as its people
// type them. Locale data come from github.com/bojanz/currency.
//
// # Data
//
// The package keeps its own list of currencies, current and withdrawn, without those that have no minor unit, such as
// gold. No code leaves that list, and none changes its digits. A withdrawn currency is written with its code.
//
// The locales are those that CLDR 49 covers at its "modern" level. Any other language or script, such as fo or uz-Arab,
// is an [ErrUnknownLocale], as is a tag of over 255 bytes.
package money
