// Package parsers reads and writes the texts of a club that rents courts: an
// hour range, a calendar date, and a ledger in CSV, such as a bank exports.
//
// Each parser reads back what its writer writes, takes time linear in its
// input, and refuses input past a stated size. Bad input is an [*Error] with
// a position and a cause.
package parsers
