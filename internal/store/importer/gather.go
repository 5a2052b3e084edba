package importer

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/store"
	"github.com/gnaw-fuzz/gnaw/internal/store/archive"
)

// The limits on what the archives of one path may unpack to. A corpus that has grown for years is a tenth of that.
const (
	maxUnpacked = 1 << 30
	maxFiles    = 500_000
)

// A place is a file or a directory that the user gave, or that lies in one.
type place struct {
	path  string // on disk, perhaps where it was unpacked
	shown string // as the user would name it
	// fullName is its absolute path with slashes, in which an archive stands as a directory without its extension.
	fullName string
}

func (p place) child(name string) place {
	return place{filepath.Join(p.path, name), filepath.Join(p.shown, name), p.fullName + "/" + name}
}

// A batch is the files of one directory.
type batch struct {
	place
	goFuzz   bool // it lies in a go-fuzz workdir
	cached   bool // it lies in Go's fuzz cache
	crashers []place
	inputs   []place
}

// gathered is all that some paths hold.
type gathered struct {
	batches []*batch
	stores  []*store.Store

	scratch string
	budget  archive.Budget
}

var (
	crasherName = regexp.MustCompile(`^(crash|oom|timeout|leak|minimized-from|clusterfuzz-testcase)-`)
	// testcaseName matches a crasher that was downloaded from ClusterFuzz, and captures its binary's name.
	testcaseName = regexp.MustCompile(`^clusterfuzz-testcase-(?:minimized-)?(.+)-\d+$`)
	// sideFile matches what fuzzers and file managers leave beside inputs.
	sideFile = regexp.MustCompile(`^(\..*|__MACOSX|Thumbs\.db|desktop\.ini|fuzz-\d+\.log)$|\.(summary|sarif)$|^[0-9a-f]{40}\.(quoted|output)$`)
)

// gather finds the inputs under the paths. It unpacks archives into scratch.
func gather(paths []string, scratch string) (*gathered, error) {
	g := &gathered{scratch: scratch}
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && !info.IsDir() && sideFile.MatchString(info.Name()) && len(paths) > 1 {
			continue // A shell's * brings these along.
		}
		g.budget = archive.Budget{Bytes: maxUnpacked, Files: maxFiles}
		before := g.size()
		if err := g.add(path); err != nil {
			return nil, err
		} else if g.size() == before {
			return nil, fmt.Errorf("%s holds no input to import", path)
		}
	}
	return g, nil
}

func (g *gathered) size() int {
	n := len(g.stores)
	for _, b := range g.batches {
		n += len(b.crashers) + len(b.inputs)
	}
	return n
}

func (g *gathered) add(path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	abs, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	p := place{path: abs, shown: path, fullName: filepath.ToSlash(abs)}
	switch _, isArchive := archive.Stem(path); {
	case info.IsDir():
		return g.walk(p, false)
	case isArchive:
		return g.unpack(p)
	}
	// Whatever its name, a file that is given by itself is expected to fail.
	dir := place{filepath.Dir(abs), filepath.Dir(path), filepath.ToSlash(filepath.Dir(abs))}
	if m := testcaseName.FindStringSubmatch(info.Name()); m != nil {
		dir.fullName += "/crashes-" + m[1]
	}
	g.batches = append(g.batches, &batch{place: dir, goFuzz: isWorkdir(filepath.Dir(dir.path)), crashers: []place{p}})
	return nil
}

func (g *gathered) unpack(p place) error {
	dir, err := os.MkdirTemp(g.scratch, "unpacked-")
	if err != nil {
		return err
	}
	if err := g.budget.Unpack(p.path, dir); err != nil {
		return fmt.Errorf("refusing %s: %w", p.shown, err)
	}
	p.path = dir
	p.fullName, _ = archive.Stem(p.fullName)
	return g.walk(p, false)
}

func (g *gathered) walk(dir place, goFuzz bool) error {
	if store.Exists(dir.path) {
		s, err := store.Open(dir.path)
		g.stores = append(g.stores, s)
		return err
	}
	entries, err := os.ReadDir(dir.path)
	if err != nil {
		return err
	}
	b := &batch{place: dir, goFuzz: goFuzz || isWorkdir(filepath.Dir(dir.path))}
	workdir := isWorkdir(dir.path)
	for _, e := range entries {
		switch name, p := e.Name(), dir.child(e.Name()); {
		case workdir && name != "corpus" && name != "crashers":
			// By default go-fuzz works in the package's own directory.
		case sideFile.MatchString(name) && name != store.DefaultName:
		case e.IsDir():
			err = g.walk(p, b.goFuzz)
		case isArtifact(name):
			err = g.unpack(p)
		case crasherName.MatchString(name) || filepath.Base(dir.path) == "crashers" || hasSummary(entries, name):
			b.crashers = append(b.crashers, p)
		default:
			b.inputs = append(b.inputs, p)
		}
		if err != nil {
			return err
		}
	}
	if len(b.crashers)+len(b.inputs) > 0 {
		g.batches = append(g.batches, b)
	}
	return nil
}

// isWorkdir reports whether go-fuzz has worked in dir. An archive may have lost a directory that was empty.
func isWorkdir(dir string) bool {
	return slices.ContainsFunc([]string{"crashers", "suppressions"}, func(name string) bool {
		info, err := os.Stat(filepath.Join(dir, name))
		return err == nil && info.IsDir()
	})
}

// isArtifact reports whether a file is one of ClusterFuzzLite's archives. Any other archive may itself be an input.
func isArtifact(name string) bool {
	stem, isArchive := archive.Stem(name)
	return isArchive && artifactAffix.MatchString(stem)
}

// hasSummary reports whether ClusterFuzzLite has left a crash's log beside the named file.
func hasSummary(sorted []fs.DirEntry, name string) bool {
	_, found := slices.BinarySearchFunc(sorted, name+".summary", func(e fs.DirEntry, name string) int {
		return strings.Compare(e.Name(), name)
	})
	return found
}
