package parsers

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// guard puts an apostrophe before a description that a spreadsheet would run,
// which makes it text.
func guard(description string, delimiter byte) string {
	return editFormulas(description, delimiter, func(s string) string { return "'" + s })
}

// unguard undoes guard.
func unguard(cell string, delimiter byte) string {
	if !strings.Contains(cell, "'") {
		return cell
	}
	return editFormulas(cell, delimiter, func(s string) string { return strings.TrimPrefix(s, "'") })
}

// editFormulas edits each part of a description that could be a cell with a
// formula. A spreadsheet that expects another delimiter than the file's ignores
// the quotes, and starts a cell after its own and after each line break.
func editFormulas(description string, delimiter byte, edit func(string) string) string {
	endsCell := func(r rune) bool { return r != rune(delimiter) && strings.ContainsRune(",;\t\r\n", r) }
	var b strings.Builder
	for rest := description; rest != ""; {
		part := rest
		if i := strings.IndexFunc(rest, endsCell); i >= 0 {
			part = rest[:i+1]
		}
		isFirst := len(rest) == len(description)
		if rest = rest[len(part):]; isFormula(part) || isFirst && startsWithControl(part) {
			part = edit(part)
		}
		b.WriteString(part)
	}
	return b.String()
}

// isFormula reports whether s starts like a formula. It looks past apostrophes,
// so that a description's own are never taken for the guard, and past spaces and
// quotes, which some spreadsheets trim. Others read the full-width signs as ASCII.
func isFormula(s string) bool {
	s = strings.TrimLeftFunc(strings.TrimLeft(s, "'"), func(r rune) bool { return r == '"' || unicode.IsSpace(r) })
	first, _ := utf8.DecodeRuneInString(s)
	return strings.ContainsRune("=+-@＝＋－＠", first)
}

func startsWithControl(s string) bool {
	return strings.IndexAny(strings.TrimLeft(s, "'"), "\t\r\n") == 0
}
