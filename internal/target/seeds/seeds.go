// Package seeds gives a generated target its first inputs: what the package's own tests pass to the same functions, and
// its testdata.
package seeds

import (
	"cmp"
	"context"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gnaw-fuzz/gnaw/corpus"
	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/workspace"
)

const (
	// maxSize is that of the longest seed. Mutating a longer one is slow, and seldom needed.
	maxSize = 16 << 10
	// maxOwn and maxShared bound a target's seeds, which all run before anything is mutated.
	maxOwn    = 1000
	maxShared = 200
	// minSecret is the length from which the value of an environment variable does not occur in a text by chance.
	minSecret = 8
)

// A source is what one package offers.
type source struct {
	recorded recording
	files    []string
}

type sourceKey struct{ pkg string }

// Files returns all the seeds of a draft that has no stored corpus yet, as files with no path. Any other target has none.
func Files(ctx context.Context, ws *workspace.Workspace, t target.Target, stored []corpus.File, warn func(string)) (files []corpus.File) {
	if t.Draft != nil && !slices.ContainsFunc(stored, func(f corpus.File) bool { return t.Draft.Takes(f.Entry) }) {
		own, shared := Of(ctx, ws, t, warn)
		for _, e := range slices.Concat(own, shared) {
			files = append(files, corpus.File{Entry: e})
		}
	}
	return files
}

// Of returns a draft's seeds: first its own, which tests pass to its function, and then what is at hand for any target
// of the package. The tests run once for each package. If they cannot, it says so and goes on without them.
func Of(ctx context.Context, ws *workspace.Workspace, t target.Target, warn func(string)) (own, shared []corpus.Entry) {
	src, _ := workspace.Once(ws, sourceKey{t.Package}, func() (s source, err error) {
		if t.Draft.HasTests {
			if s.recorded, err = record(ctx, ws, t); err != nil && ctx.Err() == nil {
				warn(t.Package + " gets no seeds from its tests: " + err.Error())
			}
		}
		s.files = testdata(t.Dir)
		return s, nil
	})
	own, shared = src.entries(t.Draft.Params)
	return withoutSecrets(own, os.Environ()), withoutSecrets(shared, os.Environ())
}

func (s source) entries(params []target.Param) (own, shared []corpus.Entry) {
	values := make([][]string, len(params))
	var count int
	for i, p := range params {
		values[i] = slices.Concat(p.Examples, Sample(s.recorded[p.From], maxOwn))
		count = max(count, len(values[i]))
	}
	for n := range count {
		own = append(own, entry(params, values, n))
	}
	// Where tests say nothing about the first text, it is probably of the kind that the package is about.
	first := slices.IndexFunc(params, target.Param.IsText)
	if first < 0 {
		return own, nil
	}
	var pool []string
	if len(values[first]) < maxShared {
		for texts := range maps.Values(s.recorded) {
			pool = append(pool, texts...)
		}
		slices.SortFunc(pool, func(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b)) })
	}
	values[first] = slices.Concat([]string{""}, Sample(slices.Compact(pool), maxShared), s.files)
	for n := range values[first] {
		shared = append(shared, entry(params, values, n))
	}
	return own, shared
}

// entry returns the entry with the nth value of each parameter. A list that is shorter starts again.
func entry(params []target.Param, values [][]string, n int) (e corpus.Entry) {
	for i, p := range params {
		var raw string
		if len(values[i]) > 0 {
			raw = values[i][n%len(values[i])]
		}
		value, _ := corpus.FromRaw([]byte(raw), p.Type) // A draft has only types that Go can fuzz.
		e = append(e, value...)
	}
	return e
}

// Sample returns at most n items, spread evenly over the list.
func Sample[T any](list []T, n int) []T {
	if len(list) <= n {
		return list
	}
	picked := make([]T, n)
	for i := range picked {
		picked[i] = list[i*len(list)/n]
	}
	return picked
}

// testdata returns the contents of a package's small test files. A file of Go's corpus stands for its longest value.
func testdata(dir string) (texts []string) {
	var paths []string
	// What cannot be read is no seed.
	_ = filepath.WalkDir(filepath.Join(dir, "testdata"), func(path string, d fs.DirEntry, err error) error {
		if err == nil && d.Type().IsRegular() && d.Name()[0] != '.' {
			if info, err := d.Info(); err == nil && info.Size() <= maxSize {
				paths = append(paths, path)
			}
		}
		return nil
	})
	for _, path := range Sample(paths, maxShared) {
		data, _ := os.ReadFile(path)
		if e, err := corpus.Parse(data); err == nil {
			longest := slices.MaxFunc(e, func(a, b corpus.Value) int { return cmp.Compare(len(a.String()), len(b.String())) })
			data = corpus.Entry{longest}.Raw()
		}
		texts = append(texts, string(data))
	}
	return texts
}

// withoutSecrets drops the entries that hold the value of an environment variable. A test may pass a real token, and
// seeds end up in reports, in CI's artifacts and in the user's tree.
func withoutSecrets(entries []corpus.Entry, environment []string) []corpus.Entry {
	return slices.DeleteFunc(entries, func(e corpus.Entry) bool {
		raw := string(e.Raw())
		return slices.ContainsFunc(environment, func(variable string) bool {
			_, value, _ := strings.Cut(variable, "=")
			return len(value) >= minSecret && strings.Contains(raw, value)
		})
	})
}
