package gosrc

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

const (
	// lineLength is how many bytes of a text stand on one line, and the longest unit that is looked for in it.
	lineLength = 64
	// minRepeated is the length from which a call of strings.Repeat is shorter than what it stands for.
	minRepeated = 32
	// maxPieces bounds the operands of one sum, over which the compiler's time grows faster than they do.
	maxPieces = 500
)

// StringExpr returns the sum of a string's [StringOperands]. A long one has a line for each.
func StringExpr(s string) string {
	operands := StringOperands(s)
	switch sum := strings.Join(operands, " + "); {
	case sum == "":
		return `""`
	case len(sum) <= lineLength:
		return sum
	}
	return strings.Join(operands, " +\n")
}

// StringOperands returns expressions that add up to a string: literals, and calls of strings.Repeat for its long runs.
func StringOperands(s string) (pieces []string) {
	least, width := max(minRepeated, len(s)/maxPieces), max(lineLength, len(s)/maxPieces)
	start := 0
	flush := func(end int) {
		if end > start {
			pieces = append(pieces, strconv.Quote(s[start:end]))
		}
		start = end
	}
	for i := 0; i < len(s); {
		if unit, count := repeatedPrefix(s[i:], least); count > 0 {
			flush(i)
			pieces = append(pieces, fmt.Sprintf("strings.Repeat(%q, %d)", unit, count))
			i += len(unit) * count
			start = i
			continue
		}
		_, size := utf8.DecodeRuneInString(s[i:])
		if i += size; i-start >= width {
			flush(i)
		}
	}
	flush(len(s))
	return pieces
}

// repeatedPrefix returns the shortest unit that s starts with three times or more, over at least the given length, and how often.
func repeatedPrefix(s string, least int) (unit string, count int) {
	for size := 1; size <= lineLength; size++ {
		if length := max(least, 3*size); length <= len(s) && s[:length-size] == s[size:length] {
			for rest, ok := s, true; ok; count++ {
				rest, ok = strings.CutPrefix(rest, s[:size])
			}
			return s[:size], count - 1
		}
	}
	return "", 0
}
