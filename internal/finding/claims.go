package finding

import (
	"sync"

	"github.com/gnaw-fuzz/gnaw/internal/target"
)

// Claims say which generated target has the finding for each bug. Many of them reach the same code, and no person
// chose them, so a bug is a finding of the first alone. Of comparisons, it is that of the nearest to the change.
// The zero value has none, and it is safe for concurrent use.
type Claims struct {
	mu     sync.Mutex
	owners map[string][]target.Target // by ID; the last holds the claim, and took it from the others
}

// claim reports whether the finding's bug is the target's: it was so, or no target with a better right had it.
func (c *Claims) claim(f *Finding, t target.Target) bool {
	if c == nil || !f.Auto {
		return true
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.owners == nil {
		c.owners = map[string][]target.Target{}
	}
	owners := c.owners[f.newID()]
	if n := len(owners); n > 0 && !isNearer(t, owners[n-1]) {
		return owners[n-1].Key == t.Key
	}
	c.owners[f.newID()] = append(owners, t)
	return true
}

func isNearer(t, other target.Target) bool {
	return t.Compares() && other.Compares() && t.Draft.Comparison.Distance < other.Draft.Comparison.Distance
}

// release gives up a claim that led to no finding.
func (c *Claims) release(id string, owner target.Key) {
	if c == nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if owners := c.owners[id]; len(owners) > 0 && owners[len(owners)-1].Key == owner {
		c.owners[id] = owners[:len(owners)-1]
	}
}
