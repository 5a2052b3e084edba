package mutate

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// shown returns what a test or the compiler said as it may be stored and shown: with the user's paths for those of
// the copies, and without the values of the user's arguments.
func (r *run) shown(text string) string {
	for _, w := range r.pool {
		text = strings.ReplaceAll(text, w.copy.Path(string(filepath.Separator)), "")
	}
	return hideValues(text, r.Args)
}

// hideValues removes from text the values in a test binary's arguments, any of which may be a password.
// Those of package testing's own flags are none.
func hideValues(text string, args []string) string {
	var values []string
	for _, arg := range args {
		value := arg
		if flag, isFlag := strings.CutPrefix(arg, "-"); isFlag {
			_, value, _ = strings.Cut(flag, "=")
		}
		if value != "" && !strings.HasPrefix(strings.TrimLeft(arg, "-"), "test.") {
			values = append(values, value, strings.Trim(strconv.Quote(value), `"`))
		}
	}
	// One value may hold another.
	slices.SortFunc(values, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	for _, value := range values {
		pattern := regexp.QuoteMeta(strings.ToValidUTF8(value, "\uFFFD"))
		if shortWord.MatchString(value) {
			pattern = `\b` + pattern + `\b`
		}
		text = regexp.MustCompile(pattern).ReplaceAllLiteralString(text, "***")
	}
	return text
}

// shortWord matches a value that is also a part of many other words and numbers.
var shortWord = regexp.MustCompile(`^\w{1,3}$`)
