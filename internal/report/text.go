// Package report renders results. It decides nothing, and reads nothing but the values that it is given.
package report

import (
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dustin/go-humanize"
)

// ciCommand matches what GitHub Actions (##[), Azure Pipelines (##vso[) and TeamCity (##teamcity[) take for a command
// wherever it stands in a line. Escaping the second # is enough.
var ciCommand = regexp.MustCompile(`##([a-z]*\[)`)

// Line makes any text safe to print on one line of a terminal or a CI log: all that is not printable, and whatever
// would start a command to the CI runner, becomes an escape.
func Line(text string) string {
	var b strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		if r == utf8.RuneError && size == 1 || !unicode.IsGraphic(r) {
			quoted := strconv.QuoteToASCII(text[:size])
			b.WriteString(quoted[1 : len(quoted)-1])
		} else {
			b.WriteString(text[:size])
		}
		text = text[size:]
	}
	line := ciCommand.ReplaceAllString(b.String(), `#\x23$1`)
	// GitHub Actions also takes a line that starts so for a command, however far it is indented.
	if strings.HasPrefix(strings.TrimSpace(line), "::") {
		line = strings.Replace(line, ":", `\x3a`, 1)
	}
	return line
}

// Block makes any text safe to print as lines that each start with prefix. Tabs stay.
func Block(prefix, text string) string {
	var b strings.Builder
	for line := range strings.Lines(text) {
		cells := strings.Split(strings.TrimRight(line, "\r\n"), "\t")
		for i, cell := range cells {
			cells[i] = Line(cell)
		}
		b.WriteString(strings.TrimRight(prefix+strings.Join(cells, "\t"), " ") + "\n")
	}
	return b.String()
}

// Message prints an error or a warning. Its first line names the cause, and any further lines are indented.
func Message(w io.Writer, text string) {
	first, rest, _ := strings.Cut(strings.TrimSpace(text), "\n")
	fmt.Fprint(w, "gnaw: "+Line(first)+"\n"+Block("    ", rest))
}

// plural returns a count with its noun, such as "1 finding" or "1,024 inputs".
func plural[N int | uint64](n N, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return humanize.Comma(int64(n)) + " " + noun + "s"
}

// compact returns a number in at most five characters, such as 950, 12k or 3.4M.
func compact(x float64) string {
	value, prefix := humanize.ComputeSI(max(x, 1))
	if x >= 1000 && value < 10 {
		return fmt.Sprintf("%.1f%s", value, prefix)
	}
	return fmt.Sprintf("%d%s", int(min(x, value)), prefix)
}

// clip shortens a text to at most n runes.
func clip(text string, n int) string {
	if utf8.RuneCountInString(text) <= n {
		return text
	}
	return fmt.Sprintf("%.*s…", n-1, text)
}
