// Package corpora looks after stored corpora: it counts, prunes, merges and exports them.
package corpora

import (
	"github.com/gnaw-fuzz/gnaw/internal/store"
	"github.com/gnaw-fuzz/gnaw/internal/target"
)

// Contents are the files that a target starts from.
type Contents struct {
	target.Key
	store.Inputs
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
