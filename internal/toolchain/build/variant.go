package build

import (
	"slices"

	"github.com/gnaw-fuzz/gnaw/internal/toolchain"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain/proc"
)

// A Variant is a changed copy of the user's code, as a mutant is. The zero Variant is the user's code itself.
type Variant struct {
	Name string          // differs between variants whose builds differ
	Tool *toolchain.Tool // works in the copy

	// Several variants share one copy, so these put this variant's files in place.
	BeforeBuild func() error
	BeforeRun   func(*proc.Spec) error

	Language       map[string]string // the Go version to compile a package as, where not its module's
	Uninstrumented string            // a package whose coverage would be noise
}

// WithVariant returns a builder whose binaries, of every kind, hold v.
func (b *Builder) WithVariant(v Variant) *Builder {
	varied := *b
	varied.Tool, varied.variant = v.Tool, v
	return &varied
}

// Flags returns what any build of the variant needs.
func (v Variant) Flags() []string { return v.flags(false) }

func (v Variant) flags(instrumented bool) (flags []string) {
	if instrumented && v.Uninstrumented != "" {
		flags = append(flags, "-gcflags="+v.Uninstrumented+"=")
	}
	for pkg, version := range v.Language {
		// Only the last -gcflags that matches a package counts.
		flag := "-gcflags=" + pkg + "=-lang=" + version
		if instrumented && pkg != v.Uninstrumented {
			flag += " " + instrument
		}
		flags = append(flags, flag)
	}
	return flags
}

// apply makes the variant's files ready, and returns the recipe that builds them.
func (v Variant) apply(r Recipe) (Recipe, error) {
	if v.Name == "" {
		return r, nil
	}
	r.Flags = slices.Concat(r.Flags, v.flags(slices.Contains(r.Flags, instrumentFlags()[0])))
	return r, v.BeforeBuild()
}
