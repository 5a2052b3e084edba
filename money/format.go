package money

import (
	"sync"

	"github.com/bojanz/currency"
)

// A Formatter writes and reads amounts in one locale. Make one with
// [NewFormatter] and keep it: it is safe for concurrent use, and learns each
// currency's layout only once.
type Formatter struct {
	locale     currency.Locale
	notation   notation
	code       bool
	accounting bool
	layouts    sync.Map // Currency to *layout
}

// A layout is how one currency appears in a formatter's locale and style.
type layout struct {
	positive, negative affixes
	symbols            []string // that Parse accepts, beside the code
}

// A FormatOption chooses how a [Formatter] writes. It has no effect on what it reads.
type FormatOption func(*Formatter)

// WithSymbol shows the locale's symbol for the currency, as in "$1.15". It is the default.
func WithSymbol() FormatOption { return func(f *Formatter) { f.code = false } }

// WithCode shows the currency's code instead of its symbol, as in "USD 1.15".
func WithCode() FormatOption { return func(f *Formatter) { f.code = true } }

// WithAccounting uses the locale's accounting style, which in many locales
// puts a negative amount in parentheses, as in "($1.15)".
func WithAccounting() FormatOption { return func(f *Formatter) { f.accounting = true } }

// NewFormatter returns a formatter for a BCP 47 locale, such as "es-PE" or "de".
//
// A malformed tag, and a language or script that the locale data lacks, is an
// [ErrUnknownLocale]. A region with no data of its own is written like its language.
func NewFormatter(locale string, options ...FormatOption) (*Formatter, error) {
	l, err := parseLocale(locale)
	if err != nil {
		return nil, err
	}
	f := &Formatter{locale: l, notation: learnNotation(l)}
	for _, option := range options {
		option(f)
	}
	return f, nil
}

// Format writes an amount with all of its currency's decimals.
// An amount with no currency is a bare number.
func (f *Formatter) Format(a Amount) string {
	if a.currency == (Currency{}) {
		return a.String()
	}
	l := f.layout(a.currency)
	around := l.positive
	if a.minor < 0 {
		around = l.negative
	}
	b := make([]byte, 0, 64) // stays on the stack, and holds all but the longest amounts
	b = append(b, around.prefix...)
	b = f.notation.appendNumber(b, magnitude(a.minor), a.currency.Digits())
	return string(append(b, around.suffix...))
}

func (f *Formatter) layout(c Currency) *layout {
	if l, ok := f.layouts.Load(c); ok {
		return l.(*layout)
	}
	shown := c.code
	if !f.code {
		shown = symbolIn(f.locale, c.code)
	}
	l := &layout{
		positive: learnAffixes(f.locale, f.accounting, shown, "1"),
		negative: learnAffixes(f.locale, f.accounting, shown, "-1"),
		symbols:  readableSymbols(f.locale, c.code),
	}
	f.layouts.Store(c, l)
	return l
}
