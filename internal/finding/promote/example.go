package promote

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/build/constraint"
	"go/format"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/gnaw-fuzz/gnaw/internal/finding"
	"github.com/gnaw-fuzz/gnaw/internal/gosrc"
	"github.com/gnaw-fuzz/gnaw/internal/property"
	"github.com/gnaw-fuzz/gnaw/internal/target"
)

// An example is all that a finding's test is made from.
type example struct {
	*source
	finding  finding.Finding
	target   target.Target
	limits   target.Limits
	goFiles  goFiles
	name     string // that the user chose, or ""
	keepsNew bool
	kept     string         // the file that holds its schedule, if it has one
	failing  []int          // the lines of the target's file on the failure's stack
	reply    property.Reply // zero unless the target is a property
}

// A writer writes an example's file in one style.
type writer struct {
	*example
	style
	imports *imports
	names   map[*function]string // in the new file
	repeats string               // the variable that holds the count of the input's pattern, if one does
}

// draft writes the target's function as a test, followed by a copy of each helper that needs a *testing.F.
func (e *example) draft(s style) (draft, error) {
	a := &analysis{source: e.source, wholeSetup: s.wholeSetup, functions: map[*ast.FuncDecl]*function{}}
	test := a.function(e.declaredTarget(e.target))
	if !test.runsInput {
		return draft{}, errors.New("the target does not call f.Fuzz itself, nor through a function of its own package")
	}
	for _, call := range test.fuzzCalls {
		if lit, ok := fuzzFunction(call).(*ast.FuncLit); ok && s.cut {
			test.dead = append(test.dead, cut{e.source, lit}.unneeded(e.failing)...)
		}
	}
	w := &writer{
		example: e, style: s,
		imports: &imports{source: e.source, specs: map[importSpec]bool{}, declared: map[string]bool{}},
		names:   map[*function]string{test: cmp.Or(e.name, testName(e.finding, e.goFiles.mentions))},
	}
	functions := test.withHelpers(nil)
	for _, fn := range functions[1:] {
		w.names[fn] = unusedName(fn.decl.Name.Name+"ForTest", e.goFiles.mentions)
	}
	// The names in copied code are chosen first, and new code avoids them.
	var copies []*rewrite
	var files []*gosrc.File
	for _, fn := range functions {
		copies, files = append(copies, w.newRewrite(fn)), append(files, e.FileOf(fn.decl))
	}
	if s.isolated {
		copies[0].runInChild()
	}
	if w.repeats != "" && len(test.fuzzCalls) == 0 {
		return draft{}, errors.New("the target calls f.Fuzz through a helper, which cannot be told the size to try")
	}
	code := []byte(w.comment(w.names[test]) + copies[0].finish())
	for _, c := range copies[1:] {
		code = fmt.Appendf(code, "\n\n// %s is %s, as %s needs it.\n%s", w.names[c.function], c.decl.Name, w.names[test], c.finish())
	}
	source, err := format.Source(fmt.Appendf(nil, "%spackage %s\n\n%s\n\n%s\n", buildLine(files), e.home.Name(), w.imports, code))
	if err != nil {
		return draft{}, fmt.Errorf("the target's code does not parse as a test: %w", err)
	}
	return draft{name: w.names[test], path: testPath(e.finding, e.target.File), source: source}, nil
}

// comment returns a test's doc comment. The ID in it is how the test is found again.
func (w *writer) comment(name string) string {
	f := w.finding
	did := "that broke " + f.Target
	switch draft := w.target.Draft; {
	case f.Mutant != "":
		did = "with which " + f.Target + " notices a change"
	case f.Difference != nil && w.keepsNew:
		did = fmt.Sprintf("on which %s changed after commit %.12s, with the new result", draft.Func, f.Build.Base)
	case f.Difference != nil:
		did = fmt.Sprintf("on which %s changed after commit %.12s, with the old result", draft.Func, f.Build.Base)
	case draft != nil:
		did = "that broke " + draft.Func
	}
	lines := []string{
		fmt.Sprintf("%s keeps an input %s (gnaw finding %s):", name, did, f.ID),
		"",
		"\t" + printable(f.Title),
	}
	if flags := f.Detector().Test.Flags; len(flags) > 0 {
		lines = append(lines, "", "It needs "+strings.Join(flags, " ")+".")
	}
	if f.Schedule != nil {
		lines = append(lines, "",
			"It fails in one order of its goroutines. Plain go test checks the input, but comes upon that order only by",
			"chance, so a pass proves little. This command replays the order, and searches others:",
			"", "\tgnaw replay "+printable(w.kept))
	} else if f.FailureRate > 0 {
		lines = append(lines, "", fmt.Sprintf("It fails only now and then: run it with -count=%d.", f.RunsToFail()))
	}
	if f.Build.Tags != "" || len(f.Args) > 0 {
		lines = append(lines, "", "It was found with go test "+printable(strings.Join(Flags(f), " "))+".")
	}
	return "// " + strings.Join(lines, "\n// ") + "\n"
}

// Flags returns what `go test` needs, after the package, to fail as the finding did.
func Flags(f finding.Finding) []string {
	flags := slices.Clone(f.Detector().Test.Flags)
	if f.Build.Tags != "" {
		flags = append(flags, "-tags="+f.Build.Tags)
	}
	if len(f.Args) > 0 {
		flags = append(append(flags, "-args"), f.Args.Public()...)
	}
	return flags
}

// printable returns a text as it is, or quoted if it could leave a comment or be read as a directive in one.
func printable(text string) string {
	quoted := strconv.Quote(text)
	if !utf8.ValidString(text) || strings.ContainsFunc(text, func(r rune) bool { return !strconv.IsPrint(r) }) || strings.Contains(text, "+build") {
		return strings.ReplaceAll(quoted, "+build", `\x2bbuild`)
	}
	return text
}

// buildLine returns the //go:build line that holds where all the files are built, or "".
func buildLine(files []*gosrc.File) string {
	var all []string
	for _, file := range files {
		if needs := file.Constraint(); needs != "" && !slices.Contains(all, needs) {
			all = append(all, needs)
		}
	}
	expr, err := constraint.Parse("//go:build (" + strings.Join(all, ") && (") + ")")
	if err != nil {
		return "" // There is none.
	}
	return "//go:build " + expr.String() + "\n\n"
}
