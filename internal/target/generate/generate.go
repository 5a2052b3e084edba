// Package generate writes generated targets into the user's tree, for a person to keep.
package generate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2/maybe"

	"github.com/gnaw-fuzz/gnaw/corpus"
	"github.com/gnaw-fuzz/gnaw/internal/finding/replay"
	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/target/auto"
	"github.com/gnaw-fuzz/gnaw/internal/target/seeds"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain/build"
	"github.com/gnaw-fuzz/gnaw/internal/workspace"
)

// These keep a target's seeds to what a reader can take in.
const (
	maxSeeds    = 12
	maxSeedSize = 400
)

// A Result says what became of one draft.
type Result struct {
	target.Key
	File  string `json:"file"` // from the module's root
	Seeds int    `json:"seeds"`
	Error string `json:"error"`
}

// Write writes the drafts among the targets, which are ordered by key. It overwrites nothing, and writes a package's
// files only once they have compiled beside its tests.
func Write(ctx context.Context, ws *workspace.Workspace, targets []target.Target, warn func(string)) (results []Result, err error) {
	drafts := slices.DeleteFunc(slices.Clone(targets), func(t target.Target) bool {
		if t.Draft != nil && t.Draft.Unpacks {
			warn("leaving out " + t.Key.String() + ": it writes files unless gnaw runs it")
		}
		return t.Draft == nil || t.Draft.Unpacks
	})
	if len(drafts) == 0 {
		return nil, errors.New("there is no target to generate: `gnaw list --auto` says why")
	}
	for _, inPackage := range split(drafts, func(t target.Target) string { return t.Package }) {
		written, err := writePackage(ctx, ws, inPackage, warn)
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		} else if err != nil {
			written = []Result{{Key: target.Key{Package: inPackage[0].Package}, Error: err.Error()}}
		}
		results = append(results, written...)
	}
	return results, nil
}

func writePackage(ctx context.Context, ws *workspace.Workspace, drafts []target.Target, warn func(string)) (results []Result, err error) {
	chosen := map[target.Key][]corpus.Entry{}
	for _, t := range drafts {
		if chosen[t.Key], err = passingSeeds(ctx, ws, t, warn); err != nil {
			return nil, err
		}
	}
	files := build.Overlay{}
	for _, inFile := range split(drafts, func(t target.Target) string { return t.Draft.FileName }) {
		path := unusedPath(inFile[0].Dir, inFile[0].Draft.FileName)
		if files[path], err = auto.Keep(inFile, chosen); err != nil {
			return nil, err
		}
		for _, t := range inFile {
			results = append(results, Result{Key: t.Key, File: ws.Tool.Relative(path), Seeds: len(chosen[t.Key])})
		}
	}
	kept := drafts[0]
	kept.Draft = nil
	if _, err := ws.Builder.Build(ctx, kept, build.Recipe{Name: "kept", Overlay: func() (build.Overlay, error) { return files, nil }}); err != nil {
		return nil, err
	}
	for path, source := range files {
		err = errors.Join(err, maybe.WriteFile(path, source, 0o666))
	}
	return results, err
}

// passingSeeds returns a few short seeds that pass under the guard, since `go test` will run them without it.
func passingSeeds(ctx context.Context, ws *workspace.Workspace, t target.Target, warn func(string)) (passing []corpus.Entry, err error) {
	own, shared := seeds.Of(ctx, ws, t, warn)
	if len(own) == 0 {
		own = shared
	}
	own = slices.DeleteFunc(own, func(e corpus.Entry) bool { return len(e.Raw()) > maxSeedSize })
	slices.SortFunc(own, func(a, b corpus.Entry) int {
		return cmp.Or(cmp.Compare(len(a.Raw()), len(b.Raw())), slices.Compare(a.Raw(), b.Raw()))
	})
	runner, err := replay.New(ctx, ws, t, target.Conditions{})
	if err != nil {
		return nil, err
	}
	defer runner.Close()
	for _, e := range seeds.Sample(slices.CompactFunc(own, slices.Equal), maxSeeds) {
		if outcome, err := runner.Run(ctx, e); err != nil {
			return nil, err
		} else if outcome.Passed {
			passing = append(passing, e)
		}
	}
	return passing, nil
}

// unusedPath returns the path of a file, with a number after the first word of its name if that is taken.
func unusedPath(dir, name string) string {
	first, rest, _ := strings.Cut(name, "_")
	for n := 2; ; n++ {
		if _, err := os.Lstat(filepath.Join(dir, name)); err != nil {
			return filepath.Join(dir, name)
		}
		name = fmt.Sprintf("%s%d_%s", first, n, rest)
	}
}

// split groups targets by a key, in the order in which the keys first occur.
func split(targets []target.Target, key func(target.Target) string) (groups [][]target.Target) {
	index := map[string]int{}
	for _, t := range targets {
		if _, known := index[key(t)]; !known {
			index[key(t)], groups = len(groups), append(groups, nil)
		}
		groups[index[key(t)]] = append(groups[index[key(t)]], t)
	}
	return groups
}
