package parsers

import (
	"strings"
	"unicode/utf8"
)

// guard puts an apostrophe before a description that a spreadsheet would run,
// which makes it text.
func guard(description string) string {
	if needsGuard(description) {
		return "'" + description
	}
	return description
}

// unguard undoes guard.
func unguard(cell string) string {
	if needsGuard(cell) {
		return strings.TrimPrefix(cell, "'")
	}
	return cell
}

// needsGuard reports whether s starts like a formula. It looks past apostrophes,
// so that a description's own are never taken for the guard, and past spaces,
// which some spreadsheets trim. Others read the full-width signs as ASCII.
func needsGuard(s string) bool {
	s = strings.TrimLeft(s, "'")
	first, _ := utf8.DecodeRuneInString(s)
	visible, _ := utf8.DecodeRuneInString(skipSpace(s))
	return strings.ContainsRune("\t\r\n", first) || strings.ContainsRune("=+-@＝＋－＠", visible)
}
