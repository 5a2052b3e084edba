package detect

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/gnaw-fuzz/gnaw/internal/worker/wire"
)

var slow = &Detector{
	Kind:        "slow",
	Description: "The time that an input takes grows at least quadratically with its size",
	Sign:        wire.Time,
	assess:      assessSlow,
	// Patterns differ in how much of a loop's time goes into what it calls.
	covers: func(f, other Failure) bool {
		return slices.ContainsFunc(other.Within, func(at Frame) bool { return at.Func == f.Frames[0].Func })
	},
	intended: expandsValue,
	Test:     Test{Parent: compareCPUTimes},
}

func assessSlow(e *evidence, m Measurement) *diagnosis {
	var samples [][]site
	for _, g := range m.goroutines() {
		if sites := e.userSites(g); len(sites) > 0 {
			samples = append(samples, sites)
		}
	}
	sites := hottest(samples)
	if len(sites) == 0 || testRepeats(sites) {
		return nil
	}
	var message strings.Builder
	fmt.Fprintf(&message, "CPU time grows with the pattern's repeats to the power of %.1f", m.Cost.Exponent)
	for _, t := range m.Cost.Timings {
		fmt.Fprintf(&message, "\n%8.3fs for %s (%d repeats)", t.CPU.Seconds(), humanize.IBytes(uint64(t.Bytes)), t.Repeats)
	}
	d := &diagnosis{message: message.String(), summary: "time outgrows the input", cwe: 407, within: sites}
	d.blameFunc(sites, 0)
	return d
}

// hottest returns a stack from the innermost function that three quarters of the samples are in, at its busiest line.
func hottest(samples [][]site) []site {
	inSamples := map[string]int{}
	for _, sites := range samples {
		seen := map[string]bool{}
		for _, s := range sites {
			if !seen[s.Func] {
				seen[s.Func], inSamples[s.Func] = true, inSamples[s.Func]+1
			}
		}
	}
	stacks, atLine, inFunc := map[Frame][]site{}, map[Frame]int{}, map[string]int{}
	for _, sites := range samples {
		if i := slices.IndexFunc(sites, func(s site) bool { return 4*inSamples[s.Func] >= 3*len(samples) }); i >= 0 {
			stacks[sites[i].Frame] = sites[i:]
			atLine[sites[i].Frame]++
			inFunc[sites[i].Func]++
		}
	}
	if len(stacks) == 0 {
		return nil
	}
	return stacks[slices.MaxFunc(slices.Collect(maps.Keys(stacks)), func(a, b Frame) int {
		return cmp.Or(cmp.Compare(inFunc[a.Func], inFunc[b.Func]), cmp.Compare(a.Func, b.Func), cmp.Compare(atLine[a], atLine[b]), cmp.Compare(a.Line, b.Line))
	})]
}

// testRepeats reports whether the test itself calls the code more often as the input grows, as one does that parses
// every prefix. Each of those calls may well be linear.
func testRepeats(sites []site) bool {
	inTest := slices.DeleteFunc(slices.Clone(sites), func(s site) bool { return !s.InTest() })
	return recursion(inTest) >= 0 || slices.ContainsFunc(inTest, func(s site) bool { return s.inCountedLoop })
}

// compareCPUTimes allows a factor that lies between those of n log n and of a square. The least time is for code that
// is so quick that noise decides the factor.
func compareCPUTimes(s Scope) string {
	return fmt.Sprintf(`
	// The test runs itself in child processes, whose CPU time does not depend on how busy the machine is.
	%[2]s, _ := strconv.Atoi(os.Getenv("TEST_REPEATS"))
	if %[2]s == 0 {
		cpuTime := func(repeats int) time.Duration {
			%[5]s
			cmd.Env = append(os.Environ(), "GOMAXPROCS=1", "TEST_REPEATS="+strconv.Itoa(repeats))
			if out, err := cmd.CombinedOutput(); err != nil {
				%[1]s.Fatalf("%%v\n%%s", err, out)
			}
			return cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
		}
		if short, long := cpuTime(%[3]d), cpuTime(%[4]d); long > 7*short && long > 200*time.Millisecond {
			%[1]s.Fatalf("four times the input takes %%v in place of %%v", long, short)
		}
		return
	}

`, s.T, s.RepeatsVariable, max(1, s.Repeats/4), s.Repeats, s.Command)
}
