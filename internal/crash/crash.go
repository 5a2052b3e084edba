// Package crash reads how a test process failed, and gives the bug a kind, a title and an identity.
package crash

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/gnaw-fuzz/gnaw/internal/gotool"
	"github.com/gnaw-fuzz/gnaw/internal/proc"
	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/worker/cause"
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

	// Bug is the same for all failures of one kind in one place, and Cause tells apart those that one line reports.
	// Neither holds a line number, a path or text of the input. Findings' IDs are made from them, so how they are made
	// is stored data.
	Bug   string `json:"bug"`
	Cause string `json:"cause,omitempty"`
	// Reporter is, for a panic that the test recovered, the Bug of the line that reported it.
	Reporter string `json:"reporter,omitempty"`
}

// A Frame is a place in the user's code or in its dependencies.
type Frame struct {
	Func   string `json:"func"` // the declaration that holds it, such as p.Parser.Next
	File   string `json:"file"` // with slashes, and relative to the module's root if inside it
	Line   int    `json:"line"`
	Source string `json:"source"` // that line's text
}

// Identity is the same for all failures of one bug.
func (c Crash) Identity() string {
	if c.Cause == "" {
		return c.Bug
	}
	return c.Bug + "|" + c.Cause
}

// Same reports whether two failures are one bug.
func (c Crash) Same(other Crash) bool {
	if c.Kind == other.Kind && c.Kind.EndsProcess() && (len(c.Frames) == 0 || len(other.Frames) == 0) {
		// Only a worker knows where os.Exit was called, and a busy thread may not show its stack.
		return c.Kind != Exit || exitCause.FindString(c.Message) == exitCause.FindString(other.Message)
	}
	return c.Identity() == other.Identity()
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
	tool    *gotool.Tool
	goroot  string
	sources *sources
	indexes *sync.Map // of func() *cause.Index, by package and build tags
}

// NewNamer returns a namer for the tool's module.
func NewNamer(tool *gotool.Tool) *Namer {
	return &Namer{tool: tool, goroot: filepath.ToSlash(tool.GOROOT) + "/src/", sources: &sources{tool: tool}, indexes: new(sync.Map)}
}

// With returns a namer for the same module as another tool builds it.
func (n *Namer) With(tool *gotool.Tool) *Namer {
	other := *n
	other.tool = tool
	return &other
}

// A Run is one input's run that failed.
type Run struct {
	proc.Result
	Target target.Target
	Args   target.Args
	Input  []byte // in the raw encoding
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

	printers []site // if the user's code chose the message, the lines that did
	reporter string
}

func (d diagnosis) bug() string {
	return strings.ToValidUTF8(strings.Join([]string{string(d.kind), d.class, d.place}, "|"), "\ufffd")
}

// Name describes each bug that a run shows. The first is the one that the run ended with, and the others are checks
// that failed before it.
func (n *Namer) Name(r Run) []Crash {
	last := n.diagnose(r.Target, r.Result)
	var earlier []diagnosis
	for _, d := range n.failedChecks(r.Target, r.Output) {
		if d.output = last.output; last.kind != Assertion && len(parseTraceback(d.message)) > 0 {
			last.reporter = d.bug()
		} else {
			earlier = append(earlier, d)
		}
	}
	var crashes []Crash
	for _, d := range slices.Concat([]diagnosis{last}, earlier) {
		if c := n.describe(r, d); !slices.ContainsFunc(crashes, c.Same) {
			crashes = append(crashes, c)
		}
	}
	return crashes
}

// unknownCause keeps an error that is in no message of the source from standing for all causes on its line.
const unknownCause = "an error of unknown text"

func (n *Namer) cause(r Run, d diagnosis) string {
	if !slices.ContainsFunc(d.printers, func(s site) bool { return s.varies }) {
		return ""
	}
	var known []cause.Message
	for _, s := range d.printers {
		known = append(known, s.messages...)
	}
	found, echo := n.Messages(r.Target).Find(d.message, r.Input, known...)
	if d.printers[len(d.printers)-1].passesError {
		found = cmp.Or(found, echo, unknownCause)
	}
	return strings.ToValidUTF8(found[:min(len(found), maxMessage)], "\ufffd")
}

func (n *Namer) describe(r Run, d diagnosis) Crash {
	message := r.Args.Redact(d.message)
	c := Crash{
		Kind:     d.kind,
		Title:    cmp.Or(d.summary, summarize(message), string(d.kind)),
		Message:  strings.ToValidUTF8(message[:min(len(message), maxMessage)], "\ufffd"),
		Frames:   []Frame{},
		Output:   lastLines(r.Args.Redact(d.output)),
		Bug:      d.bug(),
		Cause:    n.cause(r, d),
		Reporter: d.reporter,
	}
	for _, s := range d.sites {
		f := s.Frame
		if rel, err := filepath.Rel(n.tool.Root, f.File); err == nil && filepath.IsLocal(rel) {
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
	output = failureMark.ReplaceAllString(output, "$1")
	return strings.ToValidUTF8(strings.Trim(chatter.ReplaceAllString(output, ""), "\n"), "\ufffd")
}
