package approve

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/gnaw-fuzz/gnaw/internal/property/literal"
)

// arrow parts a row's combination from its result.
const arrow = " => "

type result struct{ key, text string }

func (r result) String() string { return r.key + arrow + r.text }

// results are the rows of a file.
type results []result

func (rs results) String() string {
	var text strings.Builder
	for _, r := range rs {
		text.WriteString(r.String() + "\n")
	}
	return text.String()
}

func parse(path, text string) (results, error) {
	var rs results
	lines := map[string]int{}
	for i, line := range strings.Split(strings.TrimPrefix(text, "\ufeff"), "\n") {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		key, text, ok := strings.Cut(line, arrow)
		if !ok {
			return nil, fmt.Errorf("line %d of %s is no row: it lacks %q", i+1, path, arrow)
		}
		if earlier := lines[key]; earlier > 0 {
			return nil, fmt.Errorf("line %d of %s repeats the combination of line %d", i+1, path, earlier)
		}
		lines[key], rs = i+1, append(rs, result{key, text})
	}
	return rs, nil
}

// diff returns an entry for each row that changed, came or went. Order does not matter.
func diff(want, got results) (changes []string) {
	unmatched := map[string]result{}
	for _, r := range want {
		unmatched[r.key] = r
	}
	for _, r := range got {
		if old, ok := unmatched[r.key]; !ok {
			changes = append(changes, "+ "+r.String())
		} else if old != r {
			changes = append(changes, "- "+oneLine(old.String())+"\n+ "+r.String())
		}
		delete(unmatched, r.key)
	}
	for _, r := range want {
		if _, ok := unmatched[r.key]; ok {
			changes = append(changes, "- "+oneLine(r.String()))
		}
	}
	return changes
}

// outcome calls f, and writes down how it ended.
func outcome[R any](f func() (R, error)) (text string) {
	defer func() {
		if value := recover(); value != nil {
			text = "panic: " + oneLine(fmt.Sprint(value))
		}
	}()
	value, err := f()
	if err != nil {
		return "error: " + oneLine(err.Error())
	}
	return write(value)
}

// cell writes a parameter's value. The escape keeps it from passing for the row's arrow.
func cell(name string, value any) string {
	return name + "=" + strings.ReplaceAll(write(value), " =>", ` =\x3e`)
}

// write returns a value as one line that is the same in every run, with no address in it.
func write(value any) string {
	switch value.(type) {
	case error, fmt.Stringer:
		return oneLine(fmt.Sprint(value))
	}
	switch v := reflect.ValueOf(value); {
	case v.Kind() == reflect.String:
		return strconv.Quote(v.String())
	case v.Kind() == reflect.Bool || v.CanInt() || v.CanUint() || v.CanFloat():
		return fmt.Sprint(value)
	}
	return literal.Of(value, "").Text
}

// oneLine quotes text if it would not survive as the end of a line.
func oneLine(text string) string {
	if text == "" || text != strings.TrimSpace(text) || !utf8.ValidString(text) ||
		strings.ContainsFunc(text, func(r rune) bool { return !strconv.IsGraphic(r) }) {
		return strconv.Quote(text)
	}
	return text
}
