// Package money counts, divides, writes and reads amounts of money exactly.
//
// An [Amount] is a whole number of a currency's minor units, as ISO 4217
// defines them, in an int64. Nothing passes through a float, nothing wraps
// around, and nothing is rounded unless the caller names a [Rounding].
//
// A [Formatter] writes amounts as a locale does and reads them as its people
// type them. Locale data come from github.com/bojanz/currency.
package money
