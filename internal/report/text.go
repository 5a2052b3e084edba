// Package report renders results. It decides nothing, and reads nothing but the values that it is given.
package report

import (
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dustin/go-humanize"
)

// Line makes any text safe to print on one line of a terminal: all that is not printable becomes an escape.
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
	// A CI runner takes this for a command wherever it stands in a line.
	return strings.ReplaceAll(b.String(), "##[", `#\x23[`)
}

// Block makes any text safe to print as lines that each start with prefix. Tabs stay.
func Block(prefix, text string) string {
	var b strings.Builder
	for line := range strings.Lines(text) {
		cells := strings.Split(strings.TrimRight(line, "\r\n"), "\t")
		for i, cell := range cells {
			cells[i] = Line(cell)
		}
		line = strings.Join(cells, "\t")
		// A CI runner takes a line that starts so for a command, however far it is indented.
		if strings.HasPrefix(strings.TrimSpace(line), "::") {
			line = strings.Replace(line, ":", `\x3a`, 1)
		}
		b.WriteString(strings.TrimRight(prefix+line, " ") + "\n")
	}
	return b.String()
}

// Message prints an error or a warning. Its first line names the cause, and any further lines are indented.
func Message(w io.Writer, text string) {
	first, rest, _ := strings.Cut(strings.TrimSpace(text), "\n")
	fmt.Fprint(w, "gnaw: "+Line(first)+"\n"+Block("    ", rest))
}

// JSONVersion is the version field of every JSON document that gnaw prints.
const JSONVersion = 1

// JSON prints a struct as one document, with a version field before its own.
func JSON[T any](w io.Writer, value T) error {
	var fields strings.Builder
	enc := json.NewEncoder(&fields)
	enc.SetEscapeHTML(false)
	enc.SetIndent("", "  ")
	if err := enc.Encode(value); err != nil {
		return err
	}
	var text strings.Builder
	for _, r := range strings.TrimPrefix(fields.String(), "{") {
		// JSON allows these control characters raw, and a terminal obeys them.
		if '\x7f' <= r && r <= '\u009f' {
			fmt.Fprintf(&text, `\u%04x`, r)
		} else {
			text.WriteRune(r)
		}
	}
	_, err := fmt.Fprintf(w, "{\n  \"version\": %d,%s", JSONVersion, text.String())
	return err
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
