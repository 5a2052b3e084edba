package parsers

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/gnaw-fuzz/gnaw/money"
)

// What English-language banks call their columns. Where a header has several
// names of one list, the one that comes first in the list is read.
var (
	dateNames = keys(`date, transaction date, date of transaction, started date, date started, date time, date and time,
		posting date, posted date, post date, date posted, posted transaction date, booking date, book date, entry date,
		processed date, process date, date processed, completed date, date completed, effective date, run date,
		activity date, payment date, clearing date, settlement date, value date, created`)
	descriptionNames = keys(`description, transaction description, full description, description 1, narrative,
		narration, transaction narrative, transaction details, transaction remarks, payee, payee name, merchant,
		merchant name, counterparty, counterparty name, partner name, other party, name, details, particulars, memo,
		original description, remarks, transactions, transaction, payment reference, reference, notes, note`)
	amountNames = keys(`amount, billing amount, billed amount, net amount, net, transaction amount, value`)
	debitNames  = keys(`debit, debits, debit amount, amount debit, withdrawal, withdrawals, withdrawal amount,
		withdrawal dr, money out, paid out, funds out, amount out, outflow, dr, dr amount, amount dr, out, spent, charges, payments`)
	creditNames = keys(`credit, credits, credit amount, amount credit, deposit, deposits, deposit amount,
		deposit cr, money in, paid in, funds in, amount in, inflow, cr, cr amount, amount cr, in, received, receipts`)
	directionNames = keys(`debit credit, credit debit, debit or credit, credit or debit, dr cr, cr dr, d c, c d,
		credit debit indicator, debit credit indicator, dr cr indicator, cr dr indicator, direction, in out, sign`)
	balanceNames = keys(`balance, running balance, closing balance, account balance, available balance`)
	statusNames  = keys(`status, state, transaction status`)

	// The first are always the currency of the amount. The others may be that of a price abroad.
	ownCurrencyNames = keys(`billing currency, account currency, payment currency, settlement currency, amount currency`)
	anyCurrencyNames = keys(`currency, currency code, transaction currency`)
)

// chargesPositive has names that together mark the statement of a card on which
// a charge is positive and a refund negative. Nothing in its rows says so.
var chargesPositive = [][]string{
	keys(`card member`),                                               // American Express
	keys(`appears on your statement as`),                              // American Express
	keys(`transaction date, clearing date, merchant, category, type`), // Apple Card
}

// discoverCard is such a header too, but only as it stands: Chase's has the same names in full.
var discoverCard = []string{"trans. date", "post date", "description", "amount", "category"}

// feeApart marks Revolut's statement, whose amounts leave out the fee.
var feeApart = keys(`completed date, fee`)

// spelledOut has the abbreviations in names, and the words that say nothing about a column's job.
var spelledOut = map[string]string{
	"amt": "amount", "bal": "balance", "ccy": "currency", "curr": "currency", "desc": "description", "dt": "date",
	"tran": "transaction", "trans": "transaction", "txn": "transaction",
	"dd": "", "mm": "", "yy": "", "yyyy": "", "utc": "", "gmt": "",
}

// A name is a cell of a header.
type name struct {
	text string // as written, trimmed
	key  string // its words in lower case and in full, with nothing between them, and without the unit
	unit string // the currency's code or symbol in a name such as "Amount (USD)"
}

var (
	// symbol is a currency's sign with its letters, as in "US$".
	symbol = regexp.MustCompile(`(\b[A-Z]{1,2})?\p{Sc}`)
	// inUnit is the "in" of "Amount in EUR", but not of "Amount In (EUR)" or "Paid in EUR".
	inUnit = regexp.MustCompile(`(?i)(amount|debit|credit|balance)\W+in (\w{3}\)?)$`)
)

func newName(text string) name {
	n := name{text: strings.TrimSpace(text), unit: symbol.FindString(text)}
	words := wordsOf(inUnit.ReplaceAllString(symbol.ReplaceAllString(n.text, " "), "$1 $2"))
	if last := len(words) - 1; last >= 0 && isCurrencyCode(words[last]) {
		n.unit, words = words[last], words[:last]
	} else if last > 0 && isCurrencyCode(words[0]) {
		n.unit, words = words[0], words[1:]
	}
	for i, word := range words {
		if full, ok := spelledOut[word]; ok {
			words[i] = full
		}
	}
	n.key = strings.Join(words, "")
	return n
}

// isOnlyCurrency reports whether the name is like "CAD$" or "GBP", and not a word such as "All".
func (n name) isOnlyCurrency() bool {
	return n.key == "" && isCurrencyCode(n.unit) && (n.text == strings.ToUpper(n.text) || strings.ContainsFunc(n.text, isCurrencySign))
}

// mentions reports whether any of the words is part of the name.
func (n name) mentions(words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(n.key, word) })
}

// keys turns a list of names, with commas between them, into their keys.
func keys(list string) []string { return strings.Split(strings.Join(strings.Fields(list), ""), ",") }

// wordsOf returns the runs of letters and digits in a text, in lower case.
func wordsOf(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func isCurrencySign(r rune) bool { return unicode.Is(unicode.Sc, r) }

func isCurrencyCode(word string) bool {
	if len(word) != len("USD") { // spares most words the making of an error
		return false
	}
	_, err := money.ParseCurrency(word)
	return err == nil
}
