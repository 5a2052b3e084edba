package campaign

import (
	"sync"
	"time"

	"github.com/gnaw-fuzz/gnaw/internal/engine"
	"github.com/gnaw-fuzz/gnaw/internal/store"
	"github.com/gnaw-fuzz/gnaw/internal/target"
)

// saveInterval is how much progress a kill can cost. Most entries have been trimmed by then, and are written only once.
const saveInterval = 5 * time.Second

// A saver keeps a target's stored corpus up to date with its fuzzer's.
type saver struct {
	store *store.Store
	key   target.Key

	mu    sync.Mutex
	last  time.Time
	saves int
	saved map[string]bool // by name; true if this run added it
}

func (s *saver) saveIfDue(f engine.Fuzzer) error {
	s.mu.Lock()
	// The first saves come sooner, when there is the most to lose.
	due := time.Since(s.last) >= min(saveInterval, time.Duration(s.saves)*time.Second)
	s.mu.Unlock()
	if !due {
		return nil
	}
	return s.save(f)
}

// save adds the new entries, and then removes those of this run that smaller ones have replaced.
// What earlier runs or the user put there stays.
func (s *saver) save(f engine.Fuzzer) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.last, s.saves = time.Now(), s.saves+1
	live := map[string]bool{}
	for _, e := range f.Corpus() {
		name := e.Name()
		added, known := s.saved[name]
		if !known {
			var err error
			if added, err = s.store.AddEntry(s.key, e); err != nil {
				return err
			}
		}
		live[name] = live[name] || added
	}
	for name, added := range s.saved {
		if added && !live[name] {
			if err := s.store.RemoveEntry(s.key, name); err != nil {
				return err
			}
		}
	}
	s.saved = live
	return nil
}
