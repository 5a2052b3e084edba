package cover

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"time"

	"github.com/gnaw-fuzz/gnaw/corpus"
	"github.com/gnaw-fuzz/gnaw/internal/finding/replay"
	"github.com/gnaw-fuzz/gnaw/internal/property"
	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/target/seeds"
	"github.com/gnaw-fuzz/gnaw/internal/testrun"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain"
)

// A replayer runs one target's entries. A process writes its coverage only if it exits normally, so the entries that share
// one with a crash or a hang are run again without it.
type replayer struct {
	*measurement
	target  target.Target
	runner  *replay.Runner
	result  *Target
	reached mergedProfile
}

// replay runs everything, and returns the inputs that ran to their end.
func (r *replayer) replay(ctx context.Context) (counted []corpus.Entry, err error) {
	all, err := r.ws.Store.Inputs(r.target, r.observer.Warn)
	if err != nil {
		return nil, err
	}
	recorded := seeds.Files(ctx, r.ws, r.target, all.Stored, r.observer.Warn)
	if all.Seeds = append(all.Seeds, recorded...); r.target.Draft == nil || len(all.Stored) > 0 {
		return r.replayAll(ctx, all.Distinct())
	}
	limited, cancel := context.WithTimeout(ctx, untriedTime)
	defer cancel()
	if counted, err = r.replayAll(limited, all.Distinct()); limited.Err() != nil && ctx.Err() == nil {
		r.recordLost("", fmt.Sprint("is among those that did not end within ", untriedTime))
		return nil, nil
	}
	return counted, err
}

// untriedTime is for all the seeds of a draft with no corpus. Nobody chose them, and each of hundreds may sleep or hang.
const untriedTime = 10 * time.Second

func (r *replayer) replayAll(ctx context.Context, files []corpus.File) (counted []corpus.Entry, err error) {
	if err := r.replaySeeds(ctx); err != nil {
		return nil, err
	}
	for batches := slices.Collect(slices.Chunk(files, replay.BatchSize)); len(batches) > 0; batches = batches[1:] {
		var inputs []corpus.Entry
		for _, f := range batches[0] {
			inputs = append(inputs, f.Entry)
		}
		p, err := r.run(ctx, inputs, testrun.FilePrefix)
		if err != nil {
			return nil, err
		} else if p.fatal == "" && len(p.misfits) == 0 {
			counted = append(counted, inputs...)
			continue
		}
		again, err := r.withoutLost(batches[0], p)
		if err != nil {
			return nil, err
		}
		batches = append(batches, again...)
	}
	return counted, nil
}

// replaySeeds runs the values of f.Add: together, or else one by one until there is no next.
func (r *replayer) replaySeeds(ctx context.Context) error {
	if p, err := r.run(ctx, nil, testrun.SeedPrefix); err != nil || p.fatal == "" {
		return err
	}
	for i := 0; ; i++ {
		p, err := r.run(ctx, nil, fmt.Sprint(testrun.SeedPrefix, i, "$"))
		if err != nil || p.started == 0 {
			return err
		}
		if p.fatal != "" {
			r.recordLost(p.fatal, p.why)
		}
	}
}

// withoutLost records the files that kept a process from writing its coverage, and returns batches of the others.
func (r *replayer) withoutLost(files []corpus.File, p processResult) ([][]corpus.File, error) {
	var before, rest []corpus.File
	for i, f := range files {
		switch name := testrun.FileName(i); {
		case p.misfits[name] != "":
			r.recordLost(f.Path, "does not fit the target's arguments")
		case name == p.fatal:
			r.recordLost(f.Path, p.why)
			before, rest = rest, nil // These are known not to crash, so they run just once more.
		default:
			rest = append(rest, f)
		}
	}
	if len(before)+len(rest) == len(files) {
		return nil, errors.New("it fails on corpus entries that gnaw did not give it")
	}
	return slices.DeleteFunc([][]corpus.File{before, rest}, func(batch []corpus.File) bool { return batch == nil }), nil
}

func (r *replayer) recordLost(name, why string) {
	name, _ = toolchain.Inside(r.ws.Tool.Root, cmp.Or(name, "a seed from the package's tests"))
	r.result.Lost = append(r.result.Lost, Lost{name, why})
}

// A processResult is how one process went. Its coverage counts if no entry was fatal and all fitted.
type processResult struct {
	started    int
	fatal, why string // the entry that ended it, and how
	misfits    map[string]string
}

// run runs those of the seeds and the inputs whose names start with a regular expression.
func (r *replayer) run(ctx context.Context, inputs []corpus.Entry, start string) (processResult, error) {
	profile := r.runner.Scratch("profile")
	if err := os.RemoveAll(profile); err != nil {
		return processResult{}, r.ws.Store.Unusable(err)
	}
	measuring := *r.runner
	measuring.Args = slices.Concat([]string{"-test.coverprofile=" + profile}, measuring.Args)
	end, err := measuring.Process(ctx, inputs, start)
	p := processResult{started: end.Started, misfits: end.Misfits}
	_, unwritten := os.Stat(profile)
	switch {
	case err != nil || len(p.misfits) > 0:
		return p, err
	case p.started == 0 && (end.Code != 0 || unwritten != nil || end.Verdicts[r.target.Name] == testrun.Skip):
		return p, testrun.SetupError(end.Result)
	case !errors.Is(unwritten, fs.ErrNotExist):
		r.result.Entries += p.started
		return p, r.reached.addProfile(profile)
	}
	title := "by design, or at the guard"
	if failures := r.runner.Diagnose(end.Result, nil); len(failures) > 0 {
		title = failures[0].Title
	}
	if last := end.Verdicts[end.Current]; last == testrun.Pass || last == testrun.Skip {
		return p, fmt.Errorf("its process failed after the last entry: %s", title)
	}
	p.fatal, p.why = end.Current, "fails: "+title
	return p, nil
}

// countLabels asks a property for the labels of the inputs.
func (r *replayer) countLabels(ctx context.Context, inputs []corpus.Entry) error {
	reply, err := r.runner.Survey(ctx, inputs)
	if errors.Is(err, property.ErrNotProperty) {
		return nil
	}
	r.result.Cases = reply.Cases
	for _, name := range slices.Sorted(maps.Keys(reply.Labels)) {
		r.result.Labels = append(r.result.Labels, Label{name, reply.Labels[name]})
	}
	return err
}
