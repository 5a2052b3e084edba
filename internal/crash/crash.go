// Package crash reads how a test process failed, and gives the bug a kind, a title and an identity.
package crash

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/gotool"
	"github.com/gnaw-fuzz/gnaw/internal/proc"
	"github.com/gnaw-fuzz/gnaw/internal/target"
)

// A Kind is a way to fail.
type Kind string

// The kinds.
const (
	Panic     Kind = "panic"
	Assertion Kind = "assertion"
	Fatal     Kind = "fatal" // an error of the runtime that cannot be recovered
	Exit      Kind = "exit"
	Hang      Kind = "hang"
	Memory    Kind = "memory"
	Race      Kind = "race"
)

// EndsProcess reports whether a test cannot survive a failure of this kind.
func (k Kind) EndsProcess() bool { return k == Fatal || k == Exit || k == Hang || k == Memory }

// The limits on what is kept of one failure.
const (
	MaxOutput  = 16 << 10
	maxMessage = 2 << 10
	maxFrames  = 32
	maxSummary = 60 // in runes
)

// A Crash is one failure. Its texts come from the target, and may hold any bytes.
type Crash struct {
	Kind    Kind    `json:"kind"`
	Title   string  `json:"title"`
	Message string  `json:"message"`
	Frames  []Frame `json:"frames"` // the user's own, from the one that is blamed outwards
	Output  string  `json:"output"` // its end, without a traceback

	// Bug is the same for all failures of one bug. It holds no line number, path or text of the input.
	// Findings' IDs are made from it, so how it is made is stored data.
	Bug string `json:"bug"`
}

// A Frame is a place in the user's code or in its dependencies.
type Frame struct {
	Func   string `json:"func"` // the declaration that holds it, such as p.Parser.Next
	File   string `json:"file"` // with slashes, and relative to the module's root if inside it
	Line   int    `json:"line"`
	Source string `json:"source"` // that line's text
}

// Same reports whether two failures are one bug.
func (c Crash) Same(other Crash) bool {
	if c.Kind == other.Kind && c.Kind.EndsProcess() && (len(c.Frames) == 0 || len(other.Frames) == 0) {
		// Only a worker knows where os.Exit was called, and a busy thread may not show its stack.
		return c.Kind != Exit || exitCause.FindString(c.Message) == exitCause.FindString(other.Message)
	}
	return c.Bug == other.Bug
}

// Locates reports whether c has the place that another failure of the same input lacks. Their messages may differ,
// since a worker's output holds what earlier inputs logged.
func (c Crash) Locates(other Crash) bool {
	return c.Kind.EndsProcess() && len(other.Frames) == 0 && strings.HasPrefix(c.Bug, other.Bug)
}

// exitCause matches an exit's status and the first words that it logged, which seldom come from the input.
var exitCause = regexp.MustCompile(`^exit status \d+(:( [A-Za-z]+){0,2})?`)

// A Namer names the failures of one module. It is safe for concurrent use.
type Namer struct {
	root, goroot string
	sources      sources
}

// NewNamer returns a namer for the tool's module.
func NewNamer(tool *gotool.Tool) *Namer {
	return &Namer{root: tool.Root, goroot: filepath.ToSlash(tool.GOROOT) + "/src/", sources: sources{tool: tool}}
}

// A diagnosis is what the output says, before it is cut down to a Crash.
type diagnosis struct {
	kind    Kind
	message string
	summary string // for the title; the message's start if empty
	class   string // the part of the identity that is not a place
	sites   []site // the one that is blamed first
	place   string // the part of the identity that is
	output  string
}

// Name describes the failure of a process that ran an input of t.
func (n *Namer) Name(t target.Target, r proc.Result) Crash {
	d := n.diagnose(t, r)
	c := Crash{
		Kind:    d.kind,
		Title:   cmp.Or(d.summary, summarize(d.message), string(d.kind)),
		Message: strings.ToValidUTF8(d.message[:min(len(d.message), maxMessage)], "\ufffd"),
		Frames:  []Frame{},
		Output:  lastLines(d.output),
		Bug:     strings.ToValidUTF8(strings.Join([]string{string(d.kind), d.class, d.place}, "|"), "\ufffd"),
	}
	for _, s := range d.sites {
		f := s.Frame
		if rel, err := filepath.Rel(n.root, f.File); err == nil && filepath.IsLocal(rel) {
			f.File = filepath.ToSlash(rel)
		}
		// A recursion shows once.
		if len(c.Frames) < maxFrames && !slices.Contains(c.Frames, f) {
			c.Frames = append(c.Frames, f)
		}
	}
	if len(c.Frames) > 0 {
		c.Title += " in " + c.Frames[0].Func
	}
	return c
}

// summarize returns the start of a message's first line.
func summarize(message string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(message), "\n")
	line = strings.TrimRight(line, ": \r")
	if short := fmt.Sprintf("%.*s", maxSummary, line); short != line {
		return strings.ToValidUTF8(short, "\ufffd") + "…"
	}
	return strings.ToValidUTF8(line, "\ufffd")
}

// chatter matches the lines that package testing prints about every test.
var chatter = regexp.MustCompile(`(?m)^\s*(=== (RUN|PAUSE|CONT|NAME) .*|--- (FAIL|PASS|SKIP): .*|FAIL|PASS)\r?\n`)

func lastLines(output string) string {
	if len(output) > MaxOutput {
		output = output[len(output)-MaxOutput:]
		output = output[strings.IndexByte(output[:MaxOutput/2], '\n')+1:]
	}
	return strings.ToValidUTF8(strings.Trim(chatter.ReplaceAllString(output, ""), "\n"), "\ufffd")
}
