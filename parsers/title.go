package parsers

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/gnaw-fuzz/gnaw/money"
)

// A title is what stands above a header: the bank, the account, a period, a
// balance. This file tells titles from entries.

var (
	// amountShape is an amount in any locale and currency.
	amountShape = regexp.MustCompile(`^[^\pL\p{Nd}]*(\pL{1,3}[^\pL\p{Nd}]*)?\p{Nd}[^\pL:/]*(\pL{1,3}[^\pL\p{Nd}]*)?$`)
	// dateShape is a date in numbers, whether or not there is such a day.
	dateShape = regexp.MustCompile(`^(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4})$`)
	// currencyTitle is a line such as "Account currency:,EUR".
	currencyTitle = regexp.MustCompile(`(?i)^\W*(?:account |statement )?currency\W+([a-z]{3})\W*$`)
)

func (c cell) looksLikeDate() bool {
	if !c.hasDigit() {
		return false
	}
	_, _, err := parseSpelledDate(c.text, 0, anyOrder)
	return err == nil || errors.Is(err, ErrAmbiguousDate) || dateShape.MatchString(c.trimmed())
}

func (c cell) looksLikeAmount() bool {
	return c.hasDigit() && amountShape.MatchString(c.trimmed()) && !dateShape.MatchString(c.trimmed())
}

// isLabeled reports whether a row starts with a label such as "Balance:".
func (r row) isLabeled() bool { return strings.HasSuffix(r.at(0).trimmed(), ":") }

// looksLikeEntry reports whether a line has a date and an amount, with any
// delimiter and in any columns. A bare number in a title is that of an account.
func (l *line) looksLikeEntry() bool {
	return slices.ContainsFunc(delimiters, func(delimiter byte) bool {
		r, whole := l.alone(delimiter)
		date := slices.IndexFunc(r.cells, cell.looksLikeDate)
		if date == none || r.isLabeled() {
			return false
		}
		return !whole || slices.ContainsFunc(r.cells, func(c cell) bool {
			return c.looksLikeAmount() && !c.looksLikeDate() && (date == 0 || strings.ContainsAny(c.text, ".,+-−("))
		})
	})
}

// mayBeEntry reports whether a line could be one of the header's rows, however badly written.
func (h *header) mayBeEntry(l *line) bool {
	if h.err != nil {
		return l.looksLikeEntry()
	}
	r, _ := l.alone(h.delimiter)
	hasAmount := func(a amountColumn) bool { return r.at(a.index).looksLikeAmount() }
	return r.at(h.date).looksLikeDate() || !r.isLabeled() && slices.ContainsFunc(h.amounts, hasAmount) || l.looksLikeEntry()
}

// titleCurrency returns the currency that a title line gives, if it does.
func titleCurrency(l *line) (money.Currency, bool) {
	match := currencyTitle.FindStringSubmatch(l.text)
	if match == nil || strings.EqualFold(match[1], "all") { // a filter that is off, more often than the lek
		return money.Currency{}, false
	}
	c, err := money.ParseCurrency(match[1])
	return c, err == nil
}
