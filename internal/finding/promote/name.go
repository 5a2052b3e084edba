package promote

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/detect"
	"github.com/gnaw-fuzz/gnaw/internal/finding"
	"github.com/gnaw-fuzz/gnaw/internal/gosrc"
	"github.com/gnaw-fuzz/gnaw/internal/target"
)

// These keep a name to about half a line, and a file's name far below any system's limit.
const (
	maxSubjectWords = 4
	maxSymptomWords = 6
	maxWordLength   = 16
	maxNameLength   = 32 // of the words together, if there are more than two
)

var (
	// values matches the parts of a message that describe one input rather than the bug.
	values = regexp.MustCompile(`"(\\.|[^"\\])*("|$)|\B'(\\.|[^'\\])*'|\([^)]*(\)|$)|\[[^\]]*(\]|$)|<nil>|\b\d\w*|'|\S*…`)
	word   = regexp.MustCompile(`[A-Za-z][A-Za-z0-9]*`)
)

// words names a bug by where it happens and what happens, as in Parse, index, out, of, range.
func words(f finding.Finding) []string {
	subject, symptom := strings.TrimPrefix(strings.TrimPrefix(f.Target, target.GeneratedPrefix), "Fuzz"), f.Title
	switch {
	case f.Mutant != "":
		symptom = "kills mutant"
	case f.Difference != nil:
		return append(word.FindAllString(strings.TrimSuffix(subject, target.ComparisonSuffix), -1), "pinned")
	case f.Auto && slices.ContainsFunc(f.Frames, isCheck):
		return word.FindAllString(subject, -1) // The target's name says what it checks.
	case len(f.Frames) > 0:
		symptom = strings.TrimSuffix(symptom, " in "+f.Frames[0].Func)
		if !f.Frames[0].InTest() {
			_, subject, _ = strings.Cut(f.Frames[0].Func, ".")
		}
	}
	where := word.FindAllString(subject, maxSubjectWords)
	what := slices.DeleteFunc(word.FindAllString(values.ReplaceAllString(symptom, ""), maxSymptomWords), func(w string) bool {
		return len(w) > maxWordLength || slices.ContainsFunc(where, func(s string) bool { return strings.EqualFold(s, w) })
	})
	if len(what) == 0 {
		what = []string{string(f.Kind)}
	}
	// A receiver's type tells least, and then the end of a message.
	for len(strings.Join(where, "")+strings.Join(what, "")) > maxNameLength && len(where)+len(what) > 2 {
		if len(where) > 1 {
			where = where[1:]
			continue
		}
		what = what[:len(what)-1]
		for len(what) > 1 && len(what[len(what)-1]) <= len("the") {
			what = what[:len(what)-1]
		}
	}
	return append(where, what...)
}

// isCheck reports whether a frame is a line with which a generated target fails its test.
func isCheck(f detect.Frame) bool { return f.InTest() && strings.HasPrefix(f.Source, "t.") }

// testName returns a name for a finding's test that is not taken.
func testName(f finding.Finding, taken func(string) bool) string {
	parts := words(f)
	for i, w := range parts {
		parts[i] = strings.ToUpper(w[:1]) + w[1:]
	}
	name := "Test" + strings.Join(parts, "")
	return unusedName(name, func(name string) bool { return name == "TestMain" || taken(name) })
}

// validName matches what Go takes for a test.
var validName = regexp.MustCompile(`^Test[A-Z0-9_]\w{0,80}$`)

// checkName returns why a test cannot have the name that the user chose, or nil.
func checkName(name string, taken func(string) bool) error {
	switch {
	case !validName.MatchString(name) || name == "TestMain":
		return fmt.Errorf("%q is no name for a test, as TestEmptyHeader is", name)
	case taken(name):
		return fmt.Errorf("the package already has the name %s", name)
	}
	return nil
}

// unusedName returns name, with a number if that is taken.
func unusedName(name string, taken func(string) bool) string {
	candidate := name
	for n := 2; taken(candidate); n++ {
		candidate = name + strconv.Itoa(n)
	}
	return candidate
}

func entryName(f finding.Finding) string {
	return strings.ToLower(strings.Join(append(words(f), f.ID), "-"))
}

// testPath returns the path of a finding's test, beside the target's file and for the same platforms.
// The ID also keeps a last word such as "windows" from being taken for a platform.
func testPath(f finding.Finding, targetFile string) string {
	stem, _, _ := strings.Cut(filepath.Base(targetFile), ".")
	parts := strings.Split(strings.TrimSuffix(stem, "_test"), "_")
	suffix := "_test.go"
	for i := len(parts) - 1; i > 0 && gosrc.IsPlatform(parts[i]); i-- {
		suffix = "_" + parts[i] + suffix
	}
	return filepath.Join(filepath.Dir(targetFile), strings.ReplaceAll(entryName(f), "-", "_")+suffix)
}
