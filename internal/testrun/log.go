package testrun

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/property"
)

// A LogEntry is what one call of a method such as t.Log or t.Error printed.
type LogEntry struct {
	File    string // only its base name, before Go 1.21
	Line    int
	Message string
	Marked  bool // as a failure; see [property.MarkEnv]
}

// entryStart matches the first line of an entry, perhaps after the target's unfinished one.
var entryStart = regexp.MustCompile(`^.*?( {4,})(\S.*?\.go):(\d+): ?(.*)`)

// ParseLog returns the entries in a test's output, and passes over whatever else it holds.
func ParseLog(output string) []LogEntry {
	var entries []LogEntry
	var messages [][]string
	var indent string // of the lines that continue the last entry, which may quote a position too
	for line := range strings.SplitSeq(output, "\n") {
		if rest, continues := strings.CutPrefix(line, indent); continues && indent != "" {
			messages[len(messages)-1] = append(messages[len(messages)-1], rest)
			continue
		}
		indent = ""
		if m := entryStart.FindStringSubmatch(line); m != nil {
			number, _ := strconv.Atoi(m[3]) // No file has a line whose number overflows.
			first, marked := strings.CutPrefix(m[4], property.FailureMark)
			entries, messages = append(entries, LogEntry{File: m[2], Line: number, Marked: marked}), append(messages, []string{first})
			indent = m[1] + "    "
		}
	}
	for i, lines := range messages {
		entries[i].Message = strings.TrimSpace(strings.Join(lines, "\n"))
	}
	return entries
}

// MaxTail is how much of a test's output is kept for people to read.
const MaxTail = 16 << 10

var (
	// statusLine matches the lines that package testing prints about every test.
	statusLine = regexp.MustCompile(`(?m)^\s*(=== (RUN|PAUSE|CONT|NAME) .*|--- (FAIL|PASS|SKIP): .*|FAIL|PASS)\r?\n`)
	// failureMark matches the mark of a failure, after its position.
	failureMark = regexp.MustCompile(`(\.go:\d+: )` + property.FailureMark)
)

// Tail returns the end of what a test itself printed, as valid UTF-8.
func Tail(output string) string {
	if len(output) > MaxTail {
		output = output[len(output)-MaxTail:]
		output = output[strings.IndexByte(output[:MaxTail/2], '\n')+1:]
	}
	output = statusLine.ReplaceAllString(failureMark.ReplaceAllString(output, "$1"), "")
	return strings.ToValidUTF8(strings.Trim(output, "\n"), "\ufffd")
}

// failedTest matches the line that says that a test failed, and not only one of its subtests.
var failedTest = regexp.MustCompile(`--- FAIL: ([^\s/]+) \(`)

// FirstFailed returns the name of the first test that failed and the output from there on, or "" and all of it.
func FirstFailed(output string) (test, rest string) {
	at := failedTest.FindStringSubmatchIndex(output)
	if at == nil {
		return "", output
	}
	return output[at[2]:at[3]], output[at[0]:]
}

// ReportsFailure reports whether package testing says in the output that a test or a subtest failed.
func ReportsFailure(output string) bool { return strings.Contains(output, "--- FAIL: ") }

// ErrMisuse means that a property asks for what its generators cannot do. That is no bug in the code under test.
var ErrMisuse = errors.New("the property cannot run")

// Misuse returns a property's explanation of why it cannot run, if that is what a failure's output holds.
func Misuse(output string) error {
	_, rest, _ := strings.Cut(output, " "+property.Misuse+"\n")
	entries := ParseLog(rest)
	if len(entries) == 0 {
		return nil
	}
	e := entries[len(entries)-1]
	return fmt.Errorf("%w: %s:%d: %s", ErrMisuse, filepath.Base(e.File), e.Line, e.Message)
}
