package mutate

import (
	"context"
	"fmt"
	"go/ast"
	"go/doc"
	"io"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/gnaw-fuzz/gnaw/internal/mutate/mutant"
)

// unhurried is the limit of `go test` itself, for tests that run with no mutant on.
var unhurried = limits{time: 10 * time.Minute}

// A suite is one package's tests and mutants.
type suite struct {
	*run
	pkg     *mutant.Package
	scratch string
	trials  []*trial
	binary  string // holds every switched mutant
	workers int
	rooms   *rooms // nil while the tests run in the package's own directory

	tests []*test // in the order of the source
	// sensitive tests pass on the user's code but fail on the switches, as one that counts allocations can.
	// A mutant that only they might kill gets a build of its own.
	sensitive []*test

	startup, whole cost     // of running no test, and all
	controls       sync.Map // from a pattern of tests to whether they pass together with no mutant on
}

// A test is a [Test] with what was learnt from running it alone.
type test struct {
	Test
	cost    cost
	reaches []*trial
	alone   bool // it passes without the tests before it
}

type cost struct {
	time  time.Duration
	steps int64
}

// A trace is what a launch with no mutant on did.
type trace struct {
	outcome
	cost    cost
	reached map[int]bool
}

// prepare builds the tests, checks that they pass, and learns which of them reach each mutant.
func (s *suite) prepare(ctx context.Context) (err error) {
	s.workers = s.Workers
	if s.tests = s.findTests(); len(s.tests) == 0 {
		return nil
	}
	if s.binary, err = s.compileSwitched(ctx); err != nil {
		return fmt.Errorf("it does not build: %w", err)
	}
	whole, err := s.baseline(ctx)
	if err != nil {
		return err
	}
	startup, err := s.trace(ctx, nil)
	if err != nil {
		return err
	}
	s.startup, s.whole = startup.cost, whole.cost
	s.moveOut(ctx, whole)
	if err := s.checkSharing(ctx); err != nil {
		return err
	}
	return s.mapReach(ctx, startup, whole)
}

var testName = regexp.MustCompile(`^(Test|Fuzz)($|\P{Ll})`)

func (s *suite) findTests() (tests []*test) {
	for _, f := range s.pkg.Files {
		if !f.Test {
			continue
		}
		runnable := map[string]bool{}
		for _, e := range doc.Examples(f.Syntax) {
			runnable["Example"+e.Name] = e.Output != "" || e.EmptyOutput
		}
		for _, decl := range f.Syntax.Decls {
			fn, ok := decl.(*ast.FuncDecl)
			if !ok || fn.Recv != nil || takesM(fn) {
				continue
			}
			name := fn.Name.Name
			if (testName.MatchString(name) || runnable[name]) && (s.Run == nil || s.Run.MatchString(name)) {
				tests = append(tests, &test{Test: Test{Name: name, File: f.Path, Line: f.Line(fn.Pos())}})
			}
		}
	}
	return tests
}

// takesM tells the usual TestMain from a test of func main that has the same name.
func takesM(fn *ast.FuncDecl) bool {
	for n := range ast.Preorder(fn.Type) {
		if id, ok := n.(*ast.Ident); ok && id.Name == "M" {
			return true
		}
	}
	return false
}

// baseline returns a passing run of the tests, after setting aside those that fail only because of the switches.
func (s *suite) baseline(ctx context.Context) (trace, error) {
	whole, err := s.trace(ctx, s.tests)
	if err != nil || whole.kind == passed {
		return whole, err
	}
	plain, err := s.compile(ctx, s.variant(nil))
	if err != nil {
		return trace{}, err
	}
	if o, err := s.launch(ctx, launch{binary: plain, tests: s.tests, limits: unhurried}); err != nil {
		return trace{}, err
	} else if o.kind != passed {
		return trace{}, o.describe()
	}
	for whole.kind != passed && err == nil {
		i := slices.IndexFunc(s.tests, func(t *test) bool { return t.Name == whole.test })
		switch {
		case i >= 0 && s.binary != plain:
			s.sensitive = append(s.sensitive, s.tests[i])
			s.tests = slices.Delete(s.tests, i, i+1)
		case s.binary != plain:
			s.binary, s.tests, s.sensitive = plain, s.findTests(), nil
			s.unswitchAll()
		default:
			return trace{}, whole.describe() // It passed a moment ago, so it is flaky.
		}
		whole, err = s.trace(ctx, s.tests)
	}
	return whole, err
}

// checkSharing keeps to one worker if the tests fail beside a copy of themselves, as they do over a fixed port.
// Every mutant would otherwise seem killed.
func (s *suite) checkSharing(ctx context.Context) error {
	if s.workers == 1 {
		return nil
	}
	var once sync.Once
	return each(ctx, 2, []int{1, 2}, func(ctx context.Context, _ int) error {
		o, err := s.launch(ctx, launch{binary: s.binary, tests: s.tests, limits: s.whole.limits().patient()})
		if o.kind != passed {
			once.Do(func() { s.workers = 1 })
		}
		return err
	})
}

// mapReach runs each test alone, so that none hides code from another behind a cache or a sync.Once.
func (s *suite) mapReach(ctx context.Context, startup, whole trace) error {
	all := slices.Concat(s.tests, s.sensitive)
	err := each(ctx, s.workers, all, func(ctx context.Context, t *test) error {
		own, err := s.trace(ctx, []*test{t})
		t.cost, t.alone = own.cost, own.kind == passed
		// What a test that needs the others would have gone on to reach is not known.
		needsOthers := !t.alone && !slices.Contains(s.sensitive, t)
		for _, m := range s.trials {
			if own.reached[m.number] || needsOthers && whole.reached[m.number] {
				t.reaches = append(t.reaches, m)
			}
		}
		return err
	})
	for _, t := range all {
		for _, m := range t.reaches {
			m.tests = append(m.tests, t)
			if m.static = startup.reached[m.number]; !m.static {
				t.Reached++
			}
		}
	}
	for _, m := range s.trials {
		if m.together = m.tests == nil && whole.reached[m.number]; m.together || !m.Switched() {
			m.tests = all
		}
	}
	return err
}

// trace runs tests with no mutant on.
func (s *suite) trace(ctx context.Context, tests []*test) (t trace, err error) {
	l := launch{binary: s.binary, tests: tests, limits: unhurried}
	if s.whole.time > 0 {
		l.limits.time = s.whole.limits().patient().time // Alone, a test may wait for what another would have done.
	}
	t.reached, t.cost.steps, err = s.traced(func(path string) (err error) {
		start := time.Now()
		l.trace = path
		t.outcome, err = s.launch(ctx, l)
		t.cost.time = time.Since(start)
		return err
	})
	return t, err
}

// traced gives run a file for the switches to record in, and returns those that were reached and the steps taken.
func (s *suite) traced(run func(path string) error) (reached map[int]bool, steps int64, err error) {
	file, err := os.CreateTemp(s.scratch, "trace-")
	if err != nil {
		return nil, 0, err
	}
	defer os.Remove(file.Name())
	defer file.Close()
	if err := run(file.Name()); err != nil {
		return nil, 0, err
	}
	text, err := io.ReadAll(file)
	reached = map[int]bool{}
	for field := range strings.FieldsSeq(string(text)) {
		if n, _ := strconv.ParseInt(field, 10, 64); n > 0 {
			reached[int(n)] = true
		} else {
			steps = max(steps, -n)
		}
	}
	return reached, steps, err
}
