package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/gnaw-fuzz/gnaw/internal/ci/ossfuzz"
	"github.com/gnaw-fuzz/gnaw/internal/engine/gofuzz"
	"github.com/gnaw-fuzz/gnaw/internal/finding"
	"github.com/gnaw-fuzz/gnaw/internal/finding/replay"
	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain/build"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain/proc"
	"github.com/gnaw-fuzz/gnaw/internal/worker/arg"
)

// GoFuzz is dvyukov/go-fuzz. It runs a package's func Fuzz([]byte) int functions on behalf of the job's target.
var GoFuzz = Engine{
	Name: "gofuzz", Turn: time.Minute, Refuses: []string{"max-len", "dict", "seed", "race", "auto", "detect", "schedules"}, Open: openGoFuzz, Find: gofuzz.Find,
}

// goFuzzGrace is how long go-fuzz gets, beyond its turn and the timeout, to report that it has run more inputs.
const goFuzzGrace = time.Minute

type goFuzz struct {
	workdir
	tool, archive string
	functions     []string
}

func openGoFuzz(ctx context.Context, job Job) (_ Fuzzer, err error) {
	if len(job.Args) > 0 {
		return nil, errors.New("the gofuzz engine runs no test binary, so it cannot pass arguments to one")
	}
	f := &goFuzz{workdir: workdir{external: external{Job: job}}}
	if f.tool, err = build.GoFuzzTool("go-fuzz"); err != nil {
		return nil, err
	}
	functions, err := target.SearchGoFuzz(ctx, job.Workspace.Tool, []string{job.Target.Package})
	if err != nil {
		return nil, err
	}
	for _, fn := range functions.Targets {
		if !job.Target.GoFuzz || fn.Key == job.Target.Key {
			f.functions = append(f.functions, fn.Name)
		}
	}
	d, err := describeNative(ctx, job)
	if err != nil {
		return nil, err
	}
	if f.archive, err = job.Workspace.Builder.GoFuzz(ctx, job.Target); err != nil {
		return nil, err
	}
	return f, f.open(d)
}

// describeNative learns from a plain test binary what the job's target takes, and what it adds with f.Add.
func describeNative(ctx context.Context, job Job) (ossfuzz.Description, error) {
	d := ossfuzz.Description{Signature: arg.Signature{arg.Bytes}}
	if job.Target.GoFuzz {
		return d, nil
	}
	runner, err := replay.New(ctx, job.Workspace, job.Target, job.Conditions)
	if err != nil {
		return d, err
	}
	defer runner.Close()
	if d.Signature, err = runner.Signature(ctx); err != nil {
		return d, err
	}
	seeds, err := runner.Seeds(ctx)
	if errors.Is(err, replay.ErrHiddenSeed) {
		job.Warn(fmt.Sprintf("go-fuzz starts without the values that %s gives f.Add: %v", job.Target.Key, err))
		return d, nil
	}
	for _, seed := range seeds {
		d.Seeds = append(d.Seeds, seed.Raw())
	}
	return d, err
}

// Fuzz gives each function an equal part of the turn.
func (f *goFuzz) Fuzz(ctx context.Context, turn Turn) (report Report, err error) {
	if failures, err := f.runBaseline(ctx, true); err != nil || len(failures) > 0 {
		return Report{Failures: failures}, err
	}
	n := len(f.functions)
	part := Turn{Time: turn.Time / time.Duration(n), Inputs: (turn.Inputs + uint64(n) - 1) / uint64(n)}
	began := time.Now()
	for _, function := range f.functions {
		if err == nil && ctx.Err() == nil {
			err = f.run(ctx, function, part)
		}
	}
	failures, unread := f.takeCrashers()
	return Report{Time: time.Since(began), Failures: failures}, cmp.Or(err, f.Workspace.Store.Unusable(unread))
}

var (
	goFuzzStatus = regexp.MustCompile(`corpus: (\d+) .* crashers: (\d+),.* execs: (\d+) .* cover: (\d+),`)
	// goFuzzFault matches what go-fuzz only logs although it has lost an input or a crasher, or cannot run any.
	goFuzzFault = regexp.MustCompile(`^[\d/]+ [\d:]+ ((?:failed to write file|failed to start test binary|error during file read): .*)`)

	errTurnOver = errors.New("the turn is over")
)

// run runs go-fuzz, which never stops by itself. It prints its counts every three seconds, and is stopped at the first
// that shows the turn to be over. While the count stands still an input may be hanging, so go-fuzz runs on to its timeout.
func (f *goFuzz) run(ctx context.Context, function string, turn Turn) error {
	temp := filepath.Join(f.dir, fmt.Sprint("tmp-", f.begin()))
	if err := os.Mkdir(temp, 0o777); err != nil {
		return f.Workspace.Store.Unusable(err)
	}
	defer os.RemoveAll(temp)
	spec := proc.Spec{Path: f.tool, Dir: f.Target.Dir, Env: []string{"TMPDIR=" + temp}, Memory: f.Limits.Memory, Args: []string{
		"-bin=" + f.archive, "-func=" + function, "-workdir=" + f.dir, "-procs=1",
		fmt.Sprint("-timeout=", ossfuzz.Seconds(f.Limits.Timeout)),
		// It saves a crasher only once it has minimized it, which by default may take longer than a turn.
		"-minimize=1s",
	}}

	running, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	running, cancel := context.WithTimeout(running, turn.Time+f.Limits.Timeout+goFuzzGrace)
	defer cancel()
	began := time.Now()
	var executions uint64
	result, err := runByLine(running, spec, func(line string) {
		if m := goFuzzFault.FindStringSubmatch(line); m != nil {
			stop(errors.New("go-fuzz: " + m[1]))
		}
		m := goFuzzStatus.FindStringSubmatch(line)
		if m == nil {
			return
		}
		more := max(executions, number(m[3])) - executions
		executions += more
		f.update(func(s *Stats) {
			s.Executions += more
			s.Corpus, s.Edges = int(number(m[1])), max(s.Edges, int(number(m[4])))
		})
		over := time.Since(began) >= turn.Time || turn.Inputs > 0 && executions >= turn.Inputs || m[2] != "0"
		if over && more > 0 {
			stop(errTurnOver)
		}
	})
	switch cause := context.Cause(running); {
	case err != nil || ctx.Err() != nil || errors.Is(cause, errTurnOver):
		return err
	case cause == nil:
		return errors.New("go-fuzz could not go on:\n" + lastLines(result.Output))
	case errors.Is(cause, context.DeadlineExceeded):
		return errors.New("go-fuzz has stopped running inputs:\n" + lastLines(result.Output))
	default:
		return cause
	}
}

// takeCrashers empties go-fuzz's directory of crashers. Its suppressions stay, and keep it from saving them again.
func (f *goFuzz) takeCrashers() ([]finding.Sighting, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	dir := filepath.Join(f.dir, "crashers")
	files, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) { // It is missing if go-fuzz did not start, which run reports.
		return nil, err
	}
	var failures []finding.Sighting
	for _, file := range files {
		path := filepath.Join(dir, file.Name())
		raw, err := os.ReadFile(path)
		if err != nil {
			return failures, err
		} else if file.Name() != ossfuzz.RawName(raw) {
			continue // It describes a crasher, or another turn is still writing it.
		}
		failure := finding.Sighting{Input: decode(f.signature, raw), Count: 1}
		// Without its output, a crasher is described when it is confirmed.
		if output, err := os.ReadFile(path + ".output"); err == nil {
			failure.Result = &proc.Result{Output: string(output), Code: 2}
			if strings.HasPrefix(string(output), "program hanged") {
				failure.Result = &proc.Result{TimedOut: true}
			}
		}
		failures = append(failures, failure)
		if err := errors.Join(os.Remove(path), f.drop(raw)); err != nil {
			return failures, err
		}
	}
	return failures, nil
}
