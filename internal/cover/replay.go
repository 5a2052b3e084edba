package cover

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gnaw-fuzz/gnaw/corpus"
	"github.com/gnaw-fuzz/gnaw/internal/build"
	"github.com/gnaw-fuzz/gnaw/internal/detect"
	"github.com/gnaw-fuzz/gnaw/internal/proc"
	"github.com/gnaw-fuzz/gnaw/internal/property"
	"github.com/gnaw-fuzz/gnaw/internal/replay"
	"github.com/gnaw-fuzz/gnaw/internal/store"
	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/testrun"
)

// A replayer runs one target's entries. A process writes its coverage only if it ends well, so the entries that share
// one with a crash or a hang are run again without it.
type replayer struct {
	*measurement
	target  target.Target
	limits  target.Limits
	binary  string
	dir     string // for its files
	result  *Target
	reached union
}

// An entry is a corpus file under the name that the binary knows it by.
type entry struct {
	corpus.File
	name string
}

func (m *measurement) newReplayer(t target.Target, binary string, result *Target) (*replayer, error) {
	dir, err := os.MkdirTemp(m.ws.Scratch, "cover-")
	if err != nil {
		return nil, m.ws.Store.Unusable(err)
	}
	limits := t.Limits.Or(m.Conditions.Limits).Or(target.DefaultLimits)
	r := &replayer{measurement: m, target: t, limits: limits, binary: binary, dir: dir, result: result}
	return r, m.ws.Store.Unusable(os.Mkdir(r.corpusDir(), 0o777))
}

func (r *replayer) corpusDir() string { return filepath.Join(r.dir, "corpus") }

// replay runs everything, and returns the files that ran to their end.
func (r *replayer) replay(ctx context.Context) ([]entry, error) {
	entries, err := r.entries()
	if err != nil {
		return nil, err
	}
	if err := r.replaySeeds(ctx); err != nil {
		return nil, err
	}
	var survivors []entry
	for len(entries) > 0 {
		var counted []entry
		if counted, entries, err = r.replayFiles(ctx, entries); err != nil {
			return nil, err
		}
		survivors = append(survivors, counted...)
	}
	return survivors, nil
}

func (r *replayer) entries() ([]entry, error) {
	var entries []entry
	seen := map[string]bool{}
	for _, dir := range []string{r.target.SeedDir(), r.ws.Store.CorpusDir(r.target.Key)} {
		files, err := store.Entries(dir, r.observer.Warn)
		if err != nil {
			return nil, err
		}
		for _, f := range files {
			if id := f.Entry.Name(); !seen[id] {
				seen[id], entries = true, append(entries, entry{f, fmt.Sprintf("%s%09d", replay.FilePrefix, len(entries))})
			}
		}
	}
	return entries, nil
}

// replaySeeds runs the values of f.Add: together, or else one by one until there is no next.
func (r *replayer) replaySeeds(ctx context.Context) error {
	if p, err := r.run(ctx, replay.SeedPrefix); err != nil || p.fatal == "" {
		return err
	}
	for i := 0; ; i++ {
		p, err := r.run(ctx, fmt.Sprint(replay.SeedPrefix, i, "$"))
		if err != nil || p.started == 0 {
			return err
		}
		if p.fatal != "" {
			r.lose(p.fatal, p.why)
		}
	}
}

// replayFiles goes through the entries once. Those before a fatal one are returned to be run again.
func (r *replayer) replayFiles(ctx context.Context, entries []entry) (counted, again []entry, err error) {
	for _, e := range entries {
		if err := os.WriteFile(r.path(e), e.Entry.Marshal(), 0o666); err != nil {
			return nil, nil, r.ws.Store.Unusable(err)
		}
	}
	for len(entries) > 0 {
		p, err := r.run(ctx, replay.FilePrefix)
		if err != nil {
			return nil, nil, err
		}
		var left []entry
		for _, e := range entries {
			switch {
			case p.misfits[e.name]:
				r.lose(e.Path, "does not fit the target's arguments")
			case e.name == p.fatal:
				r.lose(e.Path, p.why)
			case len(p.misfits) > 0 || p.fatal != "" && e.name > p.fatal:
				left = append(left, e)
				continue
			case p.fatal != "":
				again = append(again, e)
			default:
				counted = append(counted, e)
			}
			if err := os.Remove(r.path(e)); err != nil {
				return nil, nil, r.ws.Store.Unusable(err)
			}
		}
		if len(left) == len(entries) {
			return nil, nil, errors.New("it fails on corpus entries that gnaw did not give it")
		}
		entries = left
	}
	return counted, again, nil
}

func (r *replayer) path(e entry) string { return filepath.Join(r.corpusDir(), e.name) }

func (r *replayer) lose(name, why string) {
	r.result.Lost = append(r.result.Lost, Lost{cmp.Or(relative(r.ws.Tool.Root, name), name), why})
}

// A pass is how one process went. Its coverage counts if no entry was fatal and all fitted.
type pass struct {
	started    int
	fatal, why string // the entry that ended it, and how
	misfits    map[string]bool
}

// run runs the entries whose names start with a regular expression.
func (r *replayer) run(ctx context.Context, start string) (pass, error) {
	profile := filepath.Join(r.dir, "profile")
	if err := os.RemoveAll(profile); err != nil {
		return pass{}, r.ws.Store.Unusable(err)
	}
	w := replay.NewProgress(r.target.Name)
	spec := r.process("-test.run=^"+r.target.Name+"$/^"+start, "-test.v", "-test.parallel=1", "-test.coverprofile="+profile)
	spec.Tee = w
	process, err := proc.Start(ctx, spec)
	if err != nil {
		return pass{}, err
	}
	end := w.Await(process, r.limits)
	p := pass{started: w.Started, misfits: w.Misfits}
	_, unwritten := os.Stat(profile)
	switch {
	case ctx.Err() != nil:
		return p, context.Cause(ctx)
	case len(p.misfits) > 0:
		return p, nil
	case p.started == 0 && (end.Code != 0 || unwritten != nil || strings.Contains(end.Output, "--- SKIP: "+r.target.Name+" (")):
		return p, testrun.SetupError(end)
	case !errors.Is(unwritten, fs.ErrNotExist):
		r.result.Entries += p.started
		return p, r.reached.addProfile(profile)
	case w.Verdicts[w.Current] == replay.Pass || w.Verdicts[w.Current] == replay.Skip:
		return p, fmt.Errorf("its process failed after the last entry: %s", r.title(end))
	}
	p.fatal, p.why = w.Current, "fails: "+r.title(end)
	return p, nil
}

func (r *replayer) title(end proc.Result) string {
	return r.ws.Diagnoser.Diagnose(detect.Run{Result: end, Target: r.target, Args: r.Conditions.Args})[0].Title
}

func (r *replayer) process(args ...string) proc.Spec {
	// While that timer is pending a deadlock is a hang, as it is under `go test`.
	spec := r.ws.Builder.Process(r.binary, r.target.Dir, r.limits, slices.Concat(args, []string{"-test.timeout=100h"}, r.Conditions.Args.Usable())...)
	// A property's random cases are no part of its corpus.
	spec.Env = append(spec.Env, "GNAW_CASES=0", build.CorpusDirEnv+"="+r.corpusDir())
	return spec
}

// survey asks a property for the labels of the entries.
func (r *replayer) survey(ctx context.Context, entries []entry) error {
	request := property.Request{Reply: filepath.Join(r.dir, "reply.json")}
	for _, e := range entries {
		if data, ok := corpus.As[[]byte](e.Entry[0]); ok && len(e.Entry) == 1 {
			request.Survey = append(request.Survey, data)
		}
	}
	if len(request.Survey) == 0 {
		return nil
	}
	path := filepath.Join(r.dir, "request.json")
	if err := request.Save(path); err != nil {
		return err
	}
	// A plain target ignores the request, and with this pattern it runs none of its seeds.
	spec := r.process("-test.run=^" + r.target.Name + "$/^" + replay.FilePrefix)
	spec.Env = append(spec.Env, property.Env+"="+path)
	// Each entry has just ended in time, and most take a small part of it.
	if _, err := proc.Run(ctx, spec, r.limits.SetupTime()+r.limits.Timeout*time.Duration(1+len(entries)/100)); err != nil {
		return err
	}
	reply, err := request.ReadReply()
	if errors.Is(err, property.ErrNotProperty) {
		return nil
	}
	r.result.Cases = reply.Cases
	for _, name := range slices.Sorted(maps.Keys(reply.Labels)) {
		r.result.Labels = append(r.result.Labels, Label{name, reply.Labels[name]})
	}
	return err
}
