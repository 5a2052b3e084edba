package engine

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/gnaw-fuzz/gnaw/internal/ci/ossfuzz"
	"github.com/gnaw-fuzz/gnaw/internal/finding"
	"github.com/gnaw-fuzz/gnaw/internal/testrun"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain/build"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain/proc"
	"github.com/gnaw-fuzz/gnaw/internal/worker/libfuzzer"
)

// LibFuzzer is LLVM's engine, in the binaries of `gnaw build`. Each turn starts it anew, and so does each failure.
var LibFuzzer = Engine{Name: "libfuzzer", Turn: time.Minute, Refuses: []string{"race", "detect", "schedules"}, Open: openLibFuzzer}

type libFuzzer struct {
	workdir
	binary string
	flags  []string
}

func openLibFuzzer(ctx context.Context, job Job) (Fuzzer, error) {
	ws := job.Workspace
	linker, err := build.NewLinker()
	if err != nil {
		return nil, err
	}
	built, err := ws.Builder.LibFuzzer(ctx, job.Target, linker)
	if err != nil {
		return nil, err
	}
	f := &libFuzzer{workdir: workdir{external: external{Job: job}}, binary: string(built) + "-" + job.Target.Name}
	if err := built.Stamp(f.binary, job.Target.Name, job.Target.Dir); err != nil {
		return nil, err
	}
	d, err := ossfuzz.Describe(ctx, ws, f.binary, job.Limits, job.Args)
	if err != nil {
		return nil, err
	}
	dictionary, err := ossfuzz.Dictionary(ctx, ws, job.Target, job.Tokens)
	if err != nil {
		return nil, err
	}
	for _, flag := range append(d.Flags(job.Limits), "dict="+f.binary+".dict", "print_final_stats=1") {
		f.flags = append(f.flags, "-"+flag)
	}
	if err := os.WriteFile(f.binary+".dict", dictionary, 0o666); err != nil {
		return nil, ws.Store.Unusable(err)
	}
	return f, f.open(d)
}

func (f *libFuzzer) Fuzz(ctx context.Context, turn Turn) (Report, error) {
	if failures, err := f.runBaseline(ctx, false); err != nil || len(failures) > 0 {
		return Report{Failures: failures}, err
	}
	n := f.begin()
	artifact := filepath.Join(f.dir, fmt.Sprint("failure-", n))
	args := append(slices.Clone(f.flags), "-exact_artifact_path="+artifact,
		// It takes a seed of 0 for none.
		fmt.Sprint("-seed=", 1+(f.Seed+n<<20)%math.MaxInt32),
		// It stops when the whole seconds that have passed are more than this.
		fmt.Sprint("-max_total_time=", max(1, ossfuzz.Seconds(turn.Time)-1)))
	if turn.Inputs > 0 {
		args = append(args, fmt.Sprint("-runs=", min(turn.Inputs, math.MaxInt32)))
	}
	spec := proc.Spec{Path: f.binary, Args: slices.Concat(args, []string{f.corpusDir(), libfuzzer.RestFlag}, f.Args), StderrOnly: true}

	began := time.Now()
	result, err := runByLine(ctx, spec, f.progress())
	report := Report{Time: time.Since(began)}
	if action := testrun.Stopped(result); action != "" {
		f.update(func(s *Stats) { s.Stopped = action })
	}
	if err != nil || ctx.Err() != nil || result.FromOutside() || result.Code == 0 {
		return report, err
	}
	if m := libFuzzerTeardown.FindStringSubmatch(result.Output); m != nil {
		result.Output = m[1]
		return report, testrun.TeardownError(result)
	}
	raw, err := os.ReadFile(artifact)
	if err != nil {
		return report, errors.New("libFuzzer ended without saving an input:\n" + lastLines(result.Output))
	}
	if len(raw) == 0 {
		report.Ended, report.Blocked = "libFuzzer cannot get past the empty input, which fails", true
	}
	f.update(func(s *Stats) { s.Failed++ })
	report.Failures = []finding.Sighting{{Input: decode(f.signature, raw), Count: 1, Result: testResult(result)}}
	return report, f.drop(raw)
}

var (
	libFuzzerStatus   = regexp.MustCompile(`^#(\d+)\t\w+ +(?:cov: (\d+) )?ft: \d+ corp: (\d+)/|^stat::number_of_executed_units: (\d+)`)
	libFuzzerTeardown = regexp.MustCompile(`(?s)` + libfuzzer.SkipsStat + `\d+\n(.*)` + libfuzzer.TeardownFailed)
	libFuzzerError    = regexp.MustCompile(`(?m)^(?:ALARM: working on the last Unit|==\d+== ?ERROR: )`)
)

// progress returns a function that reads one process's output.
func (f *libFuzzer) progress() func(line string) {
	var executions uint64
	return func(line string) {
		if skips, ok := strings.CutPrefix(line, libfuzzer.SkipsStat); ok {
			f.update(func(s *Stats) { s.Skips += number(skips) })
		} else if m := libFuzzerStatus.FindStringSubmatch(line); m != nil {
			more := max(executions, number(m[1]+m[4])) - executions
			executions += more
			f.update(func(s *Stats) {
				s.Executions += more
				s.Edges, s.Corpus = max(s.Edges, int(number(m[2]))), max(s.Corpus, int(number(m[3])))
			})
		}
	}
}

// testResult returns how the test failed, without libFuzzer's own report, or nil where only libFuzzer saw it fail.
func testResult(r proc.Result) *proc.Result {
	switch at := libFuzzerError.FindStringIndex(r.Output); {
	case at == nil || strings.Contains(r.Output[at[0]:], "libFuzzer: out-of-memory"):
		return nil
	case strings.HasPrefix(r.Output[at[0]:], "ALARM"):
		return &proc.Result{TimedOut: true}
	default:
		return &proc.Result{Output: r.Output[:at[0]], Code: 1}
	}
}

// lastLines returns the end of a tool's output, which is where it says why it stopped.
func lastLines(output string) string {
	const shown = 20
	lines := strings.Split(strings.TrimSpace(output), "\n")
	return strings.Join(lines[max(0, len(lines)-shown):], "\n")
}
