package auto

import (
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/target"
)

const (
	// maxOptions is the width of the mask that picks them.
	maxOptions = 32
	// maxFlags is how many of a struct's bools the fuzzer sets. Each takes mutations from the text.
	maxFlags = 12
)

// variadic returns a function's last argument: words of the fuzzer's, any set of the options that the module offers,
// or "" for none.
func (s *script) variadic(c *callee, i int) string {
	list, ok := c.sig.Params().At(i).Type().(*types.Slice)
	if !ok || s.fixed {
		return ""
	}
	if spelling(list) == "[]string" {
		words, err := s.text(c, i, textForms["[]string"])
		if err != nil {
			return ""
		}
		return words + "..."
	}
	if form, ok := s.textFormOf(list.Elem()); ok && (s.isReader(list.Elem()) || isBytes(list.Elem())) {
		text, _ := s.text(c, i, form) // Without a value it is left out.
		return text
	}
	options := s.options(list.Elem(), true)
	if len(options) == 0 {
		return ""
	}
	options = options[:min(len(options), maxOptions)]
	name, mask := s.name("options"), s.param("chosen", target.Param{Type: "uint32", Choices: options})
	s.line("var %s []%s", name, s.typeName(list.Elem()))
	for bit, option := range options {
		s.line("if %s&(1<<%d) != 0 {\n%s = append(%[3]s, %s)\n}", mask, bit, name, option)
	}
	return name + "..."
}

// options returns the values of a type that the module exports: variables, constants, and the results of functions
// that need nothing from the fuzzer. If nest is set, an option that takes options comes once with each of those.
func (s *script) options(t types.Type, nest bool) (options []string) {
	named := namedOf(t)
	if named == nil || !named.Obj().Exported() || !s.isOwn(named.Obj(), s.pkg.Module) || isAny(t) {
		return nil
	}
	for _, pkg := range s.offering(named) {
		for _, obj := range s.exported(pkg) {
			if asksToQuit.MatchString(obj.Name()) {
				continue
			}
			switch obj := obj.(type) {
			case *types.Var, *types.Const:
				if types.AssignableTo(obj.Type(), t) && namedOf(obj.Type()) != nil && s.isHarmless(s.node(obj)) {
					options = append(options, s.mention(obj))
				}
			case *types.Func:
				c := s.callee(obj, nil)
				// A constructor's result may implement the interface, but it is no option unless it is declared as one.
				if c.sig.Results().Len() == 1 && c.objection() == nil && s.isOption(c, t) && s.isHarmless(s.node(obj)) {
					options = append(options, s.optionCalls(c, nest)...)
				}
			}
		}
	}
	return options
}

func (s *script) isOption(c *callee, t types.Type) bool {
	result := lastResult(c.sig)
	return types.Identical(result, t) || types.AssignableTo(result, t) && strings.HasPrefix(c.Name(), "With")
}

func (s *script) optionCalls(c *callee, nest bool) (calls []string) {
	switch params := c.sig.Params(); {
	case params.Len() == 0:
		return []string{s.mention(c.Func) + "()"}
	case params.Len() > 1:
	case isBool(params.At(0).Type()):
		return []string{s.mention(c.Func) + "(true)"}
	case nest:
		t := params.At(0).Type()
		if c.sig.Variadic() {
			t = t.(*types.Slice).Elem()
		} else if len(s.constants(namedOf(t))) == 0 {
			return nil
		}
		for _, inner := range s.options(t, false) {
			calls = append(calls, s.mention(c.Func)+"("+inner+")")
		}
	}
	return calls
}

// offering returns the packages in which to look for the values of a type: its own, and those of the target's
// directory tree.
func (s *script) offering(named *types.Named) []*types.Package {
	found := []*types.Package{named.Obj().Pkg()}
	for _, path := range slices.Sorted(maps.Keys(s.packages)) {
		listed, pkg := s.graph[path], s.packages[path]
		if pkg != found[0] && listed.Name != "" && listed.Name != "main" && isBelow(listed, s.pkg) && (!isInternal(path) || path == s.pkg.ImportPath) {
			found = append(found, pkg)
		}
	}
	return found
}

// fields returns the fields of a struct's literal: its exported bools and choices, which the fuzzer sets.
func (s *script) fields(t types.Type) string {
	var fields []string
	if u, ok := t.Underlying().(*types.Struct); ok && !s.fixed {
		for f := range u.Fields() {
			constants := s.constants(namedOf(f.Type()))
			switch {
			case !f.Exported() || len(fields) == maxFlags || isPointer(f.Type()) || asksToQuit.MatchString(f.Name()):
			case s.comparing != nil && !s.comparing.isKept(f, namedOf(t)):
			case isBool(f.Type()):
				fields = append(fields, "\n"+f.Name()+": "+s.flag(f.Name())+",")
			case len(constants) > 0 && s.isOwn(constants[0], s.pkg.Module):
				fields = append(fields, "\n"+f.Name()+": "+s.oneOf(f.Name(), f.Type(), constants)+",")
			}
		}
	}
	if len(fields) == 0 {
		return ""
	}
	return strings.Join(fields, "") + "\n"
}
