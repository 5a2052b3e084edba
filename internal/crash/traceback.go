package crash

import (
	"bytes"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/maruel/panicparse/v2/stack"

	"github.com/gnaw-fuzz/gnaw/internal/target"
)

// A goroutine is one stack of a traceback or of a race report, innermost call first.
type goroutine struct {
	calls []call
	busy  bool
}

type call struct {
	pkg, name, file string
	line            int
}

// busyState matches the states of a goroutine that waits for nothing but a processor or the runtime.
var busyState = regexp.MustCompile(`^(running|runnable|copystack|GC assist)`)

// parseTraceback returns all goroutines in the text, and passes over whatever else it holds.
func parseTraceback(text string) []goroutine {
	var goroutines []goroutine
	for in := io.Reader(strings.NewReader(text + "\n")); ; {
		// An error comes with what was read before it.
		snapshot, rest, _ := stack.ScanSnapshot(in, io.Discard, &stack.Opts{})
		if snapshot == nil {
			return goroutines
		}
		for _, from := range snapshot.Goroutines {
			g := goroutine{busy: busyState.MatchString(from.State)}
			for _, c := range from.Stack.Calls {
				g.calls = append(g.calls, call{c.Func.ImportPath, c.Func.Name, c.RemoteSrcPath, c.Line})
			}
			goroutines = append(goroutines, g)
		}
		in = io.MultiReader(bytes.NewReader(rest), in)
	}
}

// sincePanic drops the deferred functions that ran for the first panic, some of which may have panicked again.
func (g goroutine) sincePanic() goroutine {
	for i, c := range slices.Backward(g.calls) {
		if c.name == "panic" && c.pkg == "" {
			return goroutine{calls: g.calls[i+1:]}
		}
	}
	return g
}

// runsInput reports whether package testing started the goroutine for an input or for one of its subtests.
func (g goroutine) runsInput() bool {
	return slices.ContainsFunc(g.calls, func(c call) bool { return c.pkg == "testing" && c.name == "tRunner" })
}

// isForeign reports whether none of the goroutine's code is on this machine, so that it is only text that the target
// printed.
func (n *Namer) isForeign(g goroutine) bool {
	return !slices.ContainsFunc(g.calls, func(c call) bool { return n.isStandard(c.file) || n.sources.exists(c.file) })
}

// userSites returns the frames of a test that are neither Go's nor gnaw's.
func (n *Namer) userSites(t target.Target, g goroutine) []site {
	var sites []site
	for _, c := range g.calls {
		isLibrary := target.IsLibrary(c.pkg) && c.pkg != t.Package
		if n.isStandard(c.file) || isLibrary || !strings.Contains(c.file, "/") || strings.HasPrefix(c.name, "gnawWrap") {
			continue
		}
		s, found := n.sources.site(c.file, c.line)
		// The compiler can place an empty loop on a file's first line, which is in no function.
		if !found || c.line == 1 {
			s.Func = c.pkg[strings.LastIndexByte(c.pkg, '/')+1:] + "." + c.name
		}
		sites = append(sites, s)
	}
	return sites
}

// firstUserSites returns the user's frames of the first goroutine that has any.
func (n *Namer) firstUserSites(t target.Target, goroutines []goroutine) []site {
	for _, g := range goroutines {
		if sites := n.userSites(t, g); len(sites) > 0 {
			return sites
		}
	}
	return nil
}

func (n *Namer) isStandard(file string) bool { return strings.HasPrefix(file, n.goroot) }
