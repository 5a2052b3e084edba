// Package finding turns failures into findings: it confirms, groups, minimizes and stores them.
package finding

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/gnaw-fuzz/gnaw/corpus"
	"github.com/gnaw-fuzz/gnaw/internal/build"
	"github.com/gnaw-fuzz/gnaw/internal/crash"
	"github.com/gnaw-fuzz/gnaw/internal/property"
	"github.com/gnaw-fuzz/gnaw/internal/store"
	"github.com/gnaw-fuzz/gnaw/internal/target"
)

// A Finding is one bug, as one target reaches it. Its JSON form is stored data, and is what --json prints.
type Finding struct {
	ID      string `json:"id"`
	Package string `json:"package"`
	Target  string `json:"target"`
	crash.Crash

	Input      corpus.Entry    `json:"input"`
	FirstInput corpus.Entry    `json:"first_input,omitempty"` // what failed first, if minimizing changed it
	Draws      []property.Draw `json:"draws,omitempty"`       // what Input means to a property

	Status Status `json:"status"`
	// Reproduces is whether Input has failed in a fresh process of an unpatched binary.
	Reproduces bool `json:"reproduces"`
	// Clipped is whether it fails only when a []byte has no spare capacity.
	Clipped bool `json:"clipped,omitempty"`
	// Mutant names a file when Input passes the user's code, and fails only once that file is mutated.
	Mutant string `json:"mutant,omitempty"`
	// Minimized is whether minimizing has had its time. If it was interrupted, the next run takes it up.
	Minimized bool `json:"minimized"`

	Count   int       `json:"count"`   // of the inputs that ran into it
	Seconds float64   `json:"seconds"` // of fuzzing the target until the first did
	Found   time.Time `json:"found"`
	Checked time.Time `json:"checked,omitzero"` // when Status was last worked out, if since then

	Conditions
}

// Conditions are what an input ran under.
type Conditions struct {
	Limits target.Limits `json:"limits"`
	Build  build.Options `json:"build"`
	Args   []string      `json:"args,omitempty"` // for the test binary
}

// A Status is what the last run of a finding's input showed.
type Status string

// The statuses.
const (
	Failing     Status = "failing"
	Fixed       Status = "fixed"
	Stale       Status = "stale"       // the target is gone, or its arguments have changed
	Unrepeated  Status = "unrepeated"  // it failed while fuzzing, but never alone
	Kills       Status = "kills"       // it is no bug, but a missing test: it fails only a mutant
	Unconfirmed Status = "unconfirmed" // it failed while fuzzing, and could not be run alone yet
)

// idLength is in hexadecimal digits.
const idLength = 12

// idOf returns the ID of a bug in a target, which is the same on every machine.
func idOf(key target.Key, bug string) string {
	sum := sha256.Sum256([]byte(key.Package + "\n" + key.Name + "\n" + bug))
	return hex.EncodeToString(sum[:])[:idLength]
}

// Key returns the key of the finding's target.
func (f Finding) Key() target.Key { return target.Key{Package: f.Package, Name: f.Target} }

// Values returns the finding's input as Go literals, which have names if its target is a property.
func (f Finding) Values() []string {
	var lines []string
	for _, d := range f.Draws {
		lines = append(lines, d.Name+" = "+d.Value)
	}
	if len(lines) > 0 {
		return lines
	}
	for _, v := range f.Input {
		lines = append(lines, v.String())
	}
	return lines
}

// Sort orders findings by target, except that the same bug through other targets follows its first finding.
func Sort(findings []Finding) {
	slices.SortFunc(findings, func(a, b Finding) int {
		return cmp.Or(a.Key().Compare(b.Key()), cmp.Compare(a.Title, b.Title), cmp.Compare(a.ID, b.ID))
	})
	first := map[string]int{}
	for i, f := range slices.Backward(findings) {
		first[f.group()] = i
	}
	slices.SortStableFunc(findings, func(a, b Finding) int { return cmp.Compare(first[a.group()], first[b.group()]) })
}

// SameBug reports whether two findings are known to be one bug.
func (f Finding) SameBug(other Finding) bool { return f.group() == other.group() }

func (f Finding) group() string {
	if len(f.Frames) == 0 {
		return f.ID
	}
	return f.Frames[0].File + "\n" + f.Bug
}

const dirName = "findings"

// Save writes a finding to the store.
func Save(s *store.Store, f Finding) error { return store.Save(s, dirName+"/"+f.ID+".json", f) }

// Load returns all findings in the store, sorted. It warns about a file that it cannot read, and goes on.
func Load(s *store.Store, warn func(string)) ([]Finding, error) {
	files, err := os.ReadDir(s.Path(dirName))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, s.Unusable(err)
	}
	var findings []Finding
	for _, file := range files {
		id, ok := strings.CutSuffix(file.Name(), ".json")
		if !ok || !isID(id) {
			continue
		}
		switch f, err := store.Load[Finding](s, dirName+"/"+file.Name()); {
		case err != nil:
			warn("skipping " + err.Error())
		case f.ID != id || len(f.Input) == 0:
			warn("skipping " + s.Path(dirName+"/"+file.Name()) + ": it holds no finding with that ID")
		default:
			findings = append(findings, f)
		}
	}
	Sort(findings)
	return findings, nil
}

func isID(s string) bool { return len(s) == idLength && strings.Trim(s, "0123456789abcdef") == "" }

// Pick returns the one finding whose ID starts with prefix.
func Pick(findings []Finding, prefix string) (Finding, error) {
	var matches []string
	var match Finding
	for _, f := range findings {
		if prefix != "" && strings.HasPrefix(f.ID, strings.ToLower(prefix)) {
			match, matches = f, append(matches, f.ID)
		}
	}
	switch len(matches) {
	case 0:
		return Finding{}, fmt.Errorf("no finding has the ID %q: `gnaw findings` lists them", prefix)
	case 1:
		return match, nil
	}
	return Finding{}, fmt.Errorf("%q starts more than one ID (%s): give more digits", prefix, strings.Join(matches, ", "))
}
