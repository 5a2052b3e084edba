package promote

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/gnaw-fuzz/gnaw/corpus"
	"github.com/gnaw-fuzz/gnaw/internal/gosrc"
)

// fuzzFunction returns the argument of a call of f.Fuzz.
func fuzzFunction(stmt *ast.ExprStmt) ast.Expr { return ast.Unparen(stmt.X.(*ast.CallExpr).Args[0]) }

// insertInput replaces a call of f.Fuzz by the input's variables, and the fuzz function's body or a call of it.
func (r *rewrite) insertInput(stmt *ast.ExprStmt) {
	fun := fuzzFunction(stmt)
	var kept ast.Node = fun
	var before, after string
	if lit, ok := fun.(*ast.FuncLit); ok {
		kept = r.inside(lit.Body)
		before = r.parameters(r.signature(lit))
	} else {
		before, after = r.arguments(r.signature(fun))
	}
	before = r.guard(false) + before
	if r.needsSubtest(stmt) {
		before = r.imports.qualify(fmt.Sprintf("%s.Run(\"input\", func(%[1]s *testing.T) {\n", r.t), "testing") + before
		after += "\n})"
	}
	r.replace(gosrc.Span(stmt.Pos(), kept.Pos()), r.blankLineBefore(stmt)+before)
	r.replace(gosrc.Span(kept.End(), stmt.End()), after)
}

// inside returns a block without its braces, the space within them, and the statements that were cut from its end.
func (r *rewrite) inside(block *ast.BlockStmt) ast.Node {
	end := block.Rbrace
	for _, stmt := range slices.Backward(block.List) {
		if !r.isDead(stmt) {
			break
		}
		end = r.withComments(stmt).Pos()
	}
	text := r.file.Text(gosrc.Span(block.Lbrace+1, end))
	pos := end - token.Pos(len(strings.TrimLeft(text, " \t\n")))
	return gosrc.Span(pos, pos+token.Pos(len(strings.TrimSpace(text))))
}

// blankLineBefore returns a line break if set-up code comes before stmt, to set the new code apart.
func (r *rewrite) blankLineBefore(stmt ast.Stmt) string {
	if slices.ContainsFunc(r.decl.Body.List, func(s ast.Stmt) bool { return s.End() < stmt.Pos() && !r.isDead(s) }) {
		return "\n"
	}
	return ""
}

// parameters declares those parameters of a function literal that its body uses.
func (r *rewrite) parameters(sig *types.Signature) string {
	var code strings.Builder
	for i, value := range r.finding.Input {
		if param := sig.Params().At(i + 1); r.uses(param) {
			code.WriteString(r.declare(param.Name(), i, param.Type().String()))
			if r.clips(value) {
				code.WriteString(param.Name() + " = " + clip(param.Name()) + " // The failure needs a slice with no spare capacity.\n")
			}
		}
	}
	if code.Len() > 0 {
		code.WriteString("\n")
	}
	return code.String()
}

// arguments declares a variable for each value, and returns what calls a function with them. Sig is nil if the
// function is held in an interface.
func (r *rewrite) arguments(sig *types.Signature) (declarations, call string) {
	args := []string{r.t}
	for i, value := range r.finding.Input {
		name, typ := "input", value.Type()
		if sig != nil {
			param := sig.Params().At(i + 1)
			if typ = param.Type().String(); strings.Trim(param.Name(), "_") != "" {
				name = param.Name()
			}
		}
		name = r.variable(name)
		declarations += r.declare(name, i, typ)
		if r.clips(value) {
			name = clip(name)
		}
		args = append(args, name)
	}
	if sig == nil {
		call = r.imports.qualify(".(func(*testing.T, "+strings.Join(r.finding.Input.Types(), ", ")+"))", "testing")
	}
	return declarations, call + "(" + strings.Join(args, ", ") + ")"
}

// variable returns a name for a new variable that hides nothing.
func (r *rewrite) variable(name string) string {
	name = unusedName(name, func(name string) bool {
		return name == r.t || r.imports.pathOf(name) != "" || types.Universe.Lookup(name) != nil ||
			slices.ContainsFunc(r.kept, func(id *ast.Ident) bool { return id.Name == name && !r.isInnerParameter(r.Info.ObjectOf(id)) })
	})
	r.kept, r.imports.declared[name] = append(r.kept, ast.NewIdent(name)), true
	return name
}

// declare returns a statement that gives a variable the value of one argument.
func (r *rewrite) declare(name string, arg int, typ string) string {
	value := expression(r.finding.Input[arg], typ)
	if repeat := r.finding.Repeat; repeat != nil && repeat.Arg == arg {
		value = r.finding.Pattern().Literal(cmp.Or(r.repeats, strconv.Itoa(repeat.Count)))
	}
	return name + " := " + r.imports.qualify(value, "math", "strings") + "\n"
}

func (r *rewrite) clips(value corpus.Value) bool { return r.clipped && value.Type() == "[]byte" }

func clip(name string) string { return fmt.Sprintf("%s[:len(%[1]s):len(%[1]s)]", name) }

// needsSubtest reports whether the fuzz function cannot simply go on where the set-up ends: code follows it, or both
// declare one name.
func (r *rewrite) needsSubtest(stmt *ast.ExprStmt) bool {
	body := r.decl.Body.List
	i := slices.Index(body, ast.Stmt(stmt))
	if i < 0 || slices.ContainsFunc(body[i+1:], func(s ast.Stmt) bool { return !r.isDead(s) }) {
		return true
	}
	lit, ok := fuzzFunction(stmt).(*ast.FuncLit)
	if !ok {
		return false
	}
	inner := r.home.Scope().Innermost(lit.Body.Lbrace)
	return slices.ContainsFunc(r.kept, func(id *ast.Ident) bool {
		obj := r.Info.ObjectOf(id)
		return obj != nil && obj.Parent() == inner.Parent() && inner.Lookup(id.Name) != nil && !r.becomesT(obj) && !r.isNowUnused(obj)
	})
}

// insertCase adds the options to a call of fuzz.Check that make it run the finding's case, and no random one.
func (r *rewrite) insertCase(stmt *ast.ExprStmt) {
	options := r.reply.Options
	if r.encoded {
		options = r.reply.Fallback
	}
	list := r.imports.qualify(",\n"+strings.Join(options, ",\n")+",\n", r.reply.Imports...)
	call := stmt.X.(*ast.CallExpr)
	last := call.Args[len(call.Args)-1]
	if guard := r.guard(true); guard != "" {
		r.edits = append(r.edits, r.file.Insert(stmt.Pos(), r.blankLineBefore(stmt)+guard))
	}
	if call.Ellipsis.IsValid() {
		r.edits = append(r.edits, r.file.Insert(last.Pos(), "append("), r.file.Insert(last.End(), list+")"))
	} else {
		r.replace(gosrc.Span(last.End(), call.Rparen), list)
	}
}
