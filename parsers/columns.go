package parsers

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
)

// Columns tell a [LedgerReader] where a ledger keeps what. A column that is left
// zero is found by its usual English names.
//
// If Date, Description and all else that is set are [Numbered], and they include
// an amount, the ledger needs no header.
type Columns struct {
	Date, Description Column

	// Amount has money out as negative numbers. Debit and Credit have money out
	// and money in apart. Debit alone is for a card's statement, on which a charge
	// is positive and a refund negative. If any of the three is set, no other
	// column is read as an amount.
	Amount, Debit, Credit Column

	// Direction says of each Amount whether it is money out or in.
	Direction Column
	// DebitWord and CreditWord are how it says so, such as "Af" and "Bij", if not in English.
	DebitWord, CreditWord string

	// Currency has the currency of each row.
	Currency Column
}

// A Column is one of a ledger's columns. Make one with [Named] or [Numbered].
type Column struct {
	name     string
	number   int
	numbered bool
}

// Named returns the column with this name in the header, in any letter case.
func Named(name string) Column { return Column{name: name} }

// Numbered returns the nth column, counted from 1.
func Numbered(n int) Column { return Column{number: n, numbered: true} }

// String returns the column's name in quotes, or its number.
func (c Column) String() string {
	if c.numbered {
		return strconv.Itoa(c.number)
	}
	return strconv.Quote(c.name)
}

func (c Column) isSet() bool { return c != Column{} }

// set returns the columns that the caller has set.
func (c Columns) set() []Column {
	all := []Column{c.Date, c.Description, c.Amount, c.Debit, c.Credit, c.Direction, c.Currency}
	return slices.DeleteFunc(all, func(c Column) bool { return !c.isSet() })
}

func (c Columns) hasAmount() bool { return c.Amount.isSet() || c.Debit.isSet() || c.Credit.isSet() }

func (c Columns) needNoHeader() bool {
	named := slices.ContainsFunc(c.set(), func(c Column) bool { return !c.numbered })
	return !named && c.Date.isSet() && c.Description.isSet() && c.hasAmount()
}

func (c Columns) check() error {
	set := c.set()
	for i, column := range set {
		switch {
		case column.numbered && (column.number < 1 || column.number > MaxRowLen):
			return fmt.Errorf("parsers: there is no column %v: they count from 1 to %d", column, MaxRowLen)
		case slices.Contains(set[:i], column):
			return fmt.Errorf("parsers: the column %v is given twice", column)
		}
	}
	switch {
	case c.Amount.isSet() && (c.Debit.isSet() || c.Credit.isSet()):
		return errors.New("parsers: the columns have an Amount beside a Debit or Credit; set one or the other")
	case c.Direction.isSet() && (c.Debit.isSet() || c.Credit.isSet()):
		return errors.New("parsers: the columns have a Direction, which goes with an Amount, not with a Debit or Credit")
	case (c.DebitWord != "" || c.CreditWord != "") && !c.Direction.isSet():
		return errors.New("parsers: the columns have words for a Direction, but no such column")
	}
	return nil
}
