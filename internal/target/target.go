// Package target finds the fuzz targets in packages.
package target

import (
	"cmp"
	"path/filepath"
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
	Limits    Limits // from its //gnaw: comments; zero where it has none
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

// Or fills in the limits that l leaves zero.
func (l Limits) Or(other Limits) Limits {
	return Limits{
		Timeout: cmp.Or(l.Timeout, other.Timeout),
		Memory:  cmp.Or(l.Memory, other.Memory),
		MaxLen:  cmp.Or(l.MaxLen, other.MaxLen),
	}
}
