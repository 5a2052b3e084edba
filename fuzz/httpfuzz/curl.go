package httpfuzz

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
)

// curl returns a command for a POSIX shell that sends r. It takes each secret from its variable.
func curl(r Request, secrets []secret, hide func(string) string) string {
	argument := func(text string) string { return quoteAround(text, secrets, hide) }
	words := []string{"curl", "-i"}
	switch {
	case r.Method == http.MethodHead && r.Body == "":
		words = append(words, "--head") // with -X, curl would wait for a body
	case r.Method != http.MethodGet || r.Body != "":
		words = append(words, "-X", argument(r.Method))
	}
	if strings.ContainsAny(r.Path, "[]{}") {
		words = append(words, "--globoff")
	}
	if strings.Contains(r.Path, "/.") {
		words = append(words, "--path-as-is")
	}
	words = append(words, argument("http://"+host+r.Path))
	for name, value := range fields(r.Header) {
		switch i := slices.IndexFunc(secrets, func(s secret) bool { return s.is(name, value) }); {
		case value == "":
			words = append(words, "-H", quote(name+";")) // with a colon, curl would drop the header
		case i >= 0:
			words = append(words, "-H", quote(name+": ")+secrets[i].word())
		default:
			words = append(words, "-H", argument(name+": "+value))
		}
	}
	switch {
	case !isPrintable(r.Body): // an argument cannot hold a NUL, nor end in a newline if printf makes it
		words = slices.Concat([]string{printf(hide(r.Body)), "|"}, words, []string{"--data-binary", "@-"})
	case r.Body != "":
		words = append(words, "--data-raw", argument(r.Body))
	}
	return strings.Join(words, " ")
}

// quoteAround is quote, with a variable for each whole secret. It hides any other form of one.
func quoteAround(text string, secrets []secret, hide func(string) string) string {
	for _, s := range secrets {
		if before, after, ok := strings.Cut(text, s.value); ok && hide(s.value) != s.value {
			return quoteAround(before, secrets, hide) + s.word() + quoteAround(after, secrets, hide)
		}
	}
	return quote(hide(text))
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
