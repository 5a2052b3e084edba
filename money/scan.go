package money

import (
	"fmt"
	"math"
	"unicode"
	"unicode/utf8"
)

// MaxTextLen is the most bytes that are read as one amount. It is twice what
// the longest formatted amount takes.
const MaxTextLen = 256

// A scanner reads one amount from left to right. This file has the part that
// reads its number, which typed and marshaled amounts share.
type scanner struct {
	*notation
	currency Currency
	text     string
	pos      int

	start    int    // of the number
	script   rune   // the zero of the number's digits, once one is read
	units    uint64 // the digits so far; it sticks at the largest uint64
	negative bool
}

// end is what peek returns past the text.
const end rune = -1

func (s *scanner) peek() (r rune, size int) {
	if s.pos == len(s.text) {
		return end, 0
	}
	return utf8.DecodeRuneInString(s.text[s.pos:])
}

// accept skips r if it comes next.
func (s *scanner) accept(r rune) bool {
	next, size := s.peek()
	if next == r {
		s.pos += size
	}
	return next == r
}

func (s *scanner) fail(offset int, cause error) error {
	return &ParseError{Text: s.text, Offset: offset, Err: cause}
}

func (s *scanner) unexpected() error {
	r, _ := s.peek()
	return s.fail(s.pos, fmt.Errorf("%w: unexpected %q", ErrSyntax, r))
}

func checkLength(text string) error {
	if len(text) > MaxTextLen {
		cause := fmt.Errorf("%w: %d bytes, the limit is %d", ErrTooLong, len(text), MaxTextLen)
		return &ParseError{Text: text[:MaxTextLen], Offset: MaxTextLen, Err: cause}
	}
	return nil
}

// number reads the digits, group separators and decimal mark into s.units.
func (s *scanner) number() error {
	s.start = s.pos
	whole, err := s.wholePart()
	if err != nil {
		return err
	}
	decimals := 0
	if s.accept(s.decimal) {
		decimals = s.digits(s.currency.Digits())
	}
	switch r, _ := s.peek(); {
	case s.isDigit(r):
		return s.fail(s.pos, fmt.Errorf("%w: %v has %d", ErrDecimals, s.currency, s.currency.digits))
	case s.atSeparator():
		return s.fail(s.pos, ErrGrouping)
	case r == '.' || r == ',' || r == s.decimal:
		return s.fail(s.pos, fmt.Errorf("%w: want a single %q", ErrDecimalMark, s.decimal))
	case whole+decimals == 0:
		return s.fail(s.start, ErrNoDigits)
	}
	for range s.currency.Digits() - decimals {
		s.push(0)
	}
	return nil
}

// wholePart reads the digits before the decimal mark and returns their count.
// They are either not grouped at all, or grouped throughout as the locale does it.
func (s *scanner) wholePart() (int, error) {
	first, _ := s.peek()
	count := s.digits(math.MaxInt)
	if !s.atSeparator() {
		return count, nil
	}
	// Nobody groups "0,125": whoever typed that meant a decimal mark.
	if count == 0 || count > s.secondary || first == s.script {
		return 0, s.fail(s.pos, ErrGrouping)
	}
	firstSeparator, _ := s.peek()
	for more := true; more; {
		at := s.pos
		separator, size := s.peek()
		s.pos += size
		got, want := s.digits(math.MaxInt), s.primary
		if more = s.atSeparator(); more {
			want = s.secondary
		}
		if got != want || unicode.IsSpace(separator) != unicode.IsSpace(firstSeparator) {
			return 0, s.fail(at, ErrGrouping)
		}
		count += got
	}
	return count, nil
}

// atSeparator reports whether a group separator comes next. A space is one in
// every locale, but only before a digit, and only if it does not start a new
// cell or line.
func (s *scanner) atSeparator() bool {
	r, size := s.peek()
	switch {
	case s.primary == 0:
		return false
	case unicode.Is(unicode.Zs, r):
		next, _ := utf8.DecodeRuneInString(s.text[s.pos+size:])
		return s.isDigit(next)
	default:
		// Keyboards and CLDR versions differ on the Swiss apostrophe.
		return r == s.group || s.group == '\'' && r == '’'
	}
}

// digits reads at most limit digits and returns their count.
func (s *scanner) digits(limit int) int {
	for count := range limit {
		r, size := s.peek()
		if !s.isDigit(r) {
			return count
		}
		s.script = s.zeroOf(r)
		s.push(uint64(r - s.script))
		s.pos += size
	}
	return limit
}

// isDigit accepts ASCII digits and the locale's own, but not both in one number.
func (s *scanner) isDigit(r rune) bool {
	zero := s.zeroOf(r)
	return zero <= r && r <= zero+9 && (s.script == 0 || s.script == zero)
}

func (s *scanner) zeroOf(digit rune) rune {
	if digit < utf8.RuneSelf {
		return '0'
	}
	return s.zero
}

func (s *scanner) push(digit uint64) {
	if s.units > (math.MaxUint64-digit)/10 {
		s.units = math.MaxUint64
		return
	}
	s.units = s.units*10 + digit
}

// amount returns what was read.
func (s *scanner) amount() (Amount, error) {
	minor, ok := signed(s.units, s.negative)
	if !ok {
		return Amount{}, s.fail(s.start, ErrOverflow)
	}
	return New(minor, s.currency), nil
}
