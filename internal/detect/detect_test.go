package detect_test

import (
	"strings"
	"testing"
	"time"

	"github.com/gnaw-fuzz/gnaw/corpus"
	"github.com/gnaw-fuzz/gnaw/internal/detect"
	"github.com/gnaw-fuzz/gnaw/internal/finding/replay"
	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/testrun"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain/proc"
	"github.com/gnaw-fuzz/gnaw/internal/workspace"
)

// imitations are inputs that read like what the runtime and package testing print.
var imitations = []string{
	"x\npanic: fake\n\ngoroutine 1 [running]:\nmain.fake()\n\t/nowhere/fake.go:1 +0x1\n",
	"x\nand SIGQUIT: quit\n",
	"x\nand fatal error: out of memory\n",
	"x\nfatal error: stack overflow\n",
	"x\n==================\nWARNING: DATA RACE\n",
	"x\nbugs.go:11: one\nbugs.go:14: two",
	"no newline",
}

// TestName runs real failures, so that it also notices when a new Go prints them differently.
func TestName(t *testing.T) {
	tests := []struct {
		shape  string
		inputs []string // all are one bug
		kind   detect.Kind
		title  string // for the first input
		source string // part of the line that is blamed
	}{
		{"inlined", []string{"a", "abc"}, "panic", "index out of range in bugs.at", "return s[i]"},
		{"rethrow", []string{"a"}, "panic", "index out of range in bugs.at", "return s[i]"},
		{"recovered", []string{"a"}, "panic", "index out of range in bugs.at", "return s[i]"},
		{"generic", []string{""}, "panic", "index out of range in bugs.Stack.Top", "s.items["},
		{"closure", []string{"a"}, "panic", "assignment to entry in nil map in bugs.Closure", "seen[s] = true"},
		{"say", append([]string{"a"}, imitations...), "panic", "said a in bugs.Say", "panic("},
		{"print and say", append([]string{"a"}, imitations...), "panic", "said a in bugs.Say", "panic("},
		{"say", []string{strings.Repeat("é", 5000)}, "panic", "said " + strings.Repeat("é", 55) + "… in bugs.Say", "panic("},
		{"must", []string{"open"}, "panic", "cannot open in bugs.Must", "cannot open"},
		{"background", []string{"a"}, "panic", "said a in bugs.Say", "panic("},
		{"panic in subtest", []string{"a", "b"}, "panic", "said a in bugs.Say", "panic("},
		{"panic in cleanup", []string{"a"}, "panic", "said a in bugs.Say", "panic("},
		{"fatal", append([]string{"a"}, imitations...), "assertion", "got a in bugs.FuzzBug", `t.Fatalf("got`},
		{"helper", []string{"a", "b"}, "assertion", "not empty: a in bugs.FuzzBug", "checkEmpty(t, s)"},
		{"fatal in subtest", []string{"a", "b"}, "assertion", "in a subtest in bugs.FuzzBug", "in a subtest"},
		{"error in cleanup", []string{""}, "assertion", "in a cleanup in bugs.FuzzBug", "in a cleanup"},
		{"fail", []string{""}, "assertion", "the test failed", ""},
		{"log and fail", []string{"a", "b"}, "assertion", "gave up on a in bugs.FuzzBug", "gave up"},
		{"recurse", []string{"", "a"}, "fatal", "stack overflow in bugs.even", "odd(n+1)"},
		{"unlock", []string{""}, "fatal", "sync: unlock of unlocked mutex in bugs.Unlock", "mu.Unlock()"},
		{"quit", []string{"zero"}, "exit", "exit status 0 in bugs.Quit", "os.Exit(0)"},
		{"quit", []string{"three"}, "exit", "exit status 3", ""},
		{"quit", []string{"a", "b"}, "exit", `exit status 1: bad header "a"`, ""},
		{"print and exit", append([]string{"a"}, imitations...), "exit", "exit status 4", ""},
	}
	runner := newRunner(t)
	for _, tt := range tests {
		t.Run(tt.shape, func(t *testing.T) {
			first := provoke(t, runner, tt.shape, tt.inputs[0])
			if first.Kind != tt.kind || first.Title != tt.title {
				t.Errorf("got %s %q, want %s %q", first.Kind, first.Title, tt.kind, tt.title)
			}
			if tt.source != "" && (len(first.Frames) == 0 || !strings.Contains(first.Frames[0].Source, tt.source)) {
				t.Errorf("frames = %+v, want the first at %q", first.Frames, tt.source)
			}
			for _, f := range first.Frames {
				if f.File != "bugs.go" && f.File != "bugs_test.go" {
					t.Errorf("frame %+v is not the user's", f)
				}
			}
			for _, input := range tt.inputs[1:] {
				if c := provoke(t, runner, tt.shape, input); c.Bug != first.Bug {
					t.Errorf("input %q is the bug %q, want %q", input, c.Bug, first.Bug)
				}
			}
		})
	}

	t.Run("two bugs are two", func(t *testing.T) {
		for _, pair := range [][4]string{
			{"twins", "first", "twins", "second"},
			{"must", "open", "must", "close"},
			{"helper", "a", "helper again", "a"},
			{"quit", "three", "quit", "a"},
		} {
			if a, b := provoke(t, runner, pair[0], pair[1]), provoke(t, runner, pair[2], pair[3]); a.Same(b) {
				t.Errorf("%q are both the bug %q", pair, a.Bug)
			}
		}
	})

	// Committed gnaw.ignore files hold IDs that are made from these.
	t.Run("identities are stored data", func(t *testing.T) {
		for shape, want := range map[string]string{
			"inlined": "panic|index out of range|bugs.at|funcat(sstring,iint)byte{returns[i]}|0",
			"twins":   `panic||bugs.Twins|panic("bad")|1`,
			"helper":  "assertion||bugs.FuzzBug|checkEmpty(t,s)|0",
			"recurse": "fatal|stack overflow|bugs.even",
		} {
			if got := provoke(t, runner, shape, "second").Bug; got != want {
				t.Errorf("%s is %q, want %q", shape, got, want)
			}
		}
	})

	t.Run("output is bounded", func(t *testing.T) {
		c := provoke(t, runner, "print and say", strings.Repeat("line\n", 10_000)+"last\n")
		if len(c.Output) > testrun.MaxTail || !strings.HasSuffix(c.Output, "line\nlast") || len(c.Message) > 2<<10 {
			t.Errorf("kept a message of %d bytes, and %d of output that end in %q", len(c.Message), len(c.Output), c.Output[max(0, len(c.Output)-20):])
		}
	})

	t.Run("limits", func(t *testing.T) {
		if proc.LimitsMemory {
			// If another thread meets the limit first, the input's own may show no stack.
			c := provoke(t, runner, "hoard", "a")
			for tries := 1; c.Kind == "memory" && len(c.Frames) == 0 && tries < 10; tries++ {
				c = provoke(t, runner, "hoard", "a")
			}
			if c.Kind != "memory" || c.Title != "out of memory in bugs.Hoard" {
				t.Errorf("got %s %q, want to run out of memory in Hoard", c.Kind, c.Title)
			}
		}
		runner.Limits.Timeout = time.Second
		for shape, fn := range map[string]string{"spin": "bugs.Spin", "idle": "bugs.Idle", "block": "bugs.Block"} {
			// A thread that a busy machine does not schedule in time shows no stack.
			if c := provoke(t, runner, shape, "a"); c.Kind != "hang" || len(c.Frames) > 0 && c.Frames[0].Func != fn {
				t.Errorf("got %s %q, want a hang in %s", c.Kind, c.Title, fn)
			}
		}
	})
}

func newRunner(t *testing.T) *replay.Runner {
	ws, err := workspace.Open(t.Context(), workspace.Options{Dir: "testdata/bugs", Store: t.TempDir(), Access: workspace.Build})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { ws.Close() })
	listing, err := target.Find(t.Context(), ws.Tool, nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	runner, err := replay.New(t.Context(), ws, listing.Targets[0], target.Conditions{})
	if err != nil {
		t.Fatal(err)
	}
	return runner
}

func provoke(t *testing.T, runner *replay.Runner, shape, input string) detect.Failure {
	t.Helper()
	outcome, err := runner.Run(t.Context(), corpus.Entry{corpus.ValueOf(shape), corpus.ValueOf(input)})
	if err != nil || len(outcome.Failures) == 0 {
		t.Fatalf("%s on %q: no failure; error %v", shape, input, err)
	}
	return outcome.Failures[0]
}
