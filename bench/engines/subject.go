package main

import (
	"bytes"
	"cmp"
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gnaw-fuzz/gnaw/corpus"
)

// On this module and the next, the time to the first failure is measured, rather than coverage.
const bugSuite = "oldbugs"

// The targets of hurdleSuites take all kinds of arguments, and have no Run for the fuzzers of raw bytes.
var hurdleSuites = []string{"hurdles", "layers"}

func isHurdle(suite string) bool { return slices.Contains(hurdleSuites, suite) }

func isTimed(suite string) bool { return suite == bugSuite || suite == fixSuite || isHurdle(suite) }

// These kinds of bug are treated apart: a panic is all that every fuzzer sees, and an escape writes files.
const panicKind, escapeKind = "panic", "escape"

// coveragePoints is at how many evenly spaced moments of a trial its coverage is measured.
const coveragePoints = 4

//go:embed replay_test.go.txt
var replayer []byte

// A subject is a package with a func Run([]byte) and a FuzzRun around it, or else a hurdle, in a copy of its module.
type subject struct {
	suite, name string
	kind        string // of its known bug, if it has one
	hasFix      bool
	folder      string // in the module
	target      string
	module      string // the copy's directory
	replayer    string
}

func (s *subject) dir() string        { return filepath.Join(s.module, s.folder) }
func (s *subject) importPath() string { return path.Join("example.com", s.suite, s.folder) }
func (s *subject) pattern() string    { return "^" + s.target + "$" }

func copySubjects(suites, only []string, work string) ([]*subject, error) {
	var subjects []*subject
	for _, suite := range suites {
		if suite == fixSuite {
			fixes, err := writeFixes(only, work)
			if err != nil {
				return nil, err
			}
			subjects = append(subjects, fixes...)
			continue
		}
		module, kind := filepath.Join(work, suite), ""
		if suite == bugSuite {
			kind = panicKind
		}
		if err := os.CopyFS(module, os.DirFS(filepath.Join("..", suite))); err != nil {
			return nil, err
		}
		files, _ := filepath.Glob(filepath.Join(module, "*", "run.go"))
		for _, file := range files {
			name := filepath.Base(filepath.Dir(file))
			subjects = append(subjects, &subject{suite: suite, kind: kind, name: name, folder: name, target: "FuzzRun", module: module})
		}
		if isHurdle(suite) {
			list, err := command(module, "go", "test", "-list=^Fuzz")
			if err != nil {
				return nil, err
			}
			for word := range strings.FieldsSeq(list) {
				if name, ok := strings.CutPrefix(word, "Fuzz"); ok {
					subjects = append(subjects, &subject{suite: suite, name: name, target: word, module: module})
				}
			}
		}
	}
	return slices.DeleteFunc(subjects, func(s *subject) bool { return only != nil && !slices.Contains(only, s.name) }), nil
}

// addPackage writes a package of one file into the subject's module, and returns its directory.
// SUBJECT in the source stands for the subject's import path.
func (s *subject) addPackage(file string, source []byte) (string, error) {
	dir := filepath.Join(s.module, s.name+"_"+strings.TrimSuffix(file, ".go"))
	source = bytes.ReplaceAll(source, []byte("SUBJECT"), []byte(s.importPath()))
	return dir, cmp.Or(os.MkdirAll(dir, 0o777), os.WriteFile(filepath.Join(dir, file), source, 0o666))
}

// buildReplayer builds a test that runs raw inputs, and counts the statements of the packages that Run imports from
// outside the standard library, with those below them.
func (s *subject) buildReplayer() error {
	if s.replayer != "" || isTimed(s.suite) {
		return nil
	}
	// Standard error names the modules that are being downloaded, which must not pass for imports.
	list := exec.Command("go", "list", "-f", `{{join .Imports " "}}`)
	list.Dir, list.Stderr = s.dir(), os.Stderr
	imports, err := list.Output()
	if err != nil {
		return fmt.Errorf("listing the imports of %s: %w", s.name, err)
	}
	var patterns []string
	for imported := range strings.FieldsSeq(string(imports)) {
		if strings.Contains(imported, ".") {
			patterns = append(patterns, imported+"/...")
		}
	}
	dir, err := s.addPackage("replay_test.go", replayer)
	if err != nil {
		return err
	}
	s.replayer = filepath.Join(dir, "replay")
	_, err = command(dir, "go", "test", "-c", "-o", s.replayer, "-coverpkg="+strings.Join(patterns, ","))
	return err
}

var percentage = regexp.MustCompile(`coverage: ([\d.]+)% of statements`)

// coverage returns the percentage of statements that a trial's corpus reached at each point, by its files' times.
func (s *subject) coverage(in session, o outcome) ([]float64, error) {
	files, err := os.ReadDir(o.corpus)
	if err != nil && !os.IsNotExist(err) {
		return nil, err
	}
	raw := filepath.Join(in.dir, "raw")
	if err := cmp.Or(os.Mkdir(raw, 0o777), os.WriteFile(filepath.Join(raw, "seed"), []byte(seed), 0o666)); err != nil {
		return nil, err
	}
	var points []float64
	for i := 1; i <= coveragePoints; i++ {
		for _, f := range files {
			info, err := f.Info()
			if err != nil {
				return nil, err
			}
			if !f.IsDir() && (i == coveragePoints || info.ModTime().Sub(o.began) <= in.length*time.Duration(i)/coveragePoints) {
				if err := copyRaw(filepath.Join(o.corpus, f.Name()), filepath.Join(raw, f.Name())); err != nil {
					return nil, err
				}
			}
		}
		out, err := command(raw, "taskset", "-c", in.core, s.replayer)
		m := percentage.FindStringSubmatch(out)
		if m == nil {
			return nil, fmt.Errorf("replaying the corpus of %s: %w\n%s", s.name, err, out)
		}
		percent, _ := strconv.ParseFloat(m[1], 64)
		points = append(points, percent)
	}
	return points, nil
}

// copyRaw copies a corpus file, as raw bytes if it is in Go's format.
func copyRaw(from, to string) error {
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	if e, err := corpus.Parse(data); err == nil {
		data = e.Raw()
	}
	return os.WriteFile(to, data, 0o666)
}

// command runs a program and returns all that it printed.
func command(dir, name string, args ...string) (string, error) {
	cmd := exec.Command(name, args...)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	return string(out), failure(cmd, err, string(out))
}

// failure adds the command and the end of its output to err, if that is not nil.
func failure(cmd *exec.Cmd, err error, out string) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w\n%s", cmd, err, out[max(0, len(out)-2000):])
}
