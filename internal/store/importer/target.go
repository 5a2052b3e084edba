package importer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/gnaw-fuzz/gnaw/corpus"
	"github.com/gnaw-fuzz/gnaw/internal/finding"
	"github.com/gnaw-fuzz/gnaw/internal/finding/replay"
	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/worker/arg"
)

// An item is one input to import. It has either its values or the path of its file.
type item struct {
	shown  string
	entry  corpus.Entry
	from   finding.Finding // of another store, if it is the input of one
	path   string
	origin origin
	raw    []byte // once its file is read, unless that held values
}

// A targetImport is all that is imported for one target.
type targetImport struct {
	Imported
	in               *importer
	target           target.Target
	conditions       target.Conditions
	crashers, inputs []item

	runner    *replay.Runner
	signature arg.Signature
	proven    []Layout // by the crashers that fail
}

func (s *targetImport) add(b *batch, o origin) {
	for _, p := range b.crashers {
		s.crashers = append(s.crashers, item{shown: p.shown, path: p.path, origin: o})
	}
	for _, p := range b.inputs {
		s.inputs = append(s.inputs, item{shown: p.shown, path: p.path, origin: o})
	}
}

// take imports the target's files, and returns the findings that its crashers belong to.
func (s *targetImport) take(ctx context.Context) (findings []finding.Finding, err error) {
	if s.Error != "" {
		return nil, nil
	}
	if s.runner, err = replay.New(ctx, s.in.ws, s.target, s.conditions); err != nil {
		return nil, err
	}
	defer s.runner.Close()
	if s.signature, err = s.runner.Signature(ctx); err != nil {
		return nil, err
	}
	s.crashers, s.inputs = s.load(s.crashers), s.load(s.inputs)
	if s.Crashers = len(s.crashers); s.Crashers+len(s.inputs) == 0 {
		return nil, errors.New("none of its files could be imported")
	}
	findings, err = s.takeCrashers(ctx)
	return findings, cmp.Or(err, s.takeInputs())
}

// rawName matches the names that other fuzzers give. Such a file is raw even if it reads as one of Go's.
var rawName = regexp.MustCompile(`(^|-)[0-9a-f]{40}(-|$)`)

// load reads the items' files, and leaves out with a warning those that cannot be inputs of the target.
func (s *targetImport) load(items []item) []item {
	var loaded []item
	typed := map[string]bool{} // the directories that hold Go's files
	for _, it := range items {
		err := it.read()
		if err == nil && it.entry != nil && !slices.Equal(it.entry.Types(), s.signature.Names()) {
			err = fmt.Errorf("%s takes %v", s.Name, s.signature)
		}
		if it.entry != nil {
			typed[filepath.Dir(it.path)] = true
		}
		if err != nil {
			s.in.Warn(fmt.Sprintf("skipping %s: %v", it.shown, err))
		} else {
			loaded = append(loaded, it)
		}
	}
	return slices.DeleteFunc(loaded, func(it item) bool {
		stray := it.entry == nil && typed[filepath.Dir(it.path)] && !rawName.MatchString(filepath.Base(it.path))
		if stray {
			s.in.Warn(fmt.Sprintf("skipping %s: it is no `go test fuzz v1` file, as those beside it are", it.shown))
		}
		return stray
	})
}

func (it *item) read() error {
	if it.entry != nil {
		return nil
	}
	switch info, err := os.Stat(it.path); {
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return errors.New("it is not a regular file")
	case info.Size() > target.LongestInput:
		return fmt.Errorf("it is larger than the limit of %d MiB", target.LongestInput>>20)
	}
	data, err := os.ReadFile(it.path)
	if e, err := corpus.Parse(data); err == nil && !rawName.MatchString(filepath.Base(it.path)) {
		it.entry = e
	} else {
		it.raw = data
	}
	return err
}

// takeCrashers confirms, groups and minimizes the crashers. Those that pass go on to join the corpus.
func (s *targetImport) takeCrashers(ctx context.Context) ([]finding.Finding, error) {
	if len(s.crashers) == 0 {
		return nil, nil
	}
	triage := finding.NewTriage(finding.TriageConfig{
		Workspace: s.in.ws, Target: s.target, Conditions: s.conditions, Ignored: s.in.ignored, Claims: &s.in.claims,
		Warn: s.in.Warn, Found: func(finding.Finding) {}, Busy: func(finding.Task) {},
	})
	stored, err := finding.Load(s.in.ws.Store, s.in.Warn)
	if err == nil {
		_, err = triage.Resume(ctx, stored)
	}
	if err != nil {
		return nil, err
	}
	// The shortest crasher of a bug is the best start for minimizing it.
	slices.SortStableFunc(s.crashers, func(a, b item) int { return cmp.Compare(len(a.raw), len(b.raw)) })
	hit := map[string]bool{}
	for _, it := range s.crashers {
		ids, failure := s.takeCrasher(ctx, triage, it)
		for _, id := range ids {
			hit[id] = true
		}
		err = cmp.Or(err, failure)
	}
	findings, closing := triage.Close()
	return slices.DeleteFunc(findings, func(f finding.Finding) bool { return !hit[f.ID] }), cmp.Or(err, closing)
}

func (s *targetImport) takeCrasher(ctx context.Context, triage *finding.Triage, it item) (ids []string, err error) {
	input := it.entry
	if input == nil {
		if input, err = s.decodeCrasher(ctx, it); err != nil {
			return nil, err
		}
	}
	if input != nil {
		sighting := it.from.Sighting(input)
		sighting.First = it.from.FirstInput
		ids, err = triage.Add(ctx, sighting)
	}
	if len(ids) == 0 && err == nil && it.from.FirstInput != nil {
		ids, err = triage.Add(ctx, it.from.Sighting(it.from.FirstInput))
	}
	switch {
	case it.from.Detector().Test.Harmful:
	case errors.Is(err, finding.ErrFull):
		s.inputs = append(s.inputs, item{shown: it.shown, entry: input}) // A run takes it up once there is room.
	case len(ids) == 0 && err == nil:
		s.Passing, s.inputs = append(s.Passing, it.shown), append(s.inputs, it)
	}
	return ids, err
}

func (s *targetImport) takeInputs() error {
	var unsure error
	for _, it := range s.inputs {
		input := it.entry
		if input == nil {
			layout, err := s.layoutOf(it)
			if unsure = cmp.Or(unsure, err); err != nil {
				continue
			}
			if s.Layout, input = layout, layout.Decode(it.raw, s.signature); input == nil {
				continue // Its builder never ran it either.
			}
		}
		added, err := s.in.ws.Store.AddEntry(s.Key, input)
		if err != nil {
			return err
		}
		if s.Inputs++; added {
			s.Added++
		}
	}
	return unsure
}
