package fuzz_test

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gnaw-fuzz/gnaw/fuzz"
)

func naiveSplit(t *fuzz.T) {
	total := fuzz.Int(0, 100_000).Draw(t, "total")
	players := fuzz.Int(1, 22).Draw(t, "players")
	if got := (2*total + players) / (2 * players) * players; got != total {
		t.Fatalf("the parts sum to %d", got)
	}
}

func TestNaiveSplitShrinksFromEverySeed(t *testing.T) {
	for seed := range uint64(300) {
		if got := check(naiveSplit, fuzz.Seed(seed)).draws(); got != "total = 1; players = 2" {
			t.Fatalf("seed %d ends at %s", seed, got)
		}
	}
}

func TestFailureIsADiagnosis(t *testing.T) {
	r := check(naiveSplit)
	r.want(t, true, "the property failed after", "and shrank in", "total = 1\n", "players = 2\n",
		" go test", " -run '^TestX$' github.com/gnaw-fuzz/gnaw/fuzz\n", "GNAW_SEED=1\n", "check_test.go:19: the parts sum to 2\n")

	t.Setenv("GNAW_REPLAY", regexp.MustCompile(`GNAW_REPLAY=(\S+)`).FindStringSubmatch(r.String())[1])
	calls := 0
	check(func(t *fuzz.T) { calls++; naiveSplit(t) }).want(t, true, "the replayed case failed", "total = 1\n", "players = 2\n")
	if calls != 1 {
		t.Errorf("the replay ran %d cases", calls)
	}
}

// drawn returns the values that a passing run draws.
func drawn[V any](g fuzz.Gen[V], options ...fuzz.Option) (values []V, r *result) {
	r = check(func(t *fuzz.T) { values = append(values, g.Draw(t, "v")) }, options...)
	return values, r
}

func TestNumberOfCases(t *testing.T) {
	for _, c := range []struct {
		env     string
		options []fuzz.Option
		want    int
	}{
		{"", nil, 100},
		{"", []fuzz.Option{fuzz.Cases(7)}, 7},
		{"12", []fuzz.Option{fuzz.Cases(7)}, 12},
		{"0", []fuzz.Option{fuzz.Example(fuzz.Value("v", 1))}, 1},
		{"12", []fuzz.Option{fuzz.Example(fuzz.Value("v", 1)), fuzz.Cases(0)}, 1},
	} {
		t.Setenv("GNAW_CASES", c.env)
		if values, r := drawn(fuzz.AnyInt[int](), c.options...); len(values) != c.want || r.failed {
			t.Errorf("with GNAW_CASES=%s, %d cases ran, want %d\n%s", c.env, len(values), c.want, r)
		}
	}
}

func TestNoCaseIsSaid(t *testing.T) {
	check(naiveSplit, fuzz.Cases(0)).want(t, true, "no case ran")
	t.Setenv("GNAW_CASES", "0")
	check(naiveSplit).want(t, false, "warning: no case ran")
}

func TestSeed(t *testing.T) {
	run := func() (values []int) {
		fuzz.Check(&result{}, func(t *fuzz.T) { values = append(values, fuzz.AnyInt[int]().Draw(t, "n")) })
		return values
	}
	if first := run(); slices.Equal(first, run()) {
		t.Error("two runs without a seed are the same")
	}
	t.Setenv("GNAW_SEED", "18446744073709551615")
	if first := run(); !slices.Equal(first, run()) {
		t.Error("two runs with one seed differ")
	}
}

func TestBadEnvironment(t *testing.T) {
	for _, name := range variables {
		t.Run(name, func(t *testing.T) {
			t.Setenv(name, "many")
			check(func(*fuzz.T) {}).want(t, true, name+` is "many", but must be`)
		})
	}
}

func exhaustive[V any](t *testing.T, g fuzz.Gen[V], size int) {
	t.Helper()
	for seed := range uint64(5) {
		values, r := drawn(fuzz.Map(g, func(v V) string { return fmt.Sprint(v) }), fuzz.Seed(seed))
		r.want(t, false, fmt.Sprintf("passed %d cases; that was exhaustive", size))
		if slices.Sort(values); len(values) != size || len(slices.Compact(values)) != size {
			t.Errorf("the values are %q, want %d different ones", values, size)
		}
	}
}

func TestSmallDomainsAreExhausted(t *testing.T) {
	exhaustive(t, fuzz.Int(-50, 49), 100)
	exhaustive(t, fuzz.Slice(fuzz.Bool(), 0, 5), 63)
	exhaustive(t, fuzz.StringOf("ab", 0, 3), 15)
	exhaustive(t, fuzz.Permutation([]int{1, 2, 3, 4}), 24)
	exhaustive(t, fuzz.Int(0, 99).Filter(func(n int) bool { return n%10 == 0 }), 10)
	exhaustive(t, fuzz.Distinct(fuzz.Int(1, 3), 0, 9), 1+3+6+6)
	exhaustive(t, fuzz.Weighted(fuzz.Weight(999, fuzz.Int(1, 2)), fuzz.Weight(1, fuzz.Int(3, 4))), 4)
	exhaustive(t, fuzz.Custom(func(t *fuzz.T) [2]int {
		a := fuzz.Int(1, 10).Draw(t, "a")
		return [2]int{a, fuzz.Int(1, a).Draw(t, "b")}
	}), 55)
	if _, r := drawn(fuzz.Int(0, 100)); strings.Contains(r.String(), "exhaustive") {
		t.Error("100 cases exhausted 101 values")
	}
}

func TestShrinkingKeepsTheFailure(t *testing.T) {
	for seed := range uint64(20) {
		first := ""
		r := check(func(t *fuzz.T) {
			switch n := fuzz.Int(0, 1000).Draw(t, "n"); {
			case n >= 500:
				first += "n = 500\n"
				t.Fatal("large")
			case n >= 100:
				first += "n = 100\n"
				panic("medium")
			case n >= 10:
				first += "n = 10\n"
				t.Fatal("small")
			}
		}, fuzz.Seed(seed))
		if want, _, _ := strings.Cut(first, "\n"); r.draws() != want {
			t.Errorf("seed %d ends at %s, want %s", seed, r.draws(), want)
		}
	}
}

func TestFlakyProperty(t *testing.T) {
	calls := 0
	check(func(t *fuzz.T) {
		fuzz.AnyInt[int]().Draw(t, "n")
		if calls++; calls == 3 {
			t.Fatal("only once")
		}
	}).want(t, true, "flaky: it failed after 3 cases", "n = ", "only once")
}

func TestVerboseListsTheWayDown(t *testing.T) {
	property := holds(func(t *fuzz.T) bool { return fuzz.Int(1, 1<<40).Draw(t, "n") < 1000 })
	check(property, fuzz.Verbose()).want(t, true, "fails: n = ", "fails: n = 1000\n", "shrank")
	if r := check(property); strings.Contains(r.String(), "fails:") {
		t.Errorf("without Verbose:\n%s", r)
	}
}

func TestValuesAreShownAsDrawn(t *testing.T) {
	check(func(t *fuzz.T) {
		fuzz.Slice(fuzz.Int(0, 9), 1, 9).Draw(t, "list")[0] = 7
		t.Fail()
	}).want(t, true, "list = []int{0}")
}

func requirePositive(tb testing.TB, n int) {
	tb.Helper()
	if n <= 0 {
		tb.Errorf("%d is not positive", n)
	}
}

func TestFailureComesLastWithTheUsersLine(t *testing.T) {
	r, at := check(func(t *fuzz.T) {
		requirePositive(t, fuzz.AnyInt[int]().Draw(t, "n"))
		t.Log("afterwards")
	}), below(-2)
	if r.want(t, true, "afterwards"); !strings.HasSuffix(r.String(), at+"0 is not positive\n") {
		t.Errorf("the output does not end at %s\n%s", at, r)
	}
}

func TestOnlyTheReportedCaseIsLogged(t *testing.T) {
	r := check(func(t *fuzz.T) {
		n := fuzz.Int(0, 999).Draw(t, "n")
		t.Logf("logged %d", n)
		fmt.Fprintln(t.Output(), "written", n)
		requirePositive(t, 50-n)
	})
	if r.want(t, true, below(-4)+"logged 50\n", below(-3)+"written 50\n"); strings.Count(r.String(), "logged") != 1 {
		t.Errorf("other cases were logged:\n%s", r)
	}
}

func TestPropertyThatIsAHelper(t *testing.T) {
	check(func(t *fuzz.T) {
		t.Helper()
		requirePositive(t, 500-fuzz.Int(0, 999).Draw(t, "n"))
	}).want(t, true, "n = 500\n", below(-1)+"0 is not positive")
}

func TestPanicIsShrunk(t *testing.T) {
	check(func(t *fuzz.T) {
		t.Log(strings.Repeat("x", fuzz.Int(-9, 999).Draw(t, "n")))
	}).want(t, true, "n = -1\n", below(-1)+"panic: strings: negative Repeat count", "strings.Repeat")
}

func TestRecoverDoesNotChangeTheVerdict(t *testing.T) {
	check(func(t *fuzz.T) {
		defer func() {
			if r := recover(); r != nil {
				t.Errorf("panic: %v", r)
			}
		}()
		t.Assume(fuzz.Int(0, 9).Draw(t, "n") > 0)
	}).want(t, false, "passed 9 cases")
}

func TestRealTestEndedByTheProperty(t *testing.T) {
	r, done := &result{}, make(chan struct{})
	go func() {
		defer close(done)
		fuzz.Check(r, func(t *fuzz.T) { r.Fatalf("outer %d\n", fuzz.Int(5, 5).Draw(t, "n")) })
	}()
	<-done
	r.want(t, true, "outer 5", "n = 5", "not shrunk")
}

func TestResourcesLastForOneCase(t *testing.T) {
	var order, dirs []string
	fuzz.Check(t, func(t *fuzz.T) {
		fuzz.Bool().Draw(t, "b")
		order = append(order, "start"+os.Getenv("FUZZ_TEST"))
		ctx := t.Context()
		t.Cleanup(func() { order = append(order, "first") })
		t.Cleanup(func() { order = append(order, fmt.Sprint(ctx.Err())) })
		t.Setenv("FUZZ_TEST", "leaked")
		dirs = append(dirs, t.TempDir())
		t.Chdir(dirs[len(dirs)-1])
	})
	if want := slices.Repeat([]string{"start", "context canceled", "first"}, 2); !slices.Equal(order, want) {
		t.Errorf("got %q, want %q", order, want)
	}
	if _, err := os.Stat(dirs[0]); !os.IsNotExist(err) {
		t.Errorf("the directory remains: %v", err)
	}
	if _, err := os.Stat("check_test.go"); err != nil {
		t.Errorf("the working directory was not restored: %v", err)
	}
}

func TestFailureInCleanup(t *testing.T) {
	check(func(t *fuzz.T) {
		n := fuzz.Int(0, 999).Draw(t, "n")
		t.Cleanup(func() { requirePositive(t, 5-n) })
	}).want(t, true, "n = 5\n")
}

func TestConcurrentUse(t *testing.T) {
	shared := fuzz.Slice(fuzz.Struct[struct{ N uint8 }](), 0, 4)
	for range 4 {
		t.Run("", func(t *testing.T) {
			t.Parallel()
			r := check(func(t *fuzz.T) {
				var wg sync.WaitGroup
				t.Cleanup(wg.Wait)
				for _, v := range shared.Draw(t, "list") {
					wg.Go(func() { t.Log(v); requirePositive(t, 9-int(v.N)) })
				}
			})
			r.want(t, true, "{{N: 9}}")
		})
	}
}
