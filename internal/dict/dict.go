// Package dict gathers the tokens that a target is likely to give a meaning: from dictionary files, and from source.
package dict

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strconv"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/target"
)

// MaxFileSize is the size of the largest dictionary file that is read.
const MaxFileSize = 4 << 20

// ReadFile reads a dictionary in the format of AFL and libFuzzer. Its errors name the file and the line.
func ReadFile(path string) ([][]byte, error) {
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
	tokens, err := Parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s:%w", path, err)
	}
	return tokens, nil
}

// Of reads the target's own dictionary, testdata/fuzz/<Target>.dict, if it has one.
func Of(t target.Target) ([][]byte, error) {
	tokens, err := ReadFile(t.SeedDir() + ".dict")
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return tokens, err
}

// Parse reads a dictionary. Each line is blank, a comment that starts with #, or a token in double quotes that may
// follow a name and =. Inside the quotes, \\, \" and \xNN are escapes.
func Parse(data []byte) ([][]byte, error) {
	var tokens [][]byte
	number := 0
	for line := range strings.Lines(strings.TrimPrefix(string(data), "\ufeff")) {
		number++
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		token, err := parseLine(line)
		if err != nil {
			return nil, fmt.Errorf("%d: %w", number, err)
		}
		if len(token) > 0 {
			tokens = append(tokens, token)
		}
	}
	return tokens, nil
}

func parseLine(line string) ([]byte, error) {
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
		c, _, rest, err := strconv.UnquoteChar(`\`+escape, '"')
		if err != nil || !strings.ContainsAny(escape[:1], `\"x`) {
			return nil, errors.New(`the only escapes are \\, \" and \xNN`)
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
