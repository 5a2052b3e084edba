package money

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Parse reads an amount of currency c in the formatter's locale.
//
// It reads all that [Formatter.Format] writes, in any style, and what people
// type: any kind of space, the symbol or code in any letter case and on either
// side or absent, no grouping, fewer decimals, no digit before the decimal mark,
// U+2212 for minus, and parentheses for a negative.
//
// It never guesses and never rounds. Every error is a [*ParseError].
//
// It also takes direction marks, the locale's own digits, its groups with spaces between them, and English symbols such
// as US$ unless the locale uses them for another currency. In en-US, unless another is named, it refuses:
//
//	ErrNoDigits     NaN, and the empty text
//	ErrDecimals     1.234,56 and 1.150, even though its last digit is a zero
//	ErrGrouping     1,2,3 and 0,125; de-DE 1.5
//	ErrDecimalMark  fr-FR 12.50; es-PE S/.50, where the dot may belong to the symbol
//	ErrSymbol       €5 as dollars, and 1e3; en-CA $5 as US dollars
//	ErrSign         --5 and (-5)
//	ErrSyntax       1$2 and (5; a minus after the number, since de-DE 5,- means plus five
//	ErrOverflow     92233720368547758.08
func (f *Formatter) Parse(text string, c Currency) (Amount, error) {
	if err := checkLength(text); err != nil {
		return Amount{}, err
	}
	p := parser{scanner: scanner{notation: &f.notation, currency: c, text: text}}
	if c == (Currency{}) {
		return Amount{}, p.fail(0, ErrUnknownCurrency)
	}
	if !strings.ContainsFunc(text, unicode.IsDigit) {
		return Amount{}, p.fail(0, ErrNoDigits)
	}
	p.symbols = f.layout(c).symbols
	if err := p.prefix(); err != nil {
		return Amount{}, err
	}
	if err := p.number(); err != nil {
		return Amount{}, err
	}
	if err := p.suffix(); err != nil {
		return Amount{}, err
	}
	return p.amount()
}

// A parser reads what stands around the number of a typed amount.
type parser struct {
	scanner
	symbols []string

	sawSign, sawSymbol, sawCode bool
	inParentheses               bool
}

// prefix reads up to the number.
func (p *parser) prefix() error {
	for {
		switch r, size := p.peek(); {
		case p.isDigit(r) || r == p.decimal || r == '.' || r == ',':
			return nil
		case isBlank(r):
			p.pos += size
		case isSign(r):
			if p.sawSign {
				return p.fail(p.pos, ErrSign)
			}
			p.sawSign, p.negative, p.inParentheses = true, r != '+', r == '('
			p.pos += size
		default:
			if err := p.name(); err != nil {
				return err
			}
		}
	}
}

// suffix reads all that follows the number. A minus is refused there: "5,-" is
// how Germans write five euros, and how some banks write minus five.
func (p *parser) suffix() error {
	for {
		switch r, size := p.peek(); {
		case r == end && p.inParentheses:
			return p.fail(p.pos, fmt.Errorf("%w: missing ')'", ErrSyntax))
		case r == end:
			return nil
		case isBlank(r):
			p.pos += size
		case r == ')' && p.inParentheses:
			p.inParentheses = false
			p.pos += size
		case isSign(r) && p.sawSign:
			return p.fail(p.pos, ErrSign)
		default:
			if err := p.name(); err != nil {
				return err
			}
		}
	}
}

// name reads the currency's code or symbol. Each may come once, as in "$5 USD".
func (p *parser) name() error {
	rest := p.text[p.pos:]
	length, seen := matchName(rest, p.currency.code), &p.sawCode
	for _, symbol := range p.symbols {
		// The longest match wins: "SOS" starts with its symbol, and "MOP$" with its code.
		if n := matchName(rest, symbol); n > length {
			length, seen = n, &p.sawSymbol
		}
	}
	if r, _ := p.peek(); length == 0 && (unicode.IsLetter(r) || unicode.Is(unicode.Sc, r)) {
		return p.fail(p.pos, fmt.Errorf("%w: want %q", ErrSymbol, p.symbols[0]))
	}
	if length == 0 || *seen {
		return p.unexpected()
	}
	*seen = true
	p.pos += length

	// "$.50" is fifty cents, but "Rs.50" and "S/.50" are also how people write fifty.
	last, _ := utf8.DecodeLastRuneInString(rest[:length])
	if seen == &p.sawSymbol && strings.HasPrefix(rest[length:], ".") && !unicode.Is(unicode.Sc, last) {
		return p.fail(p.pos, fmt.Errorf("%w: the dot may belong to the symbol", ErrDecimalMark))
	}
	return nil
}

// matchName returns how many bytes at the start of text spell name, or 0.
// Letter case and the kind of a space do not count. Its presence does: "F CFA"
// and "FCFA" are two currencies.
func matchName(text, name string) int {
	rest := text
	for _, want := range name {
		got, size := utf8.DecodeRuneInString(rest)
		if unicode.ToLower(got) != unicode.ToLower(want) && (!unicode.IsSpace(got) || !unicode.IsSpace(want)) {
			return 0
		}
		rest = rest[size:]
	}
	return len(text) - len(rest)
}

// isBlank reports whether r is a space or invisible, as direction marks are.
func isBlank(r rune) bool {
	return unicode.IsSpace(r) || r >= utf8.RuneSelf && unicode.Is(unicode.Cf, r)
}

func isSign(r rune) bool { return r == '-' || r == '−' || r == '+' || r == '(' }
