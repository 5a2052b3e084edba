package build

import (
	"maps"
	"slices"
)

// A Variant is the user's code with some files replaced, as a mutant is. The zero Variant is the code as it is.
type Variant struct {
	Name    string // differs between variants whose builds differ
	Overlay Overlay
	Env     []string // for the binaries

	Language       map[string]string // the Go version to compile a package as, where not its module's
	Uninstrumented string            // a package of the overlay whose coverage would be noise
}

// Varied returns a builder whose binaries, of every kind, hold v.
func (b *Builder) Varied(v Variant) *Builder {
	varied := *b
	varied.variant = v
	return &varied
}

func (v Variant) apply(r Recipe) Recipe {
	if v.Name == "" {
		return r
	}
	var flags []string
	instrumented := slices.Contains(r.Flags, Instrument()[0])
	if instrumented && v.Uninstrumented != "" {
		flags = append(flags, "-gcflags="+v.Uninstrumented+"=")
	}
	for pkg, version := range v.Language {
		// Only the last -gcflags that matches a package counts.
		flag := "-gcflags=" + pkg + "=-lang=" + version
		if instrumented && pkg != v.Uninstrumented {
			flag += " -d=libfuzzer"
		}
		flags = append(flags, flag)
	}
	varied := r
	varied.Flags = slices.Concat(r.Flags, flags)
	varied.Overlay = func() (own Overlay, err error) {
		if r.Overlay != nil {
			own, err = r.Overlay()
		}
		merged := Overlay{}
		maps.Copy(merged, own)
		maps.Copy(merged, v.Overlay)
		return merged, err
	}
	return varied
}
