package vet

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/packages"

	"github.com/gnaw-fuzz/gnaw/internal/toolchain"
)

// A Result is what [Run] found. It is also the --json document.
type Result struct {
	Files    int                 `json:"files"` // test files that were read
	Reports  []Report            `json:"reports"`
	Problems []toolchain.Problem `json:"problems"`
}

// A Report is one fault in a test.
type Report struct {
	File    string `json:"file"` // from the directory that gnaw ran in
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	Check   string `json:"check"`
	Message string `json:"message"`
}

// Run applies [Analyzer] to the packages that the patterns name; none means ./...
func Run(ctx context.Context, tool *toolchain.Tool, patterns []string) (Result, error) {
	patterns = tool.Patterns(patterns)
	loaded, err := packages.Load(&packages.Config{
		Context: ctx, Dir: tool.Dir, Env: append(os.Environ(), tool.Env...), BuildFlags: tool.TagFlags(),
		Mode: packages.LoadAllSyntax | packages.NeedForTest, Tests: true,
	}, patterns...)
	if err != nil {
		return Result{}, err
	}
	r := Result{Reports: []Report{}, Problems: []toolchain.Problem{}}
	graph, err := checker.Analyze([]*analysis.Analyzer{Analyzer}, r.selectTests(loaded), nil)
	if err != nil {
		return Result{}, err
	}
	for _, action := range graph.Roots {
		if action.Err != nil {
			r.problem(action.Package, action.Err)
		}
		for _, d := range action.Diagnostics {
			at := action.Package.Fset.Position(d.Pos)
			file, _ := toolchain.Inside(tool.Dir, at.Filename)
			r.Reports = append(r.Reports, Report{file, at.Line, at.Column, d.Category, d.Message})
		}
	}
	slices.SortFunc(r.Reports, func(a, b Report) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
	})
	if r.Files == 0 && len(r.Problems) == 0 {
		return r, fmt.Errorf("no test file in %s", strings.Join(patterns, " "))
	}
	return r, nil
}

// selectTests returns the packages that hold test files and compile, and notes those that do not.
func (r *Result) selectTests(loaded []*packages.Package) (tests []*packages.Package) {
	for _, p := range loaded {
		switch {
		case strings.HasSuffix(p.ID, ".test"): // The main package that go test writes.
		case len(p.Errors) > 0:
			r.problem(p, p.Errors[0])
		case p.ForTest != "":
			tests = append(tests, p)
			for _, name := range p.GoFiles {
				if strings.HasSuffix(name, "_test.go") {
					r.Files++
				}
			}
		}
	}
	return tests
}

// problem notes the first error of a package, with or without its tests.
func (r *Result) problem(p *packages.Package, err error) {
	path := cmp.Or(p.ForTest, p.PkgPath, p.ID)
	if !slices.ContainsFunc(r.Problems, func(p toolchain.Problem) bool { return p.Package == path }) {
		r.Problems = append(r.Problems, toolchain.Problem{Package: path, Error: strings.TrimPrefix(err.Error(), "-: ")})
	}
}
