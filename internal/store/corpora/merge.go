package corpora

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/gnaw-fuzz/gnaw/internal/campaign/history"
	"github.com/gnaw-fuzz/gnaw/internal/finding"
	"github.com/gnaw-fuzz/gnaw/internal/store"
)

// Merged counts what a merge added or brought up to date.
type Merged struct {
	Entries  int `json:"entries"`
	Findings int `json:"findings"`
}

// OpenOther opens a store that must exist.
func OpenOther(dir string) (*store.Store, error) {
	if !store.Exists(dir) {
		return nil, fmt.Errorf("%s is no gnaw store: give a copy of a %s directory, or use `gnaw import`", dir, store.DefaultName)
	}
	return store.Open(dir)
}

// Merge adds the corpora, findings and histories of other stores to one whose lock the caller holds. It runs nothing.
// The result is the same in any order, and merging a store twice changes nothing.
func Merge(into *store.Store, others []*store.Store, warn func(string)) (m Merged, err error) {
	for _, from := range others {
		added, err := mergeCorpora(into, from, warn)
		if m.Entries += added; err != nil {
			return m, err
		}
		if err := history.Merge(into, from, warn); err != nil {
			return m, err
		}
	}
	m.Findings, err = mergeFindings(into, others, warn)
	return m, err
}

func mergeCorpora(into, from *store.Store, warn func(string)) (added int, err error) {
	keys, err := from.Keys()
	if err != nil {
		return 0, err
	}
	for _, key := range keys {
		files, err := store.Entries(from.CorpusDir(key), warn)
		if err != nil {
			return added, err
		}
		for _, f := range files {
			if isNew, err := into.AddEntry(key, f.Entry); err != nil {
				return added, err
			} else if isNew {
				added++
			}
		}
	}
	return added, nil
}

func mergeFindings(into *store.Store, others []*store.Store, warn func(string)) (changed int, err error) {
	latest, foreign := map[string]finding.Finding{}, map[string]bool{}
	for _, s := range slices.Concat([]*store.Store{into}, others) {
		findings, err := finding.Load(s, warn)
		if err != nil {
			return 0, err
		}
		for _, f := range findings {
			if known, ok := latest[f.ID]; !ok || compareAge(f, known) > 0 {
				latest[f.ID], foreign[f.ID] = f, s != into
			}
		}
	}
	for id, f := range latest {
		if foreign[id] {
			if err := finding.Save(into, f); err != nil {
				return changed, err
			}
			changed++
		}
	}
	return changed, nil
}

// compareAge orders the copies of one finding, the one whose input ran last at the end. Every shard starts from last
// night's store, and only the one that has the target learns that a bug is fixed. No two different copies are equal.
func compareAge(a, b finding.Finding) int {
	ran := func(f finding.Finding) time.Time { return cmp.Or(f.Checked, f.Found) }
	text := func(f finding.Finding) []byte {
		data, _ := json.Marshal(f) // It was read from JSON.
		return data
	}
	return cmp.Or(ran(a).Compare(ran(b)), cmp.Compare(a.Count, b.Count), bytes.Compare(text(a), text(b)))
}
