package auto

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/gnaw-fuzz/gnaw/internal/target"
)

// A script is the fuzz function of one target, while it is written.
type script struct {
	*generator
	params []target.Param
	lines  []string
	names  map[string]bool // that it declares

	roots   []*node     // what it names
	fuzzed  []*function // the functions that get its text, or what was made of that
	visited map[*types.TypeName]bool
	depth   int  // of the constructors that are being written
	fixed   bool // it may add no parameter, and no line

	observed observation // in a comparison
}

// skip ends an input that does not get as far as the function under test. Were it to pass, a target that fails on
// every other input would seem to be a sound one.
const skip = "t.Skip()"

// fixedNames are the variables that have one meaning in every script.
var fixedNames = []string{"t", "f", "i", "ok", "err", "errs", "want", "has", "part1", "part2", "part3"}

func (g *generator) newScript() *script {
	return &script{generator: g, names: map[string]bool{}, visited: map[*types.TypeName]bool{}}
}

// try undoes what write did, if that fails.
func (s *script) try(write func() error) error {
	before := *s
	before.names, before.visited = maps.Clone(s.names), maps.Clone(s.visited)
	err := write()
	if err != nil {
		*s = before
	}
	return err
}

func (s *script) line(format string, args ...any) {
	s.lines = append(s.lines, fmt.Sprintf(format, args...))
}

// name returns a name for a new variable, which is the wanted one if that hides nothing.
func (s *script) name(wanted string) string {
	wanted = lowerFirst(wanted)
	if s.isPackageName(wanted) || token.IsKeyword(wanted) || types.Universe.Lookup(wanted) != nil || slices.Contains(fixedNames, wanted) {
		wanted += "Value"
	}
	name := wanted
	for n := 2; s.names[name]; n++ {
		name = wanted + strconv.Itoa(n)
	}
	s.names[name] = true
	return name
}

// nameFor returns a name for a new variable of a type.
func (s *script) nameFor(t types.Type) string {
	if named := namedOf(t); named != nil {
		if name := lowerFirst(named.Obj().Name()); !s.isPackageName(name) {
			return s.name(name)
		}
	} else if list, ok := t.(interface{ Elem() types.Type }); ok && namedOf(list.Elem()) != nil {
		return s.name(namedOf(list.Elem()).Obj().Name() + "List")
	}
	return s.name("v")
}

// lowerFirst makes a name unexported as Go programmers do, so URLPath becomes urlPath.
func lowerFirst(name string) string {
	runes := []rune(name)
	for i, r := range runes {
		if !unicode.IsUpper(r) || i > 0 && i+1 < len(runes) && unicode.IsLower(runes[i+1]) {
			break
		}
		runes[i] = unicode.ToLower(r)
	}
	return string(runes)
}

// param adds a parameter to the fuzz function, and returns its name.
func (s *script) param(wanted string, p target.Param) string {
	p.Name = s.name(wanted)
	s.params = append(s.params, p)
	return p.Name
}

// texts returns the parameters that are text.
func (s *script) texts() []target.Param {
	return slices.DeleteFunc(slices.Clone(s.params), func(p target.Param) bool { return !p.IsText() })
}

// choice returns an expression with which the fuzzer picks one of some values.
func (s *script) choice(name, typ string, values []string) string {
	if len(values) == 1 || s.fixed {
		return values[0]
	}
	index := s.param(name, target.Param{Type: "uint8", Choices: values})
	list := strings.Join(values, ", ")
	if len(list) > 60 {
		list = "\n" + strings.Join(values, ",\n") + ",\n"
	}
	return fmt.Sprintf("[]%s{%s}[%s%%%d]", typ, list, index, len(values))
}

// mention returns the expression for an object of a package, and notes that the target names it.
func (s *script) mention(obj types.Object) string {
	s.roots = append(s.roots, s.node(obj))
	return s.qualifier(obj.Pkg()) + "." + obj.Name()
}

// typeName returns the expression for a type, and notes that the target names it.
func (s *script) typeName(t types.Type) string {
	if named := namedOf(t); named != nil {
		s.roots = append(s.roots, s.node(named.Obj()))
	}
	if isAny(t) && namedOf(t) == nil {
		return s.any
	}
	return types.TypeString(t, s.qualifier)
}

// call returns a call of a function, or of a method of the given receiver, after it has written what the arguments need.
func (s *script) call(receiver string, c *callee) (string, error) {
	if err := c.objection(); err != nil {
		return "", err
	}
	var fun string
	if receiver == "" {
		fun = s.mention(c.Func)
	} else {
		fun, s.roots = receiver+"."+c.Name(), append(s.roots, s.node(c.Func))
	}
	if len(c.typeArgs) > 0 {
		fun += "[" + strings.Join(slices.Repeat([]string{spelling(c.typeArgs[0])}, len(c.typeArgs)), ", ") + "]"
	}
	var args []string
	for i := range c.sig.Params().Len() {
		arg, err := s.argument(c, i)
		if err != nil {
			return "", err
		}
		if param := c.sig.Params().At(i); c.isCompared && arg != "" && (!c.sig.Variadic() || i < c.sig.Params().Len()-1) {
			arg = s.keep(arg, paramName(param)+"Arg", param.Type())
		}
		if arg != "" {
			args = append(args, arg)
		}
	}
	return fun + "(" + strings.Join(args, ", ") + ")", nil
}

// calls returns the calls in the module's own code that a script can reach, each with the function that it calls.
func (s *script) calls(yield func(*ast.CallExpr, *types.Func) bool) {
	for _, n := range s.reach(s.roots...) {
		if n.syntax == nil || !s.isOwn(n.object, s.pkg.Module) {
			continue
		}
		for node := range ast.Preorder(n.syntax) {
			if call, ok := node.(*ast.CallExpr); ok {
				if fn, ok := typeutil.Callee(s.Info, call).(*types.Func); ok && !yield(call, fn) {
					return
				}
			}
		}
	}
}
