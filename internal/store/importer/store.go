package importer

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/gnaw-fuzz/gnaw/internal/finding"
	"github.com/gnaw-fuzz/gnaw/internal/store"
	"github.com/gnaw-fuzz/gnaw/internal/target"
)

// assignStore gives another store's inputs and open findings to their targets.
func (in *importer) assignStore(ctx context.Context, from *store.Store) error {
	keys, err := from.Keys()
	if err != nil {
		return err
	}
	findings, err := finding.Load(from, in.Warn)
	if err != nil {
		return err
	}
	findings = slices.DeleteFunc(findings, func(f finding.Finding) bool {
		return f.Status == finding.Fixed || f.Status == finding.Stale || f.Status == finding.Kills
	})
	for _, f := range findings {
		keys = append(keys, f.Key())
	}
	slices.SortFunc(keys, target.Key.Compare)
	for _, key := range slices.Compact(keys) {
		if !in.selects(key) {
			continue
		}
		own := slices.DeleteFunc(slices.Clone(findings), func(f finding.Finding) bool { return f.Key() != key })
		if err := in.assignStored(ctx, from, key, own); err != nil {
			return err
		}
	}
	return nil
}

func (in *importer) assignStored(ctx context.Context, from *store.Store, key target.Key, findings []finding.Finding) error {
	// The target may exist only under the tags that its findings were found with.
	conditions := in.Conditions
	for _, f := range findings {
		conditions = conditions.Or(f.Conditions)
	}
	t, listed := target.Listing{Targets: in.targets}.Lookup(key)
	if !listed {
		var err error
		if t, err = finding.Locate(ctx, in.ws, key, conditions.Build); ctx.Err() != nil {
			return context.Cause(ctx)
		} else if errors.Is(err, finding.ErrGone) {
			in.Warn(fmt.Sprintf("skipping what is stored for %s: this module has no such target", key))
			return nil
		} else if err != nil {
			in.importOf(target.Target{Key: key}).Error = err.Error()
			return nil
		}
	}
	files, err := store.Entries(from.CorpusDir(key), in.Warn)
	s := in.importOf(t)
	s.conditions = s.conditions.Or(conditions)
	for _, f := range files {
		s.inputs = append(s.inputs, item{shown: f.Path, entry: f.Entry})
	}
	for _, f := range findings {
		s.crashers = append(s.crashers, item{shown: "finding " + f.ID, entry: f.Input, from: f})
	}
	return err
}
