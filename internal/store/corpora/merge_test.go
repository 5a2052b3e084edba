package corpora

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/gnaw-fuzz/gnaw/corpus"
	"github.com/gnaw-fuzz/gnaw/internal/finding"
	"github.com/gnaw-fuzz/gnaw/internal/store"
	"github.com/gnaw-fuzz/gnaw/internal/target"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// randomStore draws from so few values that stores often share a name, a time or a count.
func randomStore(t *testing.T, r *rand.Rand) *store.Store {
	s := &store.Store{Dir: t.TempDir()}
	for range 3 {
		key, input := target.Key{Package: "example.com/m", Name: fmt.Sprint("Fuzz", r.IntN(2))}, corpus.Entry{corpus.ValueOf(r.IntN(4))}
		_, err := s.AddEntry(key, input)
		check(t, err)
		check(t, finding.Save(s, finding.Finding{
			ID: fmt.Sprintf("%012d", r.IntN(3)), Input: input, Count: r.IntN(2), Checked: time.Unix(r.Int64N(2), 0).UTC(),
		}))
	}
	return s
}

func filesOf(t *testing.T, s *store.Store) map[string]string {
	files := map[string]string{}
	check(t, fs.WalkDir(os.DirFS(s.Dir), ".", func(name string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() {
			return err
		}
		data, err := os.ReadFile(s.Path(name))
		files[name] = string(data)
		return err
	}))
	return files
}

func TestMergeInAnyOrder(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	warn := func(text string) { t.Error(text) }
	for range 5 {
		shards := []*store.Store{randomStore(t, r), randomStore(t, r), randomStore(t, r)}
		atOnce, oneByOne := &store.Store{Dir: t.TempDir()}, &store.Store{Dir: t.TempDir()}
		_, err := Merge(atOnce, shards, warn)
		check(t, err)
		want := filesOf(t, atOnce)

		for _, s := range slices.Backward(shards) {
			_, err := Merge(oneByOne, []*store.Store{s}, warn)
			check(t, err)
			for name := range filesOf(t, s) {
				if want[name] == "" {
					t.Errorf("the merge lost %s", name)
				}
			}
		}
		if diff := cmp.Diff(want, filesOf(t, oneByOne)); diff != "" {
			t.Errorf("the order matters (-forwards +backwards):\n%s", diff)
		}
		if again, err := Merge(atOnce, shards, warn); err != nil || again != (Merged{}) {
			t.Errorf("merging again brought %+v, %v", again, err)
		}
	}
}
