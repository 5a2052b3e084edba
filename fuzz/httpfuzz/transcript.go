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

	"github.com/gnaw-fuzz/gnaw/internal/property/extension"
)

// transcript shows the last exchange in full, and then a curl command for each request.
func (c *Client) transcript() string {
	last := c.history[len(c.history)-1]
	lines := c.message("> ", last.request.Method+" "+last.request.Path, last.request.Header, last.request.Body)
	if reply := last.reply; reply != nil {
		status := fmt.Sprint(reply.Status, " ", http.StatusText(reply.Status))
		lines = append(lines, c.message("< ", status, reply.Header, string(reply.Body))...)
	}
	if len(c.secrets) == 0 {
		lines = append(lines, "to repeat it on a fresh server:")
	} else {
		lines = append(lines, "to repeat it on a fresh server, with the values of Options.Header in shell variables:")
	}
	for _, e := range c.history {
		lines = append(lines, "    "+curl(e.request, c.secrets, c.extension.Hide))
		if e.reply != nil {
			// Not on the command's line, where an interactive zsh would pass it to curl.
			lines = append(lines, "    # "+strconv.Itoa(e.reply.Status))
		}
	}
	return strings.Join(lines, "\n")
}

// maxShown is about a screen. The curl command has the whole of a request.
const maxShown = 2000

func (c *Client) message(prefix, start string, header http.Header, body string) []string {
	lines := []string{c.extension.Hide(start)}
	for name, value := range fields(header) {
		if i := slices.IndexFunc(c.secrets, func(s secret) bool { return s.is(name, value) }); i >= 0 {
			value = c.secrets[i].variable // even a value that is too short to be looked for
		}
		lines = append(lines, c.extension.Hide(name+": "+value))
	}
	for line := range strings.Lines(excerpt(c.extension, body, maxShown)) {
		lines = append(lines, strings.TrimRight(line, "\r\n"))
	}
	for i, line := range lines {
		lines[i] = prefix + printable(line)
	}
	return lines
}

// excerpt returns the start of text without secrets. It hides them first, since the cut may fall within one.
func excerpt(x extension.Case, text string, limit int) string {
	start := text[:min(len(text), limit+maxShown)]
	hidden := x.Hide(start)
	if more := len(text) - len(start) + len(hidden) - limit; len(text) > limit && more > 0 {
		return fmt.Sprintf("%s (and %d more bytes)", strings.ToValidUTF8(hidden[:min(len(hidden), limit)], "?"), more)
	}
	return hidden
}

// summary returns a line for the request and one for the reply, if there is one, as a finding's steps show them.
func (c *Client) summary(e *exchange) (request, reply string) {
	join := func(start, body string, limit int) string {
		return strings.TrimSpace(start + " " + printable(excerpt(c.extension, strings.TrimSuffix(body, "\n"), limit)))
	}
	request = shown(c.extension, e.request.Method+" "+e.request.Path)
	for name, value := range fields(e.request.Header) {
		if !slices.Contains(c.options.Header[name], value) && (name != "Content-Type" || value != jsonType) {
			request += " [" + shown(c.extension, name+": "+value) + "]"
		}
	}
	if e.anonymous {
		request += " [no credentials]"
	}
	if e.reply != nil {
		const brief = 200
		reply = join(strconv.Itoa(e.reply.Status), string(e.reply.Body), brief)
	}
	return join(request, e.request.Body, maxShown), reply
}

// shown returns any text as one line that is safe to print.
func shown(x extension.Case, text string) string { return printable(excerpt(x, text, maxShown)) }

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
