package detect

import (
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/target/compare"
)

// A Failure is one bug as one run showed it. Its texts come from the target, and may hold any bytes.
type Failure struct {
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

	// CWE is its number in the Common Weakness Enumeration, if it has one.
	CWE int `json:"cwe,omitempty"`
	// Cost is set if the input passes its test, and fails by what it costs.
	Cost *Cost `json:"cost,omitempty"`
	// Difference is set if it gives something else than in another revision.
	Difference *compare.Difference `json:"difference,omitempty"`
	// Within is the whole stack that was at work, for a failure that passed a limit. Frames may leave out its inner end.
	Within []Frame `json:"-"`
}

// A Frame is a place in the user's code or in its dependencies.
type Frame struct {
	Func   string `json:"func"` // the declaration that holds it, such as p.Parser.Next
	File   string `json:"file"` // with slashes, and relative to the module's root if inside it
	Line   int    `json:"line"`
	Source string `json:"source"` // that line's text
}

// InTest reports whether the frame is in a test file.
func (f Frame) InTest() bool { return strings.HasSuffix(f.File, "_test.go") }

// Undescribed stands for a failure of which an engine has only the input.
func Undescribed() Failure {
	return Failure{Kind: fatal.Kind, Title: "a failure that the engine did not describe", Frames: []Frame{}}
}

// Identity is the same for all failures of one bug.
func (f Failure) Identity() string {
	if f.Cause == "" {
		return f.Bug
	}
	return f.Bug + "|" + f.Cause
}

// Detector returns the detector that described the failure.
func (f Failure) Detector() *Detector {
	for _, d := range detectors {
		if d.Kind == f.Kind && d.class != "" && strings.HasPrefix(f.Bug, string(d.Kind)+"|"+d.class+"|") {
			return d
		}
	}
	return f.Kind.Detector()
}

// Same reports whether two failures are one bug, and show it in the same way.
func (f Failure) Same(other Failure) bool {
	d := f.Detector()
	if f.Kind == other.Kind && d.EndsProcess && other.Detector().EndsProcess && (len(f.Frames) == 0 || len(other.Frames) == 0) {
		// Only a worker knows where os.Exit was called, and a busy thread may not show its stack.
		return d.sameUnplaced == nil || d.sameUnplaced(f, other)
	}
	return f.Identity() == other.Identity() || d == other.Detector() && f.Overlaps(other)
}

// Overlaps reports whether one of two failures is a cost that explains the other, as a slow loop explains a hang in it.
func (f Failure) Overlaps(other Failure) bool { return f.covers(other) || other.covers(f) }

func (f Failure) covers(other Failure) bool {
	covers := f.Detector().covers
	return covers != nil && len(f.Frames) > 0 && covers(f, other)
}

// Locates reports whether f has the place that another failure of the same input lacks. Their messages may differ,
// since a worker's output holds what earlier inputs logged.
func (f Failure) Locates(other Failure) bool {
	return f.Detector().EndsProcess && len(other.Frames) == 0 && strings.HasPrefix(f.Bug, other.Bug)
}

// Symptom is the same for failures in one file that probably have one cause. It needs the failure to have frames.
func (f Failure) Symptom() string {
	if symptom := f.Detector().symptom; symptom != nil {
		return symptom(f) + "|" + f.Cause
	}
	return f.Identity()
}
