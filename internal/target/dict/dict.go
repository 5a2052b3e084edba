// Package dict gathers the tokens that are likely to mean something to a target: from dictionary files, and from source.
package dict

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gnaw-fuzz/gnaw/internal/target"
)

// MaxFileSize is the size of the largest dictionary file that is read.
const MaxFileSize = 4 << 20

// ReadFile reads a dictionary. As AFL++ does, it warns about the lines that hold no token and uses the others.
// A file that has only such lines is an error, which names the file and the first of them.
func ReadFile(path string, warn func(string)) ([][]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	// A pipe, as from a shell's <(command), does not tell its size.
	data, err := io.ReadAll(io.LimitReader(file, MaxFileSize+1))
	if err != nil {
		return nil, err
	} else if len(data) > MaxFileSize {
		return nil, fmt.Errorf("%s: larger than the limit of %d MiB", path, MaxFileSize>>20)
	}
	tokens, faults := Parse(data)
	switch {
	case len(faults) == 0:
	case len(tokens) == 0:
		return nil, fmt.Errorf("%s:%w", path, faults[0])
	case len(faults) == 1:
		warn(fmt.Sprintf("skipping %s:%v", path, faults[0]))
	default:
		warn(fmt.Sprintf("skipping %d lines, the first at %s:%v", len(faults), path, faults[0]))
	}
	return tokens, nil
}

// Of reads the target's own dictionary, testdata/fuzz/<Target>.dict, if it has one.
func Of(t target.Target, warn func(string)) ([][]byte, error) {
	tokens, err := ReadFile(t.SeedDir()+".dict", warn)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return tokens, err
}

// Parse returns a dictionary's tokens, and an error that starts with its number for each line that is malformed.
//
// A line is blank, a comment that starts with #, or a token in double quotes that may follow a name and =. In a file
// that is a plain list of words, each line is a token as it stands.
func Parse(data []byte) (tokens [][]byte, faults []error) {
	lines := strings.Split(strings.TrimPrefix(string(data), "\ufeff"), "\n")
	for i, line := range lines {
		if lines[i] = strings.TrimSpace(line); strings.HasPrefix(lines[i], "#") {
			lines[i] = ""
		}
	}
	parse := parseQuoted
	if isWordList(lines) {
		parse = func(word string) ([]byte, error) { return []byte(word), nil }
	}
	for i, line := range lines {
		if line == "" {
			continue
		}
		if token, err := parse(line); err != nil {
			faults = append(faults, fmt.Errorf("%d: %w", i+1, err))
		} else if len(token) > 0 {
			tokens = append(tokens, token)
		}
	}
	return tokens, faults
}

// isWordList reports whether there are several words, one to a line and with no quotes. Prose, source code and binary
// data are no such list, so a file that was named by mistake is still refused.
func isWordList(lines []string) bool {
	words := 0
	for _, line := range lines {
		if !utf8.ValidString(line) || strings.ContainsAny(line, `" `) || strings.ContainsFunc(line, unicode.IsControl) {
			return false
		}
		if line != "" {
			words++
		}
	}
	return words > 1
}

func parseQuoted(line string) ([]byte, error) {
	_, quoted, _ := strings.Cut(line, `"`)
	text, closed := strings.CutSuffix(quoted, `"`)
	if !closed {
		return nil, errors.New(`want a token in double quotes, such as name="value"`)
	}
	var token []byte
	for {
		plain, escape, found := strings.Cut(text, `\`)
		token = append(token, plain...)
		if !found {
			return token, nil
		}
		c, _, rest, err := strconv.UnquoteChar(text[len(plain):], '"')
		if err != nil || !strings.ContainsAny(escape[:1], `\"nrtx`) {
			return nil, errors.New(`the only escapes are \\, \", \n, \r, \t and \xNN`)
		}
		token, text = append(token, byte(c)), rest
	}
}

// Format writes tokens as a dictionary.
func Format(tokens [][]byte) []byte {
	var b []byte
	for _, token := range tokens {
		b = append(b, '"')
		for _, c := range token {
			if c < ' ' || c > '~' || c == '"' || c == '\\' {
				b = fmt.Appendf(b, `\x%02x`, c)
			} else {
				b = append(b, c)
			}
		}
		b = append(b, "\"\n"...)
	}
	return b
}
