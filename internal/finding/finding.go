// Package finding turns failures into findings: it confirms, groups, minimizes and stores them.
package finding

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/gnaw-fuzz/gnaw/corpus"
	"github.com/gnaw-fuzz/gnaw/internal/detect"
	"github.com/gnaw-fuzz/gnaw/internal/finding/replay"
	"github.com/gnaw-fuzz/gnaw/internal/gosrc"
	"github.com/gnaw-fuzz/gnaw/internal/property"
	"github.com/gnaw-fuzz/gnaw/internal/store"
	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/worker/arg"
	"github.com/gnaw-fuzz/gnaw/internal/worker/wire"
)

// A Finding is one bug, as one target reaches it. Its fields are stored data, and are what --json prints.
type Finding struct {
	ID      string `json:"id"`
	Package string `json:"package"`
	Target  string `json:"target"`
	// Auto is whether that target is a generated one.
	Auto bool `json:"auto,omitempty"`
	detect.Failure

	Input      corpus.Entry    `json:"input"`
	Repeat     *arg.Repeat     `json:"repeat,omitempty"`      // if it is Input's long form that fails
	Schedule   *Schedule       `json:"schedule,omitempty"`    // if it fails only in some order of its goroutines
	FirstInput corpus.Entry    `json:"first_input,omitempty"` // what failed first, if minimizing changed it
	Draws      []property.Draw `json:"draws,omitempty"`       // what Input means to a property or a draft

	// Also holds the identities of the other bugs by which those inputs failed in the same run.
	Also []string `json:"also,omitempty"`

	Status Status `json:"status"`
	// Reproduces is whether Input has failed in a fresh process of a plain binary.
	Reproduces bool `json:"reproduces"`
	// FailureRate is the share of such runs that fail, if some have been seen to pass.
	FailureRate float64 `json:"failure_rate,omitempty"`
	// Clipped is whether it fails only when a []byte has no spare capacity.
	Clipped bool `json:"clipped,omitempty"`
	// Mutant names a file when Input passes the user's code, and fails only once that file is mutated.
	Mutant string `json:"mutant,omitempty"`
	// Introduced is set by a run with --since: whether the change brought the bug, which its base does not have.
	Introduced *bool `json:"introduced,omitempty"`
	// Minimized is whether minimizing has had its time. If it was interrupted, the next run takes it up.
	Minimized bool `json:"minimized"`

	Count   int       `json:"count"`   // of the inputs that ran into it
	Seconds float64   `json:"seconds"` // of fuzzing the target until the first did
	Found   time.Time `json:"found"`
	Checked time.Time `json:"checked,omitzero"` // when Status was last worked out, if since then

	target.Conditions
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

// Statuses lists them all.
var Statuses = []Status{Failing, Fixed, Stale, Unrepeated, Kills, Unconfirmed}

// idLength is in hexadecimal digits.
const idLength = 12

// idOf returns the ID of a bug in a target, which is the same on every machine.
func idOf(key target.Key, identity string) string { return hash(key.Package, key.Name, identity) }

func hash(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\n")))
	return hex.EncodeToString(sum[:])[:idLength]
}

// LineID returns the ID that stands in an ignore file for every cause behind the finding's line.
func (f Finding) LineID() string { return idOf(f.scope(), f.Bug) }

// newID returns the ID that the finding would get if it were found now.
func (f Finding) newID() string { return idOf(f.scope(), f.Identity()) }

// scope returns what a finding's IDs name besides its bug. That is its target, unless chance picked that among the
// generated ones. It is then the directory of the bug, or nothing for a dependency's, whose path differs by machine.
func (f Finding) scope() target.Key {
	switch {
	case f.Build.Base != "":
		return target.Key{Package: f.Build.Base} // Ignoring one difference must not hide those of later changes.
	case !f.Auto || len(f.Frames) == 0:
		return f.Key()
	case filepath.IsAbs(f.Frames[0].File):
		return target.Key{}
	}
	return target.Key{Package: path.Dir(f.Frames[0].File)}
}

// stored is a finding as its file holds it.
type stored Finding

// MarshalJSON adds the finding's group, which follows from the stored fields.
func (f Finding) MarshalJSON() ([]byte, error) {
	return json.Marshal(struct {
		stored
		Group string `json:"group"`
	}{stored(f), f.GroupID()})
}

// Inputs returns the finding's input, and then the one that failed first if that is another.
func (f Finding) Inputs() []corpus.Entry {
	if f.FirstInput == nil {
		return []corpus.Entry{f.Input}
	}
	return []corpus.Entry{f.Input, f.FirstInput}
}

// Pattern returns the finding's input with its repeats.
func (f Finding) Pattern() replay.Pattern { return replay.Pattern{Input: f.Input, Repeat: f.Repeat} }

// Sign returns the sign by which a worker finds it, or 0 if any run that it fails shows it.
func (f Finding) Sign() wire.Sign {
	if !f.Detector().NeedsMeter() && f.Repeat == nil {
		return 0
	}
	return f.Detector().Sign
}

// Sighting returns one of the finding's inputs as a sighting for another target or store.
func (f Finding) Sighting(input corpus.Entry) Sighting {
	return Sighting{Input: input, Repeat: f.Repeat, Schedule: f.Schedule, Signs: f.Sign(), Count: 1, Doubtful: true}
}

// IsOpen reports whether the finding counted when its target last ran, or its input did. One that did not repeat
// counts only until it is replayed.
func (f Finding) IsOpen() bool {
	return f.Status == Failing || f.Status == Unconfirmed || f.Status == Unrepeated && f.Checked.IsZero()
}

// IsOlder reports whether the bug is known to be older than the change under review.
func (f Finding) IsOlder() bool { return f.Introduced != nil && !*f.Introduced }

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
	for i := range f.Input {
		lines = append(lines, f.Literal(i))
	}
	return lines
}

// manyParams is from how many parameters a generated target's are shown only if they matter. Its options may be dozens.
const manyParams = 6

// arguments names the values of a generated target's input.
func (f Finding) arguments(params []target.Param) (draws []property.Draw) {
	zero, _ := corpus.FromRaw(nil, f.Input.Types()...) // Its own types are known ones.
	for i, p := range params {
		switch {
		case p.Type == "string" || p.Type == "[]byte":
			draws = append(draws, property.Draw{Name: p.Name, Value: f.Literal(i)})
		case len(params) < manyParams || f.Input[i] != zero[i]:
			draws = append(draws, property.Draw{Name: p.Name, Value: p.Meaning(f.Input[i])})
		}
	}
	return draws
}

// fewOperands is how many a sum may have to read better than one literal.
const fewOperands = 20

// Literal returns one argument of the finding's input as Go.
func (f Finding) Literal(i int) string {
	if f.Repeat != nil && f.Repeat.Arg == i {
		return f.Pattern().Literal(strconv.Itoa(f.Repeat.Count))
	}
	// Minimizing leaves long runs of one letter, which would push all that matters off the line.
	v := f.Input[i]
	if raw := (corpus.Entry{v}).Raw(); len(raw) > shortInput {
		operands := gosrc.StringOperands(string(raw))
		if sum := strings.Join(operands, " + "); len(operands) <= fewOperands && strings.Contains(sum, "strings.Repeat(") {
			return v.Type() + "(" + sum + ")"
		}
	}
	return v.String()
}

const dirName = "findings"

// Save writes a finding to the store.
func Save(s *store.Store, f Finding) error { return store.Save(s, dirName+"/"+f.ID+".json", stored(f)) }

// Delete takes a finding out of the store.
func Delete(s *store.Store, f Finding) error {
	return s.Unusable(os.Remove(s.Path(dirName + "/" + f.ID + ".json")))
}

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
		case f.ID != id || len(f.Input) == 0 || !f.Pattern().Valid():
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
