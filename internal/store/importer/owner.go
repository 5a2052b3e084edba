package importer

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/gnaw-fuzz/gnaw/corpus"
	"github.com/gnaw-fuzz/gnaw/internal/ci/ossfuzz"
	"github.com/gnaw-fuzz/gnaw/internal/engine/gofuzz"
	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain"
)

// An origin is what a directory's name says about the builder whose files it holds.
type origin int

const (
	unnamed origin = iota // the name says nothing
	own                   // `gnaw build` or go-fuzz, whose layout is Raw
	foreign               // someone's own name for a binary, so probably one of go-118-fuzz-build's
)

var (
	// artifactAffix matches what ClusterFuzzLite adds to a binary's name.
	artifactAffix = regexp.MustCompile(`^(crashes|cifuzz-corpus)-|_seed_corpus$`)
	// copyNumber matches what a browser adds to the name of a second download.
	copyNumber = regexp.MustCompile(` ?\(\d+\)$`)
	// cacheDir matches a directory of Go's fuzz cache, which holds the targets of every module that was ever fuzzed.
	cacheDir = regexp.MustCompile(`/fuzz/.+/Fuzz[^/]*$`)
	// nameAffix matches what people add to a function's name, or leave out, when they name its binary.
	nameAffix = regexp.MustCompile(`fuzz(er)?|[^a-z0-9]`)
)

// byName returns the target that a directory, or the nearest one above it, is named after.
func byName(targets []target.Target, dir *batch) (t target.Target, o origin) {
	only := func(matches func(target.Target) bool) bool {
		found := slices.DeleteFunc(slices.Clone(targets), func(t target.Target) bool { return !matches(t) })
		if len(found) == 1 {
			t = found[0]
		}
		return len(found) == 1
	}
	if only(func(t target.Target) bool {
		return dir.path == t.SeedDir() || strings.HasSuffix(dir.fullName, "/"+t.Package+"/"+t.Name)
	}) {
		return t, own
	}
	if dir.cached {
		return t, unnamed
	}
	for fullName := dir.fullName; fullName != path.Dir(fullName) && !holdsSource(targets, fullName); fullName = path.Dir(fullName) {
		name := artifactAffix.ReplaceAllString(copyNumber.ReplaceAllString(path.Base(fullName), ""), "")
		if only(func(t target.Target) bool { return ossfuzz.Name(t) == name }) {
			return t, own
		}
		if strings.Contains(strings.ToLower(name), "fuzz") || name != path.Base(fullName) {
			if only(func(t target.Target) bool { return resembles(name, t) }) {
				return t, foreign
			}
		}
	}
	return t, unnamed
}

// holdsSource reports whether a directory is a target's package or module, whose name says nothing about a binary.
func holdsSource(targets []target.Target, fullName string) bool {
	dir := filepath.FromSlash(fullName)
	return slices.ContainsFunc(targets, func(t target.Target) bool { return t.Dir == dir || t.ModuleDir == dir })
}

// inCache reports whether a batch is one target's part of Go's fuzz cache.
func inCache(b *batch) bool {
	return cacheDir.MatchString(b.fullName) && !strings.Contains(b.fullName, "/testdata/fuzz/") &&
		slices.ContainsFunc(b.inputs, func(p place) bool {
			_, err := corpus.ReadFile(p.path)
			return err == nil
		})
}

// resembles reports whether a name such as fuzz_parse or url_parse_fuzzer is made from that of url.FuzzParse.
func resembles(name string, t target.Target) bool {
	core := func(s string) string { return nameAffix.ReplaceAllString(strings.ToLower(s), "") }
	return core(name) != "" && (core(name) == core(t.Name) || core(name) == core(path.Base(t.Package)+t.Name))
}

// assign gives each batch to a target. It leaves out a batch that is another target's than --target selects,
// and fails on one whose target it cannot tell, unless other batches show that the paths cover many targets.
func (in *importer) assign(ctx context.Context, batches []*batch) error {
	selected := slices.DeleteFunc(slices.Clone(in.targets), func(t target.Target) bool { return !in.selects(t.Key) })
	var unknown []*batch
	for _, b := range batches {
		b.cached = inCache(b)
		t, o := byName(in.targets, b)
		switch {
		case b.goFuzz && (o == unnamed || !in.selects(t.Key)):
			owner, err := in.goFuzzOwner(ctx, b, selected)
			if err != nil {
				return err
			}
			in.importOf(owner).add(b, own)
		case b.goFuzz:
			in.importOf(t).add(b, own)
		case o != unnamed && in.selects(t.Key):
			in.importOf(t).add(b, o)
		case o != unnamed && len(batches) > 1:
			in.others++
		default:
			unknown = append(unknown, b)
		}
	}
	named := len(in.imports) > 0
	for _, b := range unknown {
		switch {
		case b.cached && (named || len(batches) > 1):
			in.others++
		case len(selected) == 1 && (in.Filter != nil || !b.cached):
			in.importOf(selected[0]).add(b, unnamed)
		case named:
			in.unplaced = append(in.unplaced, b.shown)
		default:
			return in.askForTarget(b, selected)
		}
	}
	return nil
}

func (in *importer) selects(key target.Key) bool { return in.Filter == nil || key.Matches(in.Filter) }

// goFuzzOwner returns the target that a go-fuzz workdir belongs to: the one that go-fuzz would run for, in the package
// that the workdir lies in or in the only one that it can run.
func (in *importer) goFuzzOwner(ctx context.Context, b *batch, selected []target.Target) (target.Target, error) {
	if in.Filter != nil && len(selected) == 1 {
		return selected[0], nil
	}
	l, err := gofuzz.Find(ctx, in.ws, in.ws.Tool.AllPackages(), in.Filter)
	if err != nil && len(selected) == 1 {
		return selected[0], nil // Its go-fuzz function has become a native target.
	}
	owners, nearest := l.Targets, ""
	for _, t := range l.Targets {
		if _, inside := toolchain.Inside(t.Dir, b.path); inside && len(t.Dir) > len(nearest) {
			nearest = t.Dir
			owners = slices.DeleteFunc(slices.Clone(l.Targets), func(other target.Target) bool { return other.Dir != nearest })
		}
	}
	switch {
	case len(owners) == 1 && (len(l.Broken) == 0 || nearest != ""):
		return owners[0], nil
	case len(l.Broken) > 0:
		return target.Target{}, fmt.Errorf("%s: %w", l.Broken[0].Package, l.Broken[0].Err)
	case len(owners) == 0:
		owners = selected
	}
	return target.Target{}, in.askForTarget(b, owners)
}

// shownTargets is how many names an error offers.
const shownTargets = 10

func (in *importer) askForTarget(b *batch, candidates []target.Target) error {
	switch {
	case len(candidates) == 0 && in.Filter != nil:
		return fmt.Errorf("--target %q matches no target: `gnaw list` shows their names", in.Filter)
	case len(candidates) == 0:
		return fmt.Errorf("this module has no fuzz target for the inputs in %s", b.shown)
	}
	var names strings.Builder
	for _, t := range candidates[:min(len(candidates), shownTargets)] {
		names.WriteString("\n" + t.String())
	}
	if len(candidates) > shownTargets {
		names.WriteString("\nand others, which `gnaw list` shows")
	}
	return fmt.Errorf("cannot tell which target the inputs in %s are for: name exactly one with --target%s", b.shown, &names)
}
