package crash

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/property"
	"github.com/gnaw-fuzz/gnaw/internal/target"
)

// assertion blames the last check that failed.
func (n *Namer) assertion(t target.Target, output string) diagnosis {
	if checks := n.failedChecks(t, output); len(checks) > 0 {
		return checks[0]
	}
	d := diagnosis{kind: Assertion, message: "the test failed"}
	for _, e := range n.readLog(t, output) {
		// A bare t.Fail tells no place. What was logged last describes it, but is too loose to identify it, unless it
		// comes from a helper, which may well have failed the test.
		if d.sites == nil || !e.logs {
			d.message, d.sites = e.message, []site{e.site}
		}
		if !e.logs {
			return e.diagnosis()
		}
	}
	return d
}

// failedChecks returns the entries of a test's log that are known to be failures, the last first. A plain binary marks
// them. In the log of any other, only a line's own source can tell.
func (n *Namer) failedChecks(t target.Target, output string) (checks []diagnosis) {
	entries := n.readLog(t, output)
	marks := slices.ContainsFunc(entries, func(e locatedEntry) bool { return e.marked })
	for i, e := range entries {
		if e.marked || !marks && (e.fails || !e.logs && i == 0 && strings.Contains(output, "--- FAIL: ")) {
			checks = append(checks, e.diagnosis())
		}
	}
	return checks
}

// A locatedEntry is an entry of the log from the user's code.
type locatedEntry struct {
	site
	message string
	marked  bool
}

func (e locatedEntry) diagnosis() diagnosis {
	return diagnosis{kind: Assertion, message: e.message, sites: []site{e.site}, place: e.place(), printers: []site{e.site}}
}

// readLog returns the entries of a test's log, the last first.
func (n *Namer) readLog(t target.Target, output string) (entries []locatedEntry) {
	for _, e := range slices.Backward(parseLog(output)) {
		if !filepath.IsAbs(e.file) {
			e.file = filepath.Join(t.Dir, e.file) // Before Go 1.21 a log has base names only.
		}
		if s, found := n.sources.site(e.file, e.line); found && !n.isStandard(e.file) {
			message, marked := strings.CutPrefix(strings.Join(e.text, "\n"), property.FailureMark)
			entries = append(entries, locatedEntry{s, strings.TrimSpace(message), marked})
		}
	}
	return entries
}

// failureMark matches the mark of a failure, after its position.
var failureMark = regexp.MustCompile(`(\.go:\d+: )` + property.FailureMark)

// Misuse returns a property's explanation of why it cannot run, if that is what a failure's output holds.
func Misuse(output string) error {
	_, rest, _ := strings.Cut(output, " "+property.Misuse+"\n")
	entries := parseLog(rest)
	if len(entries) == 0 {
		return nil
	}
	e := entries[len(entries)-1]
	return fmt.Errorf("%w: %s:%d: %s", ErrMisuse, filepath.Base(e.file), e.line, strings.TrimPrefix(strings.Join(e.text, "\n"), property.FailureMark))
}

// ErrMisuse means that a property asks for what its generators cannot do. That is no bug in the code under test.
var ErrMisuse = errors.New("the property cannot run")

// A logEntry is what one call of a method such as t.Log or t.Error printed.
type logEntry struct {
	file string
	line int
	text []string
}

// entryStart matches the first line of an entry, perhaps after the target's unfinished one.
var entryStart = regexp.MustCompile(`^.*?( {4,})(\S.*?\.go):(\d+): ?(.*)`)

func parseLog(output string) []logEntry {
	var entries []logEntry
	var indent string // of the lines that continue the last entry, which may quote a position too
	for line := range strings.SplitSeq(output, "\n") {
		if rest, continues := strings.CutPrefix(line, indent); continues && indent != "" {
			last := &entries[len(entries)-1]
			last.text = append(last.text, rest)
			continue
		}
		indent = ""
		if m := entryStart.FindStringSubmatch(line); m != nil {
			number, _ := strconv.Atoi(m[3]) // No file has a line whose number overflows.
			entries, indent = append(entries, logEntry{m[2], number, []string{m[4]}}), m[1]+"    "
		}
	}
	return entries
}
