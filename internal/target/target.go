// Package target finds the fuzz targets in packages.
package target

import (
	"cmp"
	"path/filepath"
	"regexp"
	"strings"
	"time"
)

// A Key names a target wherever its module is checked out.
type Key struct {
	Package string `json:"package"` // the import path, without _test
	Name    string `json:"name"`
}

func (k Key) String() string {
	if k.Name == "" {
		return k.Package
	}
	return k.Package + "." + k.Name
}

// Matches reports whether a --target expression selects the key. It is matched against the name alone, unless it has a
// slash or an escaped dot and so spells out part of an import path.
func (k Key) Matches(filter *regexp.Regexp) bool {
	if text := filter.String(); strings.Contains(text, "/") || strings.Contains(text, `\.`) {
		return filter.MatchString(k.String())
	}
	return filter.MatchString(k.Name)
}

// Compare orders keys by package, then by name.
func (k Key) Compare(other Key) int {
	return cmp.Or(cmp.Compare(k.Package, other.Package), cmp.Compare(k.Name, other.Name))
}

// A Target is one func FuzzXxx(*testing.F).
type Target struct {
	Key
	Dir       string // of its package
	ModuleDir string // of its package's module
	File      string // absolute
	Line      int
	Limits    Limits   // from its //gnaw: comments; zero where it has none
	Detect    Switches // from those too
	// GoFuzz marks a func Fuzz([]byte) int of go-fuzz's, which stands in as a target of one []byte.
	GoFuzz bool
	// Generated marks a target that gnaw wrote, so one whose calls no person chose. It runs under the guard.
	Generated bool
	// Draft is set if such a target is not in the user's tree. File and Line are then those of the function it fuzzes.
	Draft *Draft
}

// SeedDir returns the directory of the target's seed corpus.
func (t Target) SeedDir() string { return filepath.Join(t.Dir, "testdata", "fuzz", t.Name) }

// Limits bound one input's run.
type Limits struct {
	Timeout time.Duration `json:"timeout"`
	Memory  int64         `json:"memory"`  // bytes
	MaxLen  int           `json:"max_len"` // bytes, over all of an input's arguments
}

// DefaultLimits hold where neither a flag nor a comment says otherwise.
var DefaultLimits = Limits{Timeout: 10 * time.Second, Memory: 2 << 30, MaxLen: 1 << 20}

// or fills in the limits that l leaves zero.
func (l Limits) or(other Limits) Limits {
	return Limits{
		Timeout: cmp.Or(l.Timeout, other.Timeout),
		Memory:  cmp.Or(l.Memory, other.Memory),
		MaxLen:  cmp.Or(l.MaxLen, other.MaxLen),
	}
}

// SetupTime is how long a process may take to get to its first input.
func (l Limits) SetupTime() time.Duration { return max(time.Minute, l.Timeout) }

// IsLibrary reports whether an import path belongs to gnaw's library for properties.
// Such a package runs inside a target, but is not what the target tests.
func IsLibrary(importPath string) bool {
	rest, ours := strings.CutPrefix(importPath, "github.com/gnaw-fuzz/gnaw/")
	return ours && (strings.HasPrefix(rest+"/", "fuzz/") || strings.HasPrefix(rest, "internal/property/"))
}
