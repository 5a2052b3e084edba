package report

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf16"
)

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
	return writeJSON(w, fmt.Sprintf("{\n  \"version\": %d,%s", JSONVersion, strings.TrimPrefix(fields.String(), "{")))
}

// writeJSON writes a document that package json has encoded. It escapes what [Line] would, in JSON's own way, so the
// values stay the same. All of that lies inside strings, and no line starts inside one, so none can start with "::".
func writeJSON(w io.Writer, document string) error {
	var b strings.Builder
	for _, r := range document {
		if r == '\n' || unicode.IsGraphic(r) {
			b.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&b, `\u%04x`, unit)
		}
	}
	_, err := io.WriteString(w, ciCommand.ReplaceAllString(b.String(), `#\u0023$1`))
	return err
}
