package mutation

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/store"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain"
)

// A Result is what one run found. It is also the stored format and the --json document.
type Result struct {
	Mutants     []Mutant            `json:"mutants"` // in the order of the source
	Tests       []Test              `json:"tests"`
	Problems    []toolchain.Problem `json:"problems"`
	Diff        string              `json:"diff,omitempty"` // the revision, when only changed lines were mutated
	Interrupted bool                `json:"interrupted,omitempty"`

	Sources map[string]string `json:"sources,omitempty"` // each mutated file, as it was
}

const storedName = "mutation.json"

// Save keeps r in the store, in place of the result before it.
func Save(s *store.Store, r Result) error { return store.Save(s, storedName, r) }

// Load returns the last result that was saved. With none, the error is [io/fs.ErrNotExist].
func Load(s *store.Store) (Result, error) {
	r, err := store.Load[Result](s, storedName)
	for _, m := range r.Mutants {
		if m.Start < 0 || m.End < m.Start || len(r.Sources[m.File]) < m.End {
			return Result{}, fmt.Errorf("%s: mutant %s lies outside its file: run gnaw mutate again", s.Path(storedName), m.ID)
		}
	}
	return r, err
}

// Incomplete reports whether something that was asked for did not run.
func (r Result) Incomplete() bool {
	return r.Interrupted || len(r.Problems) > 0 || Count(r.Mutants)[Error] > 0
}

// A Status is a mutant's verdict.
type Status string

// The verdicts. A mutant is detected when it is killed or times out.
const (
	Killed     Status = "killed"      // a test failed
	Timeout    Status = "timeout"     // no test failed, but one passed the limit of time, steps or memory, twice
	Survived   Status = "survived"    // every test that reaches it passed
	NoCoverage Status = "no coverage" // no test reaches it
	Error      Status = "error"       // it could not be tried
	Ignored    Status = "ignored"     // a comment says to leave it
)

// A Mutant is one change to the source, with its verdict.
type Mutant struct {
	ID          string `json:"id"`
	Package     string `json:"package"`
	File        string `json:"file"` // from the module's root, with slashes
	Line        int    `json:"line"`
	Start       int    `json:"start"` // Replacement takes the place of the file's bytes from Start up to End
	End         int    `json:"end"`
	Replacement string `json:"replacement"`
	Operator    string `json:"operator"`
	Name        string `json:"name"` // what a //gnaw:ignore comment calls it

	Status    Status   `json:"status"`
	Reason    string   `json:"reason,omitempty"`
	Static    bool     `json:"static,omitempty"`    // it acts before any test starts, so every test reaches it
	OwnBuild  bool     `json:"own_build,omitempty"` // no switch could stand for it
	CoveredBy []string `json:"covered_by,omitempty"`
	KilledBy  string   `json:"killed_by,omitempty"` // empty when a crash did not say in which test it came
	Fuzzed    *Fuzzed  `json:"attack,omitempty"`
}

// Fuzzed is what fuzzing made of a survivor. It leaves the verdict alone: the tests as they are still miss it.
type Fuzzed struct {
	Targets    []string `json:"targets"` // those that were tried
	Executions uint64   `json:"executions"`

	// The rest is set if an input fails the mutant and passes the original.
	Target  string   `json:"target,omitempty"`
	Input   []string `json:"input,omitempty"`   // as Go literals
	Finding string   `json:"finding,omitempty"` // the ID that `gnaw promote` takes
}

// A Test is a top-level test, example or fuzz target.
type Test struct {
	Package string `json:"package"`
	Name    string `json:"name"`
	File    string `json:"file"`
	Line    int    `json:"line"`
	Reached int    `json:"reached"` // mutants, other than those that every test reaches

	// Idle says that it was run against every mutant that it reaches, and killed none by an assertion.
	Idle    bool `json:"idle,omitempty"`
	Crashes int  `json:"crashes,omitempty"` // how many of them an idle test killed by crashing
}

// A Tally counts mutants by verdict.
type Tally map[Status]int

// Count tallies mutants.
func Count(mutants []Mutant) Tally {
	t := Tally{}
	for _, m := range mutants {
		t[m.Status]++
	}
	return t
}

// Score returns the percentage of mutants that were detected, and false if none has a verdict that counts.
func (t Tally) Score() (float64, bool) { return t.detectedBeside(t[Survived] + t[NoCoverage]) }

// CoveredScore is [Tally.Score] over only the mutants that some test reaches.
func (t Tally) CoveredScore() (float64, bool) { return t.detectedBeside(t[Survived]) }

func (t Tally) detectedBeside(missed int) (float64, bool) {
	detected := t[Killed] + t[Timeout]
	if detected+missed == 0 {
		return 0, false
	}
	return 100 * float64(detected) / float64(detected+missed), true
}

// Undetected reports whether the mutant shows a gap in the tests.
func (m Mutant) Undetected() bool { return m.Status == Survived || m.Status == NoCoverage }

// Apply returns the mutant's file, given the original.
func (m Mutant) Apply(source string) string { return source[:m.Start] + m.Replacement + source[m.End:] }

// Lines returns the whole lines that the mutant changes, before and after.
func (m Mutant) Lines(source string) (before, after []string) {
	start := strings.LastIndexByte(source[:m.Start], '\n') + 1
	rest, _, _ := strings.Cut(source[m.End:], "\n")
	split := func(text string) []string {
		if strings.TrimSpace(text) == "" {
			return nil
		}
		return strings.Split(strings.ReplaceAll(strings.TrimSuffix(text, "\r"), "\r\n", "\n"), "\n")
	}
	return split(source[start:m.End] + rest), split(source[start:m.Start] + m.Replacement + rest)
}

func (m Mutant) id() string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%s\x00%s:%d\x00%s", m.Package, m.File, m.Line, m.Name))
	return hex.EncodeToString(sum[:6])
}
