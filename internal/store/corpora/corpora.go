// Package corpora looks after stored corpora: it counts, prunes, merges and exports them.
package corpora

import (
	"github.com/gnaw-fuzz/gnaw/corpus"
	"github.com/gnaw-fuzz/gnaw/internal/store"
	"github.com/gnaw-fuzz/gnaw/internal/target"
)

// Contents are the files that a target starts from.
type Contents struct {
	target.Key
	Seeds  []corpus.File // in testdata/fuzz
	Stored []corpus.File
}

// Read reads a target's files, and warns about each that is no entry.
func Read(s *store.Store, t target.Target, warn func(string)) (c Contents, err error) {
	c.Key = t.Key
	if c.Seeds, err = store.Entries(t.SeedDir(), warn); err != nil {
		return c, err
	}
	c.Stored, err = store.Entries(s.CorpusDir(t.Key), warn)
	return c, s.Unusable(err)
}

// Stats measure a target's files. Sizes are those of the stored entries' raw encodings.
type Stats struct {
	target.Key
	Seeds   int `json:"seeds"`
	Entries int `json:"entries"`
	Bytes   int `json:"bytes"`
	Longest int `json:"longest"`
}

// Stats measures the contents.
func (c Contents) Stats() Stats {
	s := Stats{Key: c.Key, Seeds: len(c.Seeds), Entries: len(c.Stored)}
	for _, f := range c.Stored {
		size := len(f.Entry.Raw())
		s.Bytes, s.Longest = s.Bytes+size, max(s.Longest, size)
	}
	return s
}

// A Change is what became of one target's stored corpus, or of its export.
type Change struct {
	target.Key
	Before int    `json:"before"` // entries
	After  int    `json:"after"`
	Dir    string `json:"dir,omitempty"` // that was exported to
	Note   string `json:"note,omitempty"`
	Error  string `json:"error"`
}
