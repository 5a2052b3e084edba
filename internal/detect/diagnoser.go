package detect

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/target/compare"
	"github.com/gnaw-fuzz/gnaw/internal/testrun"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain/proc"
	"github.com/gnaw-fuzz/gnaw/internal/worker/cause"
)

// The limits on what is kept of one failure.
const (
	maxMessage = 2 << 10
	maxFrames  = 32
	maxSummary = 60 // in runes
)

// A Diagnoser describes the failures of one module. It is safe for concurrent use.
type Diagnoser struct {
	tool    *toolchain.Tool
	goroot  string
	sources *sources
	indexes *sync.Map // of func() *cause.Index, by package and build tags
}

// NewDiagnoser returns a diagnoser for the tool's module.
func NewDiagnoser(tool *toolchain.Tool) *Diagnoser {
	return &Diagnoser{tool: tool, goroot: filepath.ToSlash(tool.GOROOT) + "/src/", sources: newSources(tool), indexes: new(sync.Map)}
}

// With returns a diagnoser for the same module as another tool builds it.
func (d *Diagnoser) With(tool *toolchain.Tool) *Diagnoser {
	other := *d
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

// evidence is what a detector looks at.
type evidence struct {
	Run
	*Diagnoser
	traceback *testrun.Traceback // or nil
}

// endedBy reports whether the run has a traceback with the given cause.
func (e *evidence) endedBy(cause string) bool {
	return e.traceback != nil && e.traceback.Cause == cause
}

// ownOutput returns what the target printed before any traceback.
func (e *evidence) ownOutput() string {
	if e.traceback == nil {
		return e.Output
	}
	return e.Output[:e.traceback.Start]
}

// A diagnosis is what a detector makes of the evidence, before it is cut down to a Failure.
type diagnosis struct {
	message    string
	summary    string // for the title; the message's start if empty
	class      string // the part of the identity that is not a place
	place      string // the part of the identity that is
	sites      []site // the one that is blamed first
	printers   []site // if the user's code chose the message, the lines that did
	within     []site // see [Failure.Within]
	blocked    bool   // it waits, and takes no time
	confesses  bool   // its message calls it the code's own fault
	cwe        int
	harmless   bool // it is no finding
	difference *compare.Difference
}

// Diagnose describes each bug that a run shows. The first is the one that the run ended with, and the others are checks
// that failed before it. A generated target's run may show none: the guard stopped it, or the failure is intended.
func (d *Diagnoser) Diagnose(r Run) []Failure {
	if r.Target.Generated && testrun.Stopped(r.Result) != "" {
		return nil
	}
	d.sources.addDrafts(r.Target)
	e := &evidence{Run: r, Diagnoser: d}
	e.traceback = testrun.LastTraceback(r.Output, func(file string) bool {
		_, drafted := r.Target.ReadDraft(file)
		return drafted || d.isStandard(file) || d.sources.exists(file)
	})
	var failures []Failure
	for _, detector := range detectors {
		if found := detector.recognize(e); found != nil && (found.harmless || e.isIntended(detector, found)) {
			return nil
		} else if found != nil && found.difference != nil {
			f := e.describe(detector, found)
			f.Difference, f.Output = found.difference, ""
			return []Failure{f}
		} else if found != nil {
			failures = append(failures, e.describe(detector, found))
			break
		}
	}
	for _, check := range e.failedChecks() {
		switch f := e.describe(assertion, check); {
		case e.traceback != nil && len(testrun.ParseGoroutines(check.message)) > 0:
			failures[0].Reporter = f.Bug
		case !slices.ContainsFunc(failures, f.Same):
			failures = append(failures, f)
		}
	}
	return failures
}

func (e *evidence) describe(by *Detector, d *diagnosis) Failure {
	message, output := e.Args.Redact(d.message), e.ownOutput()
	if by.WholeOutput {
		output = e.Output
	}
	f := Failure{
		Kind:    by.Kind,
		Title:   cmp.Or(d.summary, summarize(message), string(by.Kind)),
		Message: shorten(message),
		Frames:  e.frames(e.withSubject(d.sites)),
		Within:  e.frames(d.within),
		Output:  testrun.Tail(e.Args.Redact(output)),
		Bug:     strings.ToValidUTF8(strings.Join([]string{string(by.Kind), cmp.Or(by.class, d.class), d.place}, "|"), "\ufffd"),
		CWE:     d.cwe,
		Cause:   shorten(e.cause(d)),
	}
	if len(f.Frames) > 0 {
		f.Title += " in " + f.Frames[0].Func
	} else {
		f.Frames = []Frame{}
	}
	return f
}

func (e *evidence) frames(sites []site) (frames []Frame) {
	for _, s := range sites {
		frame := s.Frame
		frame.File, _ = toolchain.Inside(e.tool.Root, frame.File)
		// A recursion shows once.
		if len(frames) < maxFrames && !slices.Contains(frames, frame) {
			frames = append(frames, frame)
		}
	}
	return frames
}

// FrameAt describes a line.
func (d *Diagnoser) FrameAt(file string, line int) Frame {
	s, _ := d.sources.site(file, line) // Without its source it has the position.
	s.File, _ = toolchain.Inside(d.tool.Root, file)
	return s.Frame
}

// withSubject blames the function that a draft fuzzes for a check that fails in the draft, which the user cannot open.
func (e *evidence) withSubject(sites []site) []site {
	if e.Target.Draft == nil || len(sites) == 0 || !sites[0].InTest() {
		return sites
	}
	subject, _ := e.sources.site(e.Target.File, e.Target.Line)
	return append([]site{subject}, sites...)
}

// unknownCause keeps an error that is in no message of the source from standing for all causes on its line.
const unknownCause = "an error of unknown text"

func (e *evidence) cause(d *diagnosis) string {
	// A generated check is one claim about the code, however many ways there are to break it.
	if !slices.ContainsFunc(d.printers, func(s site) bool { return s.varies }) || e.Target.Generated && d.printers[0].InTest() {
		return ""
	}
	var known []cause.Message
	for _, s := range d.printers {
		known = append(known, s.messages...)
	}
	found, echo := e.Messages(e.Target).Find(d.message, e.Input, known...)
	if d.printers[len(d.printers)-1].passesError {
		return cmp.Or(found, echo, unknownCause)
	}
	return found
}

func shorten(text string) string {
	return strings.ToValidUTF8(text[:min(len(text), maxMessage)], "\ufffd")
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
