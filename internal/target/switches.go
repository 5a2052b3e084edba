package target

import (
	"maps"
	"strings"
)

// Switches turn the search for some kinds of finding on or off, by name. Package detect knows which there are.
type Switches map[string]bool

// Set switches the kinds in a comma-separated list.
func (s *Switches) Set(kinds string, on bool) {
	if *s == nil {
		*s = Switches{}
	}
	for kind := range strings.SplitSeq(kinds, ",") {
		(*s)[strings.TrimSpace(kind)] = on
	}
}

// or adds the switches of other that s does not have.
func (s Switches) or(other Switches) Switches {
	if len(other) == 0 {
		return s
	}
	both := maps.Clone(other)
	maps.Copy(both, s)
	return both
}
