package campaign

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/gnaw-fuzz/gnaw/corpus"
	"github.com/gnaw-fuzz/gnaw/internal/finding"
	"github.com/gnaw-fuzz/gnaw/internal/finding/replay"
	"github.com/gnaw-fuzz/gnaw/internal/store"
	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain"
)

// An orphan is what the store holds for a target that no longer exists. Most often it has been renamed or moved.
type orphan struct {
	target.Key
	findings []finding.Finding // not known to be fixed
	inputs   []corpus.File
}

// findOrphans looks among all that is stored, whichever targets are to run, and says what it finds.
func (c *campaign) findOrphans(ctx context.Context, running target.Listing) error {
	keys, err := c.ws.Store.Keys()
	if err != nil || c.Listing != nil {
		return err
	}
	open := map[target.Key][]finding.Finding{}
	builds := map[target.Key]toolchain.Options{} // The target may exist only under the tags of a finding.
	for _, f := range c.stored {
		if builds[f.Key()] = f.Build; f.Status != finding.Fixed && f.Status != finding.Kills && f.Build.Base == "" {
			keys, open[f.Key()] = append(keys, f.Key()), append(open[f.Key()], f)
		}
	}
	slices.SortFunc(keys, target.Key.Compare)
	keys = unlisted(slices.Compact(keys), running)
	// A draft comes and goes with its function, so it is worth looking for only where a finding may have to be closed.
	keys = slices.DeleteFunc(keys, func(key target.Key) bool { return key.MayBeGenerated() && (!c.Auto || len(open[key]) == 0) })
	if len(keys) == 0 {
		return nil
	}
	all, err := target.Search(ctx, c.ws.Tool, c.ws.Tool.AllPackages())
	if err != nil {
		return err
	}
	for _, key := range unlisted(keys, all) {
		if _, err := finding.Locate(ctx, c.ws, key, builds[key]); !errors.Is(err, finding.ErrGone) {
			continue
		}
		o := orphan{Key: key, findings: open[key]}
		if o.inputs, err = store.Entries(c.ws.Store.CorpusDir(key), c.observer.Warn); err != nil {
			return c.ws.Store.Unusable(err)
		}
		if c.orphans = append(c.orphans, o); len(o.inputs) > 0 {
			c.observer.Warn(fmt.Sprintf("%s no longer exists. A new target with its arguments starts from its %d inputs; delete %s once none needs them",
				key, len(o.inputs), c.ws.Store.CorpusDir(key)))
		}
	}
	return nil
}

func unlisted(keys []target.Key, l target.Listing) []target.Key {
	return slices.DeleteFunc(keys, func(key target.Key) bool { _, listed := l.Lookup(key); return listed })
}

// inherit gives the run's target what may have been its own under another name. A target with no stored corpus gets
// every orphan's inputs and findings. Any other gets, once, the findings of an orphan with its package or its name.
func (r *run) inherit(ctx context.Context) error {
	if len(r.c.orphans) == 0 {
		return nil
	}
	ws := r.c.ws
	stored, _ := os.ReadDir(ws.Store.CorpusDir(r.Key)) // There may be none.
	var inputs []corpus.Entry
	var findings []finding.Finding
	for _, o := range r.c.orphans {
		related := o.Package == r.Package || o.Name == r.Name
		for _, f := range o.findings {
			if len(stored) == 0 || related && f.Status != finding.Stale {
				findings = append(findings, f)
			}
		}
		if len(stored) == 0 {
			for _, file := range o.inputs {
				inputs = append(inputs, file.Entry)
			}
		}
	}
	if len(inputs)+len(findings) == 0 {
		return nil
	}
	runner, err := replay.New(ctx, ws, r.target, r.c.Conditions)
	if err != nil {
		return err
	}
	defer runner.Close()
	signature, err := runner.Signature(ctx)
	if err != nil {
		return err
	}
	misfits := func(e corpus.Entry) bool { return !slices.Equal(e.Types(), signature.Names()) }
	for _, f := range findings {
		for _, input := range slices.DeleteFunc(f.Inputs(), misfits) {
			if err := r.add(ctx, f.Sighting(input)); err != nil {
				return err
			}
		}
	}
	for _, e := range slices.DeleteFunc(inputs, misfits) {
		if _, err := ws.Store.AddEntry(r.Key, e); err != nil {
			return err
		}
	}
	return nil
}

// settleOrphans records that the orphans' findings no longer apply, and returns those that were not yet marked so.
func (c *campaign) settleOrphans(ctx context.Context) (verdicts []finding.Verdict) {
	for _, o := range c.orphans {
		for _, f := range o.findings {
			if f.Status != finding.Stale {
				verdicts = append(verdicts, finding.Recheck(ctx, c.ws, f, c.Conditions))
			}
		}
	}
	return verdicts
}
