package mutation

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/mutation/treecopy"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain"
)

// traceWithFiles traces tests with no mutant on, and brings into the copy the files outside the repository that they ask for.
// It runs them until the copy lacks nothing.
func (s *suite) traceWithFiles(ctx context.Context, w *worker, v *variant, tests []*test) (trace, error) {
	logFile := filepath.Join(w.copy.Dir, "testlog")
	l := launch{variant: v, tests: tests, limits: goTestLimits, flags: []string{"-test.testlogfile=" + logFile}}
	for {
		t, err := s.trace(ctx, w, l)
		if err != nil {
			return trace{}, err
		}
		if err := w.copy.RestoreAll(); err != nil {
			return trace{}, err
		}
		w.copy.Missed() // What these tests change is known from now on, and no other has seen it.

		log, _ := os.ReadFile(logFile) // The tests may not have begun.
		_ = os.Remove(logFile)
		dir, known := w.copy.Path(s.pkg.Dir), len(s.requests)
		for _, r := range append(loggedPaths(string(log), dir), mentionedPaths(t.output, dir)...) {
			var copied bool
			if r.Path, copied = w.copy.Original(r.Path); copied && w.copy.Supply(r) {
				s.requests = append(s.requests, r)
			}
		}
		if len(s.requests) == known {
			return t, nil
		}
	}
}

// loggedPaths reads the log from which `go test` learns which files a cached result depends on.
func loggedPaths(log, dir string) (requests []treecopy.Request) {
	for line := range strings.Lines(log) {
		switch op, path, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " "); op {
		case "chdir":
			dir = path
		case "open", "stat":
			requests = append(requests, treecopy.Request{Path: toolchain.Abs(dir, path), Read: op == "open"})
		}
	}
	return requests
}

var pathWord = regexp.MustCompile("[^\\s\"'`:]*[/\\\\][^\\s\"'`:]*")

// mentionedPaths returns the paths in the output of a failure. The log lacks those of a child process, of TestMain and
// of a test that panics.
func mentionedPaths(output, dir string) (requests []treecopy.Request) {
	for _, path := range pathWord.FindAllString(output, -1) {
		requests = append(requests, treecopy.Request{Path: toolchain.Abs(dir, path), Read: true})
	}
	return requests
}
