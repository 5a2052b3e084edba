package auto

import (
	"cmp"
	"errors"
	"fmt"
	"go/types"
	"regexp"
	"slices"
)

// maxDepth is how many constructors may be needed for one another's arguments.
const maxDepth = 3

var errNoValue = errors.New("none is exported and safe to call")

// A role is what a value is made for.
type role int

const (
	asArgument role = iota
	asReceiver
	asDecoder // a receiver that has to be made from the fuzzer's text
)

var (
	makesNew   = regexp.MustCompile(`^(New|Default|Make|Empty)`)
	forTests   = regexp.MustCompile(`(Test|Mock|Fake|Stub|Dummy)([A-Z]|$)`)
	optionName = regexp.MustCompile(`(Options?|Opts|Config|Configuration|Settings|Params|Parameters)$`)
	zeroIsFine = regexp.MustCompile(`(?i)zero[ -]value[^.]*\b(ready|valid|usable|useful|empty)`)
	zeroIsNot  = regexp.MustCompile(`(?i)zero[ -]value[^.]*(\bnot\b|n't|invalid)`)
)

// construct writes what makes a value of a named type, or a pointer to one, and returns the expression for it.
func (s *script) construct(t types.Type, as role) (value string, err error) {
	named := namedOf(t)
	if named == nil || s.depth == maxDepth || s.fixed || named.TypeArgs().Len() < named.TypeParams().Len() {
		return "", errNoValue
	}
	s.depth++
	defer func() { s.depth-- }()
	constructors := slices.Clone(s.constructors(t))
	if as == asArgument && !s.isSource(t) {
		// The text of a further argument would only take time from the text that the function is about.
		slices.SortStableFunc(constructors, func(a, b *callee) int { return compareBools(s.takesText(a), s.takesText(b)) })
	}
	for _, c := range constructors {
		if as == asDecoder && !s.takesText(c) {
			continue
		}
		failed := s.try(func() (err error) { value, err = s.constructWith(c, t, as); return err })
		if failed == nil {
			return value, nil
		}
		err = cmp.Or(err, fmt.Errorf("for %s, %w", c.Name(), failed))
	}
	if as == asDecoder || !named.Obj().Exported() || !s.mayBeZero(named, as, len(constructors) > 0) {
		return "", cmp.Or(err, errNoValue)
	}
	value = s.typeName(named) + "{" + s.fields(named) + "}"
	if isPointer(t) {
		value = "&" + value
	}
	if as == asReceiver {
		name := s.nameFor(t)
		s.line("%s := %s", name, value)
		return name, nil
	}
	return value, nil
}

func (s *script) constructWith(c *callee, t types.Type, as role) (string, error) {
	texts := len(s.texts())
	call, err := s.call("", c)
	if err != nil {
		return "", err
	}
	if len(s.texts()) > texts {
		s.fuzzed = append(s.fuzzed, c.bodies...)
	}
	result := c.sig.Results().At(0).Type()
	value := call
	if as != asArgument || c.sig.Results().Len() > 1 || !makesNew.MatchString(c.Name()) || isPointer(t) != isPointer(result) && !types.IsInterface(t) {
		value = s.nameFor(t)
		s.lines = append(s.lines, outcomeOf(c.sig, value, c.mayReturnNil()).orLeave(call, skip)...)
	}
	switch {
	case as != asArgument || types.AssignableTo(result, t):
		return value, nil
	case isPointer(t):
		return "&" + value, nil
	}
	return "*" + value, nil
}

// constructors returns the functions of a type's package that make one, the most useful first: those that parse text
// before those that make an empty value, and then by how much code they run.
func (g *generator) constructors(t types.Type) []*callee {
	named := namedOf(t)
	if named == nil || named.Obj().Pkg() == nil || g.packages[named.Obj().Pkg().Path()] == nil || !mayImport(g.pkg.ImportPath, named.Obj().Pkg().Path()) {
		return nil
	}
	found, known := g.constructorsOf[named]
	if known {
		return found
	}
	for _, obj := range g.exported(named.Obj().Pkg()) {
		if fn, ok := obj.(*types.Func); ok {
			if c := g.callee(fn, nil); makes(c, named) && !forTests.MatchString(c.Name()) && c.objection() == nil && firstEffect(g.reachOf(c)) == "" {
				found = append(found, c)
			}
		}
	}
	slices.SortStableFunc(found, func(a, b *callee) int {
		exact := func(c *callee) bool { return types.Identical(namedOf(c.sig.Results().At(0).Type()), named) }
		parses := func(c *callee) bool { return g.takesTextItself(c) && returnsError(c.sig) }
		usual := func(c *callee) bool { return c.Name() == "New" || c.Name() == "New"+named.Obj().Name() }
		return cmp.Or(compareBools(exact(b), exact(a)), compareBools(parses(b), parses(a)), compareBools(usual(b), usual(a)),
			cmp.Compare(a.sig.Params().Len(), b.sig.Params().Len()), cmp.Compare(len(g.reachOf(b)), len(g.reachOf(a))))
	})
	g.constructorsOf[named] = found
	return found
}

// makes reports whether a function returns a value of the type, and needs none.
func makes(c *callee, named *types.Named) bool {
	results := c.sig.Results()
	if results.Len() == 0 || results.Len() > 1 && len(outcomeOf(c.sig, "_", false).failures) == 0 {
		return false
	}
	made := namedOf(results.At(0).Type())
	implements := types.IsInterface(named) && makesNew.MatchString(c.Name()) && types.AssignableTo(results.At(0).Type(), named)
	return made != nil && (types.Identical(made, named) || implements) && !slices.ContainsFunc(slices.Collect(c.sig.Params().Variables()), func(p *types.Var) bool {
		other := namedOf(p.Type())
		return other != nil && types.Identical(other, named)
	})
}

// mayBeZero reports whether callers use a type's empty literal: its doc says so, it holds options, or it has neither a
// constructor nor a field that would need one.
func (g *generator) mayBeZero(named *types.Named, as role, hasConstructor bool) bool {
	fields, isStruct := named.Underlying().(*types.Struct)
	switch doc := g.docs[named.Obj()].Text(); {
	case g.packages[named.Obj().Pkg().Path()] == nil || zeroIsNot.MatchString(doc):
		return false
	case !isStruct:
		_, isMap := named.Underlying().(*types.Map)
		return isMap && !hasConstructor
	case zeroIsFine.MatchString(doc) || as == asArgument && optionName.MatchString(named.Obj().Name()):
		return true
	case g.hasMaker(named):
		return false
	}
	return g.needsNoSetup(fields)
}

// hasMaker reports whether any function of a type's package returns one, even if no target can call it.
func (g *generator) hasMaker(named *types.Named) bool {
	for fn := range g.functions {
		if fn.Pkg() == named.Obj().Pkg() && !g.inTest(fn) && makes(&callee{Func: fn, sig: fn.Signature()}, named) {
			if recv := fn.Signature().Recv(); recv == nil || namedOf(recv.Type()) != named {
				return true
			}
		}
	}
	return false
}

func (g *generator) needsNoSetup(fields *types.Struct) bool {
	for f := range fields.Fields() {
		switch u := f.Type().Underlying().(type) {
		case *types.Basic, *types.Slice, *types.Array:
		case *types.Struct:
			if named := namedOf(f.Type()); (named == nil || !g.graph[named.Obj().Pkg().Path()].Standard) && !g.needsNoSetup(u) {
				return false
			}
		default:
			return false
		}
	}
	return true
}

// compareBools orders false before true.
func compareBools(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}
