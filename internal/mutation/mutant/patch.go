package mutant

import (
	"cmp"
	"encoding/hex"
	"go/ast"
	"go/scanner"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/gosrc"
)

const (
	// switchesName is what patched files call package switches.
	switchesName = "_gnaw"
	// number stands for the mutant's number until [Package.WithSwitches] gives it one. Go source holds no NUL.
	number = "\x00"

	isOn = switchesName + ".On(" + number + ")"
	// untyped follows a bool, and makes it fit every boolean type.
	untyped = " == " + switchesName + ".True"
)

// A patch puts text around a range of a file. Neither text holds a line break. The zero patch is one that could not
// be written.
//
// At most one mutant is on, and the others' patches change nothing, so patches of one range nest in any order.
type patch struct {
	file          *gosrc.File
	around        ast.Node
	before, after string
	comma         ast.Node // an operator that becomes a comma, when the patch makes arguments of its operands
	imports       string   // the path of a package that before names by its alias
}

func (s scope) wrap(n ast.Node, before, after string) patch {
	return patch{file: s.file, around: n, before: before, after: after}
}

// call passes n to a generic function of package switches, whose first type parameter is the type of like.
func (s scope) call(n ast.Node, function string, like ast.Expr) patch {
	t := s.typeOf(like)
	if t == nil {
		return patch{}
	}
	p := s.wrap(n, switchesName+"."+function, ")")
	if alone, ok := s.recheck(like); !ok || gosrc.IsBasic(alone.Type, types.IsUntyped) {
		// Inference would give an untyped operand its default type, where the context gave it another.
		name, path := s.typeName(t, n.Pos())
		switch {
		case name != "":
			p.before, p.imports = p.before+"["+name+"]", path
		case !ok || !types.Identical(types.Default(alone.Type), t):
			return patch{}
		}
	}
	p.before += "(" + number + ", "
	return p
}

// typeName returns a way to write t at pos, if there is one, and the package that must be imported for it.
func (s scope) typeName(t types.Type, pos token.Pos) (name, path string) {
	var obj types.Object
	switch t := types.Unalias(t).(type) {
	case *types.Basic:
		obj = types.Universe.Lookup(t.Name())
	case *types.TypeParam:
		obj = t.Obj()
	case *types.Named:
		if t.TypeArgs() == nil {
			obj = t.Obj()
		}
	}
	switch {
	case obj == nil:
		return "", ""
	case s.lookup(obj.Name(), pos) == obj:
		return obj.Name(), ""
	case obj.Pkg() == nil || obj.Pkg() == s.file.Package || !obj.Exported() || !s.mayImport(obj.Pkg().Path()):
		return "", ""
	}
	return alias(obj.Pkg().Path()) + "." + obj.Name(), obj.Pkg().Path()
}

func (p *Package) mayImport(path string) bool {
	_, imported := p.graph[path]
	return imported || !slices.Contains(strings.Split(path, "/"), "internal")
}

func alias(path string) string { return switchesName + hex.EncodeToString([]byte(path)) }

// oneLine returns Go source without its comments and line breaks.
func oneLine(src string) string {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(src)), []byte(src), nil, 0)
	var words []string
	for _, tok, lit := s.Scan(); tok != token.EOF; _, tok, lit = s.Scan() {
		switch {
		case tok == token.STRING && lit[0] == '`':
			lit = strconv.Quote(lit[1 : len(lit)-1])
		case tok == token.SEMICOLON || lit == "":
			lit = tok.String()
		}
		words = append(words, lit)
	}
	return strings.Join(words, " ")
}

// WithSwitches returns the files that change, by path, when each mutant is put behind the switch of its number. They import
// package switches as switchesPath. Every line keeps its number.
func (p *Package) WithSwitches(mutants map[int]*Mutant, switchesPath string) map[string]string {
	patches := map[*gosrc.File][]patch{}
	for _, n := range slices.Sorted(maps.Keys(mutants)) {
		for _, patch := range mutants[n].patches {
			patch.before = strings.ReplaceAll(patch.before, number, strconv.Itoa(n))
			patch.after = strings.ReplaceAll(patch.after, number, strconv.Itoa(n))
			patches[patch.file] = append(patches[patch.file], patch)
		}
	}
	files := map[string]string{}
	for f, patches := range patches {
		if !f.IsTest() {
			patches = append(patches, scope{p, f}.countSteps()...)
		}
		files[f.Path] = patched(f, patches, switchesPath)
	}
	return files
}

// countSteps makes each loop count its iterations, so that an endless loop can be told from a slow machine.
func (s scope) countSteps() (patches []patch) {
	for n := range ast.Preorder(s.file.Syntax) {
		if loop, ok := n.(*ast.ForStmt); ok {
			patches = append(patches, s.wrap(inside(loop.Body), switchesName+".Step();", ""))
		}
	}
	return patches
}

func inside(b *ast.BlockStmt) ast.Node { return gosrc.Span(b.Lbrace+1, b.Rbrace) }

func tokenAt(pos token.Pos, tok token.Token) ast.Node {
	return gosrc.Span(pos, pos+token.Pos(len(tok.String())))
}

func patched(f *gosrc.File, patches []patch, switchesPath string) string {
	// Outermost first. A patch that splits operands at a comma must touch them.
	slices.SortStableFunc(patches, func(a, b patch) int {
		return cmp.Or(cmp.Compare(a.around.Pos(), b.around.Pos()), cmp.Compare(b.around.End(), a.around.End()),
			cmp.Compare(a.depth(), b.depth()))
	})
	var edits []gosrc.Edit
	insert := func(pos token.Pos, text string) { edits = append(edits, f.Insert(pos, text)) }
	imports := map[string]string{switchesPath: switchesName}
	for _, p := range slices.Backward(patches) {
		insert(p.around.End(), p.after)
	}
	for _, p := range patches {
		insert(p.around.Pos(), " "+p.before) // The space keeps it off a keyword, as in `return-x`.
		if p.comma != nil {
			edits = append(edits, f.Replace(p.comma, ","))
		}
		if p.imports != "" {
			imports[p.imports] = alias(p.imports)
		}
	}
	for _, path := range slices.Sorted(maps.Keys(imports)) {
		edits = append(edits, f.Import(imports[path], path))
	}
	return gosrc.Apply(f.Source, edits...)
}

func (p patch) depth() int {
	if p.comma != nil {
		return 1
	}
	return 0
}

// Touches reports whether the mutant's switch adds text to a line of the file at path.
func (m *Mutant) Touches(path string, line int) bool {
	return slices.ContainsFunc(m.patches, func(p patch) bool {
		return p.file.Path == path && (p.file.Line(p.around.Pos()) == line || p.file.Line(p.around.End()) == line)
	})
}
