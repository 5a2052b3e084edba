package mutate

import (
	"context"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gnaw-fuzz/gnaw/internal/mirror"
	"github.com/gnaw-fuzz/gnaw/internal/target"
)

// rooms lends out mirrors of the package's directory for tests to run in. A mutant that gets a path wrong would
// otherwise leave files in the user's tree, or delete some, and fail the tests of every mutant after it.
type rooms struct {
	of     target.Target
	parent string

	mu   sync.Mutex
	free []*mirror.Mirror
}

// untouched is the time of a directory in which nothing has been made or removed since it was mirrored.
var untouched = time.Unix(1e9, 0)

func watched(m *mirror.Mirror) []string { return []string{m.Dir, filepath.Join(m.Dir, "testdata")} }

func (r *rooms) take() (*mirror.Mirror, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if n := len(r.free); n > 0 {
		m := r.free[n-1]
		r.free = r.free[:n-1]
		return m, nil
	}
	m, err := mirror.New(r.parent, r.of)
	if err != nil {
		return nil, err
	}
	// The mirror has directories for a fuzz target's seeds. Those that are empty are not the user's.
	for dir := m.SeedDir; dir != m.Dir && os.Remove(dir) == nil; {
		dir = filepath.Dir(dir)
	}
	for _, dir := range watched(m) {
		_ = os.Chtimes(dir, untouched, untouched) // There may be no testdata.
	}
	return m, nil
}

// give takes a mirror back, for use again only if the tests left it as it was.
func (r *rooms) give(m *mirror.Mirror) {
	for _, dir := range watched(m) {
		own, _ := filepath.Rel(m.Dir, dir)
		_, missing := os.Stat(filepath.Join(r.of.Dir, own))
		if info, err := os.Stat(dir); err != nil && missing == nil || err == nil && !info.ModTime().Equal(untouched) {
			_ = m.Close() // What is left goes with the parent.
			return
		}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.free = append(r.free, m)
}

// moveOut has the tests run in mirrors from now on, if they pass there and reach all that they do at home. Some mind
// that the files are links, and some systems make none.
func (s *suite) moveOut(ctx context.Context, home trace) {
	s.rooms = &rooms{parent: s.scratch, of: target.Target{
		Key: target.Key{Name: "gnaw"}, Dir: s.pkg.Dir, ModuleDir: s.pkg.Module.Dir,
	}}
	away, err := s.trace(ctx, s.tests)
	same := err == nil && away.kind == passed
	for number := range home.reached {
		same = same && away.reached[number]
	}
	if !same {
		s.rooms = nil
		return
	}
	s.whole.time = min(s.whole.time, away.cost.time) // The first run of a binary is often slow.
}
