package detect

import (
	"slices"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/testrun"
	"github.com/gnaw-fuzz/gnaw/internal/worker/goroot"
)

// userSites returns the frames of a goroutine that are neither Go's nor gnaw's.
func (e *evidence) userSites(g testrun.Goroutine) []site {
	var sites []site
	for _, c := range g.Calls {
		isLibrary := target.IsLibrary(c.Package) && c.Package != e.Target.Package
		if e.isStandard(c.File) || isLibrary || !strings.Contains(c.File, "/") || strings.HasPrefix(c.Func, "gnawWrap") {
			continue
		}
		s, found := e.sources.site(c.File, c.Line)
		// The compiler can place an empty loop on a file's first line, which is in no function.
		if !found || c.Line == 1 {
			s.Func = c.Package[strings.LastIndexByte(c.Package, '/')+1:] + "." + c.Func
		}
		sites = append(sites, s)
	}
	return sites
}

// firstUserSites returns the user's frames of the first goroutine that has any.
func (e *evidence) firstUserSites(goroutines []testrun.Goroutine) []site {
	for _, g := range goroutines {
		if sites := e.userSites(g); len(sites) > 0 {
			return sites
		}
	}
	return nil
}

func (d *Diagnoser) isStandard(file string) bool { return goroot.Holds(d.goroot, file) }

// blame makes the innermost site the bug's place, passing over helpers that fail on their callers' behalf.
func (d *diagnosis) blame(sites []site) {
	for len(sites) > 1 && sites[0].isHelper && !sites[1].InTest() {
		sites = sites[1:]
	}
	if d.sites = sites; len(sites) > 0 {
		d.place = sites[0].place()
	}
}

// printedBy notes the lines that chose the message, from the innermost site to the blamed one, if the innermost fails
// on purpose.
func (d *diagnosis) printedBy(sites []site) {
	if len(sites) > 0 && sites[0].fails {
		d.printers = sites[:len(sites)-len(d.sites)+1]
	}
}

// blameFunc makes the whole function at sites[i] the bug's place, for a failure that strikes at any of its lines.
func (d *diagnosis) blameFunc(sites []site, i int) {
	if d.sites = sites[max(i, 0):]; len(d.sites) > 0 {
		d.place = d.sites[0].Func
	}
}

// recursion returns the index of the recurring function that is first by name, or -1.
// Which function of a cycle is innermost is chance, but the set of them is not.
func recursion(sites []site) int {
	first := -1
	for i, s := range sites {
		recurs := slices.ContainsFunc(sites[i+1:], func(outer site) bool { return outer.Frame == s.Frame })
		if recurs && (first < 0 || s.Func < sites[first].Func) {
			first = i
		}
	}
	return first
}

// outermostLoop returns the index of the site to blame for work that does not end. The inner frames of such a stack change
// from moment to moment, but it takes a loop or a recursion, and the outermost of those stays.
func outermostLoop(sites []site) int {
	entry := 0
	for i, s := range slices.Backward(sites) {
		if s.InTest() && i > 0 {
			continue
		}
		if s.inLoop {
			return i
		}
		entry = max(entry, i)
	}
	// Which functions of a parser recur depends on the input, so without a loop only the way in is stable.
	return entry
}
