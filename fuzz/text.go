package fuzz

import (
	"unicode/utf8"

	"github.com/gnaw-fuzz/gnaw/internal/property/choice"
)

// checkLengths returns a failing generator, and false, unless some length lies within the bounds.
func checkLengths[V any](name string, minLen, maxLen int) (Gen[V], bool) {
	switch {
	case minLen < 0 || minLen > maxLen:
		return invalid[V]("%s: no length lies from %d to %d", name, minLen, maxLen), false
	case minLen > maxChoices:
		return invalid[V]("%s: the least length, %d, is above the limit of %d", name, minLen, maxChoices), false
	}
	return Gen[V]{}, true
}

// Rune generates every rune that UTF-8 can encode, and shrinks towards 'a'.
func Rune() Gen[rune] {
	return Map(String(1, 1), func(s string) rune {
		r, _ := utf8.DecodeRuneInString(s)
		return r
	})
}

// String generates valid UTF-8 of minLen to maxLen runes. It shrinks towards
// short strings of 'a'. For text that may be invalid, convert [Bytes].
func String(minLen, maxLen int) Gen[string] { return text(choice.Unicode, minLen, maxLen) }

// StringOf generates strings of minLen to maxLen of the runes in alphabet.
func StringOf(alphabet string, minLen, maxLen int) Gen[string] {
	if alphabet == "" || !utf8.ValidString(alphabet) {
		return invalid[string]("StringOf(%q): the alphabet is empty or not UTF-8", alphabet)
	}
	var ranges []choice.Range
	for _, r := range alphabet {
		ranges = append(ranges, choice.Range{Lo: r, Hi: r})
	}
	return text(choice.NewAlphabet(ranges), minLen, maxLen)
}

func text(alphabet *choice.Alphabet, minLen, maxLen int) Gen[string] {
	if g, ok := checkLengths[string]("String", minLen, maxLen); !ok {
		return g
	}
	return Gen[string]{func(t *T) string { return t.source.String(alphabet, minLen, maxLen) }}
}

// Bytes generates minLen to maxLen bytes, with no spare capacity. It shrinks towards few zeros.
func Bytes(minLen, maxLen int) Gen[[]byte] {
	if g, ok := checkLengths[[]byte]("Bytes", minLen, maxLen); !ok {
		return g
	}
	return Gen[[]byte]{func(t *T) []byte { return t.source.Bytes(minLen, maxLen) }}
}
