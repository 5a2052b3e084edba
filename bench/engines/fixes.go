package main

import (
	"cmp"
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/imports"
	"golang.org/x/tools/txtar"
)

// fixSuite is made from a list, with a module for each line, since its bugs need several releases of one library.
const fixSuite = "fixes"

//go:embed fixes.txt
var fixList string

// fixedModFile is a subject's go.mod with the release that has the fix.
const fixedModFile = "fixed.mod"

const fixModule = `-- go.mod --
module example.com/fixes

go 1.26
-- NAME/run_test.go --
package run

import (
	"os"
	"testing"
)

func FuzzRun(f *testing.F) {
	f.Add([]byte("a"))
	if archive, err := os.ReadFile("seed.tgz"); err == nil {
		f.Add(archive)
	}
	f.Fuzz(func(_ *testing.T, data []byte) { Run(data) })
}
`

// writeFixes writes and returns the subjects of fixSuite: all, or only those named.
func writeFixes(only []string, work string) ([]*subject, error) {
	var subjects []*subject
	for line := range strings.Lines(fixList) {
		f := strings.SplitN(strings.TrimSpace(line), " ", 5)
		if f[0] == "#" || only != nil && !slices.Contains(only, f[1]) {
			continue
		}
		s := &subject{suite: fixSuite, kind: f[0], name: f[1], folder: f[1], target: "FuzzRun", module: filepath.Join(work, fixSuite, f[1])}
		if err := s.write(f[2], f[3], f[4]); err != nil {
			return nil, fmt.Errorf("%s: %w", s.name, err)
		}
		subjects = append(subjects, s)
	}
	return subjects, nil
}

// write makes the subject's module, in which code calls the package lib at a release.
func (s *subject) write(release, fixed, code string) error {
	lib, _, _ := strings.Cut(release, "@")
	steps := [][]string{{"go", "get", release}}
	if s.kind == escapeKind {
		code = `dir, _ := os.MkdirTemp("", ""); defer os.RemoveAll(dir); ` + code
		steps = append(steps, []string{"tar", "-czf", s.folder + "/seed.tgz", "go.mod"})
	}
	if s.hasFix = fixed != "-"; s.hasFix {
		steps = append(steps, []string{"cp", "go.mod", fixedModFile}, []string{"go", "get", "-modfile=" + fixedModFile, lib + "@" + fixed, "./..."})
	}
	source, err := imports.Process("run.go", fmt.Appendf(nil, "package run\nimport lib %q\nfunc Run(b []byte) { %s }", lib, code), nil)
	if err != nil {
		return err
	}
	files, _ := txtar.FS(txtar.Parse([]byte(strings.ReplaceAll(fixModule, "NAME", s.folder))))
	if err := cmp.Or(os.CopyFS(s.module, files), os.WriteFile(filepath.Join(s.dir(), "run.go"), source, 0o666)); err != nil {
		return err
	}
	for _, step := range steps {
		if _, err := command(s.module, step[0], step[1:]...); err != nil {
			return err
		}
	}
	return nil
}
