package httpfuzz

import (
	"fmt"
	"iter"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// transcript shows the last exchange in full, and then a curl command for each request.
func transcript(history []exchange) string {
	last := history[len(history)-1]
	lines := message("> ", last.request.Method+" "+last.request.Path, last.request.Header, last.request.Body)
	if reply := last.reply; reply != nil {
		status := fmt.Sprint(reply.Status, " ", http.StatusText(reply.Status))
		lines = append(lines, message("< ", status, reply.Header, string(reply.Body))...)
	}
	lines = append(lines, "to repeat it on a fresh server:")
	for _, e := range history {
		lines = append(lines, "    "+curl(e.request))
		if e.reply != nil {
			// Not on the command's line, where an interactive zsh would pass it to curl.
			lines = append(lines, "    # "+strconv.Itoa(e.reply.Status))
		}
	}
	return strings.Join(lines, "\n")
}

// maxShown is about a screen. The curl command has the whole of a request.
const maxShown = 2000

func message(prefix, start string, header http.Header, body string) []string {
	lines := []string{start}
	for name, value := range fields(header) {
		lines = append(lines, name+": "+value)
	}
	for line := range strings.Lines(body[:min(len(body), maxShown)]) {
		lines = append(lines, strings.TrimRight(line, "\r\n"))
	}
	if len(body) > maxShown {
		lines = append(lines, fmt.Sprintf("(and %d more bytes)", len(body)-maxShown))
	}
	for i, line := range lines {
		lines[i] = prefix + printable(line)
	}
	return lines
}

// fields yields each value of a header, in the order of the names.
func fields(header http.Header) iter.Seq2[string, string] {
	return func(yield func(name, value string) bool) {
		for _, name := range slices.Sorted(maps.Keys(header)) {
			for _, value := range header[name] {
				if !yield(name, value) {
					return
				}
			}
		}
	}
}

// curl returns a command for a POSIX shell that sends r.
func curl(r Request) string {
	words := []string{"curl", "-i"}
	switch {
	case r.Method == http.MethodHead && r.Body == "":
		words = append(words, "--head") // with -X, curl would wait for a body
	case r.Method != http.MethodGet || r.Body != "":
		words = append(words, "-X", quote(r.Method))
	}
	if strings.ContainsAny(r.Path, "[]{}") {
		words = append(words, "--globoff")
	}
	if strings.Contains(r.Path, "/.") {
		words = append(words, "--path-as-is")
	}
	words = append(words, quote("http://"+host+r.Path))
	for name, value := range fields(r.Header) {
		if value == "" {
			words = append(words, "-H", quote(name+";")) // with a colon, curl would drop the header
		} else {
			words = append(words, "-H", quote(name+": "+value))
		}
	}
	switch {
	case !isPrintable(r.Body): // an argument cannot hold a NUL, nor end in a newline if printf makes it
		words = slices.Concat([]string{printf(r.Body), "|"}, words, []string{"--data-binary", "@-"})
	case r.Body != "":
		words = append(words, "--data-raw", quote(r.Body))
	}
	return strings.Join(words, " ")
}

// quote returns one word of a shell command, with no character that could disturb a terminal.
func quote(text string) string {
	switch {
	case word.MatchString(text):
		return text
	case !isPrintable(text):
		return `"$(` + printf(text) + `)"`
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// printf returns a command that writes exactly the bytes of text.
func printf(text string) string {
	var format strings.Builder
	for i, b := range []byte(text) {
		if b < ' ' || b > '~' || b == '\\' || b == '%' || b == '\'' || b == '-' && i == 0 {
			fmt.Fprintf(&format, `\%03o`, b)
		} else {
			format.WriteByte(b)
		}
	}
	return "printf '" + format.String() + "'"
}

func isPrintable(text string) bool {
	return utf8.ValidString(text) && !strings.ContainsFunc(text, func(r rune) bool { return !strconv.IsPrint(r) })
}

// printable quotes text only if it could disturb a terminal.
func printable(text string) string {
	if isPrintable(text) {
		return text
	}
	return strconv.Quote(text)
}
