package detect

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/testrun"
)

var assertion = &Detector{
	Kind:        "assertion",
	Description: "An input fails a fuzz target's check",
	recognize:   recognizeAssertion,
	Recoverable: true,
	Test:        Test{Shows: showsMessage},
}

// recognizeAssertion blames the last check that failed.
func recognizeAssertion(e *evidence) *diagnosis {
	if e.traceback != nil || !testrun.ReportsFailure(e.Output) {
		return nil
	}
	if checks := e.failedChecks(); len(checks) > 0 {
		return checks[0]
	}
	// A bare t.Fail tells no place, but a helper that logged may well have called it.
	entries := e.log()
	if i := slices.IndexFunc(entries, func(entry logEntry) bool { return !entry.logs }); i >= 0 {
		return entries[i].diagnosis()
	} else if len(entries) > 0 {
		// What was logged last describes the failure, but is too loose to identify it.
		return &diagnosis{message: entries[0].message, sites: []site{entries[0].site}}
	}
	return &diagnosis{message: "the test failed"}
}

// failedChecks returns the entries of the test's log that are known to be failures, the last first. Most logs mark
// them. In any other, only a line's own source can tell.
func (e *evidence) failedChecks() (checks []*diagnosis) {
	entries := e.log()
	marks := slices.ContainsFunc(entries, func(entry logEntry) bool { return entry.marked })
	for i, entry := range entries {
		if entry.marked || !marks && (entry.fails || !entry.logs && i == 0 && testrun.ReportsFailure(e.Output)) {
			checks = append(checks, entry.diagnosis())
		}
	}
	return checks
}

// A logEntry is an entry of the log from the user's code.
type logEntry struct {
	site
	message string
	marked  bool
}

func (e logEntry) diagnosis() *diagnosis {
	return &diagnosis{message: e.message, sites: []site{e.site}, place: e.place(), printers: []site{e.site}}
}

// log returns the entries of the test's log, the last first.
func (e *evidence) log() (entries []logEntry) {
	for _, entry := range slices.Backward(testrun.ParseLog(e.Output)) {
		if !filepath.IsAbs(entry.File) {
			entry.File = filepath.Join(e.Target.Dir, entry.File)
		}
		if s, found := e.sources.site(entry.File, entry.Line); found && !e.isStandard(entry.File) {
			entries = append(entries, logEntry{s, entry.Message, entry.Marked})
		}
	}
	return entries
}

var firstWord = regexp.MustCompile(`[A-Za-z][A-Za-z0-9]*`)

func showsMessage(output string, f Failure) bool {
	return strings.Contains(output, firstWord.FindString(f.Message))
}
