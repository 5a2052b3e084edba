package target

import (
	"github.com/gnaw-fuzz/gnaw/internal/toolchain"
)

// Conditions are how a target is built and its inputs are run. A limit that the user did not set is zero.
type Conditions struct {
	Limits Limits            `json:"limits"`
	Build  toolchain.Options `json:"build"`
	Args   Args              `json:"args,omitempty"`
	// Detect says what a run looks for, which is no condition of what it finds.
	Detect Switches `json:"-"`
}

// Or fills in from other what c leaves unset.
func (c Conditions) Or(other Conditions) Conditions {
	c.Limits, c.Build = c.Limits.or(other.Limits), c.Build.Or(other.Build)
	if len(c.Args) == 0 {
		c.Args = other.Args
	}
	return c
}

// For settles the limits and switches for a target: its own comments come first, then the user's flags, then the defaults.
func (c Conditions) For(t Target) Conditions {
	c.Limits, c.Detect = t.Limits.or(c.Limits).or(DefaultLimits), t.Detect.or(c.Detect)
	return c
}
