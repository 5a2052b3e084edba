// Package promote keeps a finding in the user's tree, as an example test and an entry of the seed corpus.
//
// A test is drafted from the target's own source, then built and run through an overlay. It is written only once it
// has compiled and done what the target does with the same input.
package promote

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/detect"
	"github.com/gnaw-fuzz/gnaw/internal/finding"
	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/workspace"
)

// A Result says what became of one finding. Its paths have slashes, and start at the module's root.
type Result struct {
	Finding finding.Finding `json:"finding"`

	Test    string  `json:"test,omitempty"` // the function's name
	File    string  `json:"file,omitempty"` // that holds it
	Outcome Outcome `json:"outcome,omitempty"`
	Entry   string  `json:"entry,omitempty"`
	// Kept is the file from which gnaw checks what plain go test cannot.
	Kept string `json:"kept,omitempty"`
	// Earlier is whether all of that was there already.
	Earlier bool `json:"earlier,omitempty"`
	// GoFuzz is whether the test is behind the gofuzz tag, because no native target stands for its go-fuzz function.
	GoFuzz bool `json:"gofuzz,omitempty"`

	NoTest  string `json:"no_test,omitempty"`  // why none could be written
	LeftOut string `json:"left_out,omitempty"` // why promoting was not tried
	Error   string `json:"error,omitempty"`
}

// An Outcome is what a test does now.
type Outcome string

// The outcomes.
const (
	Fails  Outcome = "fails"
	Passes Outcome = "passes"
	Skips  Outcome = "skips"
	// dies is a failure that ends the test binary.
	dies Outcome = "dies"
)

// WhyLeftOut returns why a finding is promoted only when asked for by its ID, or "".
func WhyLeftOut(f finding.Finding, ignored finding.Ignored) string {
	switch {
	case ignored.Has(f):
		return "it is ignored: " + ignored.Reason(f)
	case !f.Reproduces:
		return "it does not reproduce"
	case f.Status == finding.Stale:
		return "it no longer applies"
	}
	return ""
}

// A promotion is the work on one finding.
type promotion struct {
	ws       *workspace.Workspace // with the finding's build options
	finding  finding.Finding
	target   target.Target
	limits   target.Limits
	goFiles  goFiles
	keepsNew bool
	name     string
	// now is how the target fails on the input today, or nil if it does not.
	now *detect.Failure
}

// Options say how to promote.
type Options struct {
	Args target.Args // take the place of the finding's own
	// KeepNew makes the test of a difference expect what the new revision gives, and not the old.
	KeepNew bool
	Name    string // of the test; "" makes one from the failure
}

// Promote writes a finding's test and corpus entry, unless they are there. It never changes a file that exists.
func Promote(ctx context.Context, ws *workspace.Workspace, f finding.Finding, o Options) Result {
	f.Conditions = target.Conditions{Args: o.Args}.Or(f.Conditions)
	r := Result{Finding: f}
	p, err := start(ctx, ws, f)
	if err == nil {
		p.keepsNew, p.name = o.KeepNew, o.Name
		err = p.promote(ctx, &r)
	}
	if err != nil {
		r.Error = f.Args.Redact(err.Error())
	}
	return r
}

func start(ctx context.Context, ws *workspace.Workspace, f finding.Finding) (*promotion, error) {
	f.Build = ws.Builder.Tool.Options.Or(f.Build)
	t, err := finding.Locate(ctx, ws, f.Key(), f.Build)
	if err != nil {
		return nil, err
	}
	if strings.HasPrefix(t.Dir, ws.Tool.ModCache+string(filepath.Separator)) {
		return nil, errors.New("its target lies in the module cache: promote it in a checkout of that module")
	}
	if t.GoFuzz {
		f.Build.Tags = withGoFuzzTag(f.Build.Tags)
	}
	p := &promotion{ws: ws.With(f.Build), finding: f, target: t, limits: f.For(t).Limits}
	p.goFiles, err = readGoFiles(ws.Tool, t.Dir)
	return p, err
}

func (p *promotion) promote(ctx context.Context, r *Result) error {
	if r.GoFuzz = p.target.GoFuzz; r.GoFuzz {
		r.Finding.Build = p.finding.Build
	}
	if p.finding.Detector().Test.NeedsGnaw != "" || p.finding.Schedule != nil {
		if err := p.keep(r); err != nil || r.NoTest != "" {
			return err
		}
	}
	if path, name, ok := p.goFiles.testOf(p.finding.ID); ok {
		r.Test, r.File, r.Entry, r.Earlier = name, p.ws.Tool.Relative(path), p.ws.Tool.Relative(p.earlierEntry()), true
		return p.rerun(ctx, r, p.goFiles[path])
	}
	if p.name != "" {
		if err := checkName(p.name, p.goFiles.mentions); err != nil {
			return err
		}
	}
	if err := p.replay(ctx); err != nil {
		return err
	}
	if p.target.Compares() {
		if err := p.pin(); err != nil {
			return err
		}
	}
	return p.write(ctx, r)
}

// write writes the test and the corpus entry, or the one of them that there can be.
func (p *promotion) write(ctx context.Context, r *Result) error {
	test, noTest := p.choose(ctx)
	entry, noEntry := p.earlierEntry(), p.whyNoEntry()
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case noTest != nil && r.Kept != "":
		r.NoTest = noTest.Error()
		return nil
	case noTest != nil && noEntry != "":
		return fmt.Errorf("%s, and no test can be written: %w", noEntry, noTest)
	}
	// The test comes last, because it is what marks the work as done.
	r.Earlier = entry != "" && noTest != nil
	if entry == "" && noEntry == "" {
		entry = filepath.Join(p.target.SeedDir(), entryName(p.finding))
		if err := create(entry, p.finding.Input.Marshal()); err != nil {
			return err
		}
	}
	r.Entry = p.ws.Tool.Relative(entry)
	if noTest != nil {
		r.NoTest = noTest.Error()
		return nil
	}
	if err := create(test.path, test.source); err != nil {
		return err
	}
	r.Test, r.File, r.Outcome = test.name, p.ws.Tool.Relative(test.path), test.outcome
	return nil
}

// whyNoEntry returns why the input cannot go into the target's seed corpus, or "".
func (p *promotion) whyNoEntry() string {
	switch {
	case p.target.GoFuzz || p.target.Draft != nil:
		return "no native target would run a corpus entry"
	case p.endsProcess():
		return "a corpus entry would stop the whole suite"
	case p.finding.Repeat != nil:
		return "a corpus entry cannot hold a pattern"
	}
	return ""
}

// keep writes the finding itself into the tree, and its input into the seed corpus where that is all that go test gets.
func (p *promotion) keep(r *Result) error {
	f, test := p.finding, p.finding.Detector().Test
	path := p.keptPath()
	r.Kept, r.NoTest = p.ws.Tool.Relative(path), test.NeedsGnaw
	if _, err := os.Lstat(path); err == nil {
		r.Earlier = true
		return nil
	}
	if entry := filepath.Join(p.target.SeedDir(), entryName(f)); r.NoTest != "" && !test.Harmful && p.target.Draft == nil && p.earlierEntry() == "" {
		if err := create(entry, f.Input.Marshal()); err != nil {
			return err
		}
		r.Entry = p.ws.Tool.Relative(entry)
	}
	return create(path, f.Kept())
}

func (p *promotion) keptPath() string {
	return filepath.Join(finding.KeptDir(p.target), p.finding.ID+".json")
}

// replay learns what the target does with the input today.
func (p *promotion) replay(ctx context.Context) error {
	v := finding.Check(ctx, p.ws, p.target, p.finding, target.Conditions{})
	switch {
	case v.Error != "":
		return errors.New(v.Error)
	case v.Finding.Status == finding.Stale:
		return errors.New(v.Detail)
	case v.Now != nil:
		p.now = v.Now
	case v.Finding.Status == finding.Failing:
		// The minimized input may pass by now, where the first still fails.
		p.finding, p.now = v.Finding, &v.Finding.Failure
	}
	return nil
}

// endsProcess reports whether the input has been seen to end the whole test binary.
func (p *promotion) endsProcess() bool {
	return p.finding.Detector().EndsProcess || p.now != nil && p.now.Detector().EndsProcess
}
