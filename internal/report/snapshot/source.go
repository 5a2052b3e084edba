package snapshot

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/cover"
	"github.com/gnaw-fuzz/gnaw/internal/detect"
	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain"
)

// readSources reads the files on the findings' stacks, and moves each frame to where its line is now.
// Reports get published, and findings get imported, so a frame can bring in nothing but the module's own Go files.
func (o *Snapshot) readSources() {
	lines := map[string][]string{}
	for _, f := range o.Findings {
		for i, frame := range f.Frames {
			if _, tried := lines[frame.File]; !tried && filepath.IsLocal(frame.File) && filepath.Ext(frame.File) == ".go" {
				lines[frame.File] = nil
				disk := filepath.Join(o.root, frame.File)
				if text, err := os.ReadFile(disk); err == nil {
					o.Sources = append(o.Sources, cover.File{Path: frame.File, Disk: disk, Source: string(text)})
					lines[frame.File] = strings.Split(string(text), "\n")
				}
			}
			f.Frames[i].Line = follow(frame, lines[frame.File])
		}
	}
}

// follow returns the nearest line that has a frame's text, or the frame's own if none has.
func follow(frame detect.Frame, lines []string) int {
	holds := func(n int) bool { return 1 <= n && n <= len(lines) && strings.TrimSpace(lines[n-1]) == frame.Source }
	start := min(frame.Line, len(lines))
	for distance := 0; distance < len(lines) && frame.Source != ""; distance++ {
		for _, n := range []int{start + distance, start - distance} {
			if holds(n) {
				return n
			}
		}
	}
	return frame.Line
}

// InRepository returns the path of a frame's file from the root of the repository, or false if it is not the user's.
func (o *Snapshot) InRepository(file string) (string, bool) {
	rel, inside := toolchain.Inside(o.repository, toolchain.Abs(o.root, file))
	// Some CI systems keep the module cache inside the checkout.
	foreign := strings.Contains("/"+rel, "/vendor/") || strings.Contains(rel, "@v")
	return rel, inside && !foreign
}

func (o *Snapshot) blame(f Finding, listing target.Listing) cover.Place {
	for _, frame := range f.Frames {
		drafted := f.Auto && frame.InTest() // Its file may not exist.
		if file, own := o.InRepository(frame.File); own && !drafted {
			return cover.Place{File: file, Line: max(frame.Line, 1)}
		}
	}
	t, ok := listing.Lookup(f.Key())
	if !ok {
		t.File, t.Line = "go.mod", 1
	}
	file, _ := o.InRepository(t.File)
	return cover.Place{File: file, Line: t.Line}
}
