package finding

import (
	"sync"

	"github.com/gnaw-fuzz/gnaw/internal/target"
)

// Claims say which generated target has the finding for each bug. Many of them reach the same code, and no person
// chose them, so a bug is a finding of the first alone. The zero value has none, and it is safe for concurrent use.
type Claims struct{ owners sync.Map }

// claim reports whether the finding's bug is its target's: it was so, or no target had it.
func (c *Claims) claim(f *Finding) bool {
	if c == nil || !f.Auto {
		return true
	}
	owner, _ := c.owners.LoadOrStore(f.newID(), f.Key())
	return owner == f.Key()
}

// release gives up a claim that led to no finding.
func (c *Claims) release(id string, owner target.Key) {
	if c != nil {
		c.owners.CompareAndDelete(id, owner)
	}
}
