package promote

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/detect"
	"github.com/gnaw-fuzz/gnaw/internal/finding/replay"
	"github.com/gnaw-fuzz/gnaw/internal/property"
	"github.com/gnaw-fuzz/gnaw/internal/testrun"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain/build"
)

// A draft is a test's file that has not been written yet.
type draft struct {
	name, path string
	source     []byte

	outcome Outcome
	output  string
}

// A style is one way to write a test. One that is only cut reads best, and each other field gives up some of that.
type style struct {
	cut        bool // only what leads to the failure stays
	isolated   bool // it runs in a child process
	clipped    bool // each []byte has no spare capacity
	encoded    bool // a property's draws are given as choices, not literals
	wholeSetup bool // what seems only to feed f.Add stays, as do all the calls of a generated target
}

// choose returns the most readable test that does what the target does, or says why there is none.
func (p *promotion) choose(ctx context.Context) (draft, error) {
	e, err := p.example(ctx, false)
	if err != nil {
		return draft{}, err
	}
	var fallback *draft // it fails, though perhaps for another reason
	var why error
	seen := map[string]bool{}
	for styles := p.styles(); len(styles) > 0; {
		s := styles[0]
		styles = styles[1:]
		if s.wholeSetup && p.target.Draft != nil {
			if e, err = p.example(ctx, true); err != nil {
				return draft{}, err
			}
		}
		d, err := e.draft(s)
		if err == nil && seen[string(d.source)] {
			continue
		}
		if seen[string(d.source)] = true; err == nil {
			err = p.try(ctx, &d)
		}
		switch {
		case s.cut:
			if message, _, _ := strings.Cut(p.now.Message, "\n"); err == nil && d.outcome == Fails && strings.Contains(d.output, message) {
				return d, nil
			}
			delete(seen, string(d.source)) // Nothing may have been cut.
		case err != nil:
			why = cmp.Or(why, err)
		case d.outcome == dies && !s.isolated:
			// No recover catches a panic in another goroutine.
			s.isolated = true
			styles = slices.Insert(styles, 0, s)
		case p.finding.Schedule != nil && d.outcome != dies:
			return d, nil // Go's own scheduler may or may not come upon the order.
		case d.outcome == dies || (d.outcome == Fails) != (p.now != nil):
			why = cmp.Or(why, fmt.Errorf("as a test, the target's code %s on this input, unlike the target", d.outcome))
		case p.now == nil || showsFailure(d.output, *p.now):
			return d, nil
		case fallback == nil:
			fallback = &d
		}
	}
	if fallback != nil {
		return *fallback, nil
	}
	return draft{}, why
}

// styles returns the styles to try, in order.
func (p *promotion) styles() []style {
	f := p.finding
	// A failure that has been fixed can no longer show whether it would end the process.
	needsChild := f.Detector().Test.NeedsChild
	elsewhere := p.now == nil && needsChild != nil && needsChild(f.Failure)
	plain := style{isolated: p.endsProcess() || elsewhere || f.Detector().Test.Parent != nil, clipped: f.Clipped}
	// The compiler may give a literal more capacity than the same bytes have when Go reads them from a file.
	exact := style{isolated: plain.isolated, clipped: true, encoded: true}
	styles := []style{plain, exact}
	if p.now != nil && p.now.Detector().Recoverable && !plain.isolated && p.target.Draft == nil && f.Schedule == nil && f.FailureRate == 0 {
		styles = slices.Insert(styles, 0, style{cut: true, clipped: f.Clipped})
	}
	plain.wholeSetup, exact.wholeSetup = true, true
	return append(styles, plain, exact)
}

// showsFailure reports whether a failing test's output shows the given failure, as far as that can be told.
func showsFailure(output string, c detect.Failure) bool {
	shows := c.Detector().Test.Shows
	return shows == nil || shows(output, c)
}

// example gathers what the finding's test is made from.
func (p *promotion) example(ctx context.Context, allCalls bool) (*example, error) {
	t := p.target
	if t.Draft != nil {
		t = p.narrowed(allCalls)
	}
	src, err := load(ctx, p.ws.Tool, t)
	if err != nil {
		return nil, err
	}
	e := &example{source: src, finding: p.finding, target: t, limits: p.limits, goFiles: p.goFiles, name: p.name, keepsNew: p.keepsNew, kept: p.ws.Tool.Relative(p.keptPath())}
	for _, frame := range cmp.Or(p.now, new(detect.Failure)).Frames {
		if frame.File == p.ws.Tool.Relative(t.File) {
			e.failing = append(e.failing, frame.Line)
		}
	}
	if !src.usesLibrary() || t.Draft != nil {
		return e, nil
	}
	runner, err := replay.New(ctx, p.ws, p.target, p.finding.Conditions)
	if err != nil {
		return nil, err
	}
	defer runner.Close()
	if e.reply, err = runner.Describe(ctx, p.finding.Input, 0); errors.Is(err, property.ErrNotProperty) {
		return e, nil
	}
	return e, err
}

// try builds and runs a draft without writing it, and records its outcome.
func (p *promotion) try(ctx context.Context, d *draft) error {
	binary, err := p.build(ctx, build.Overlay{d.path: d.source})
	if err != nil {
		return fmt.Errorf("the target's code does not compile as a test:\n%w", err)
	}
	for range p.finding.RunsToFail() {
		if d.outcome, d.output, err = p.run(ctx, binary, d.name, d.source); err != nil || d.outcome != Passes || p.now == nil {
			break
		}
	}
	return err
}

// rerun runs a test that was promoted earlier.
func (p *promotion) rerun(ctx context.Context, r *Result, source []byte) error {
	if r.Test == "" {
		return nil
	}
	binary, err := p.build(ctx, nil)
	if err != nil {
		return err
	}
	if r.Outcome, _, err = p.run(ctx, binary, r.Test, source); r.Outcome == dies {
		r.Outcome = Fails
	}
	return err
}

func (p *promotion) build(ctx context.Context, overlay build.Overlay) (string, error) {
	t := p.target
	t.Draft = nil // The test has to compile beside the package's own.
	return p.ws.Builder.Build(ctx, t, build.Recipe{
		Name:    fmt.Sprintf("promoted-%s-%.8x", p.finding.ID, sha256.Sum256(fmt.Appendf(nil, "%s", overlay))),
		Overlay: func() (build.Overlay, error) { return overlay, nil },
	})
}

// run runs one test, which is in the given source.
func (p *promotion) run(ctx context.Context, binary, test string, source []byte) (Outcome, string, error) {
	// The test has to keep its limits by itself, so these looser ones only stop a test that does not.
	loose := p.limits
	loose.Memory, loose.Timeout = 4*loose.Memory, loose.SetupTime()+2*loose.Timeout
	spec := p.ws.Builder.Process(binary, p.target.Dir, loose, append([]string{"-test.run=^" + test + "$", "-test.v"}, p.finding.Args.Usable()...)...)
	// As under `go test`, a race fails its test and does not end the process.
	spec.Env = append(spec.Env, "GORACE=atexit_sleep_ms=0")
	if startsChild(source) {
		spec.Env = append(spec.Env, build.ParentEnv+"=1")
	}
	result, err := testrun.Run(ctx, spec, testrun.Options{Timeout: loose.Timeout})
	switch verdict := result.Verdicts[test]; {
	case err != nil:
		return "", "", err
	case testrun.Stopped(result.Result) != "":
		return "", "", fmt.Errorf("the input makes the code %s, which only gnaw's guard would stop", testrun.Stopped(result.Result))
	case verdict == testrun.Fail && result.Code == 1:
		return Fails, result.Output, nil
	case result.Code != 0:
	case verdict == testrun.Pass:
		return Passes, result.Output, nil
	case verdict == testrun.Skip:
		return Skips, result.Output, nil
	case result.RanNothing():
		return "", "", fmt.Errorf("the build leaves out %s: give its build tags with --tags", test)
	}
	return dies, result.Output, nil
}
