// Package parsers reads and writes the texts of a club that rents courts: an
// hour range, a calendar date, and a ledger in CSV, such as a bank exports.
//
// Each parser reads back what its writer writes, takes time linear in its
// input, and refuses input past a stated size. Bad input is an [*Error] with
// a position and a cause.
//
// # A ledger's rows
//
// Lines end in LF, CRLF or CR. The text is UTF-8, or UTF-16 with a byte order mark. A quote inside an unquoted cell is
// text.
//
// The header is the first line that names a date, a description and an amount, and a later header takes over. If that
// one names a date but lacks the rest, as above a table of balances, its rows are errors.
//
// Only three things are skipped: blank rows, a title above a header, and a row that states the opening or closing
// balance and has no amount. A line in a title that has a date and an amount is an error, as is a row of totals or a
// footer.
//
// A row that has spilled, as with an unquoted 1,250.00, is an [ErrCells], even if it fills only a spare text column.
// Under Amount,Balance the same row is whole, and reads as 1.00. A last row with no line end and too few cells is an
// [io.ErrUnexpectedEOF], but a file that is cut inside its last cell looks whole.
//
// # Columns
//
// Case, punctuation and abbreviations such as Txn do not count. Of two candidates, the one that comes first here is
// read; names.go has the whole lists. One name twice is an [ErrHeader].
//
//	date         Date, Transaction Date, Posting Date, Booking Date, Value Date
//	description  Description, Narrative, Payee, Merchant, Name, Details, Memo, Reference
//	out and in   Debit and Credit, Withdrawals and Deposits, Money Out and In, Paid Out and In
//	amount       Amount, Billing Amount, Net, Transaction Amount, Value, CAD$
//	direction    Debit/Credit, Dr/Cr, Direction; else a Type, or any column, with such a word in each row
//	currency     Billing Currency, Currency; not that of a foreign amount beside it
//
// An amount beside columns for money out and in must agree with them. The currency is the row's, or else the header's
// as in "Amount (EUR)", a title's, or the caller's.
//
// # Amounts
//
// An amount is what package money reads in the caller's locale, or is written like 1,234.56-, 7.00 CR, 7.00 DR or
// 12.5000. Zeros that could be a group, as in en-US 1.000, are an error. Money out is:
//
//   - what is in the column for it, signed or not. A number with its column's rarer sign is a reversal;
//   - what a direction calls debit or DR; in a direction's own column, or where amounts have no signs, also D,
//     withdrawal and the like;
//   - every amount without CR, if some have it and none has DR or a minus;
//   - what is positive, under the header of American Express, Apple Card or Discover;
//   - otherwise what is negative, and under Revolut's header also the fee.
//
// A card's export with a plain Date,Description,Amount cannot be told from an account's. If its charges are positive,
// name that column as Debit in [Columns]. To keep the signs as written, name it as Amount.
//
// A row is an [ErrAmount] if it has two amounts, a sign at odds with its direction, neither of those where the others
// have one, or a status such as "declined".
//
// # Dates
//
// A file has one order: the [DateOrder], or else the one that its dates show. A date in another is an [ErrNoSuchDate].
//
//	2026-03-09, 2026/3/9, 20260309      year first, always
//	9 March 2026; Mar. 9th, 2026        by the English month; a weekday must be the right one
//	09-Mar-26                           day first, unless the order is YearFirst
//	13.03.2026, 3/3/2026                in the file's order, or else in the only way possible
//	03/04/2026, 13/03/26                in the file's order, or else ErrAmbiguousDate
//	2026-03-09T23:30:00-05:00           the date as written, without its time and zone
//
// Two-digit years run from 1969 to 2068. A spreadsheet's serial number is an error.
package parsers
