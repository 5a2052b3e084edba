package auto

import (
	"go/types"
	"slices"
	"strings"
)

// namedOf returns the named type that t is or points to, or nil.
func namedOf(t types.Type) *types.Named {
	if p, ok := types.Unalias(t).(*types.Pointer); ok {
		t = p.Elem()
	}
	named, _ := types.Unalias(t).(*types.Named)
	return named
}

// spelling returns a type with its packages' whole paths, as in *net/http.Request.
func spelling(t types.Type) string {
	return strings.ReplaceAll(types.TypeString(types.Unalias(t), nil), "uint8", "byte")
}

func isPointer(t types.Type) bool {
	_, ok := t.Underlying().(*types.Pointer)
	return ok
}

func isError(t types.Type) bool { return spelling(t) == "error" }

func isBool(t types.Type) bool { return spelling(t) == "bool" }

func isBytes(t types.Type) bool { return spelling(t.Underlying()) == "[]byte" }

func isString(t types.Type) bool { return spelling(t.Underlying()) == "string" }

func isAny(t types.Type) bool {
	iface, ok := t.Underlying().(*types.Interface)
	return ok && iface.Empty()
}

// mayBeNil reports whether using a value of the type needs a check for nil first.
func mayBeNil(t types.Type) bool {
	switch t.Underlying().(type) {
	case *types.Pointer, *types.Interface, *types.Signature:
		return true
	}
	return false
}

// lastResult returns the type of a function's last result, which is invalid if it has none.
func lastResult(sig *types.Signature) types.Type {
	if n := sig.Results().Len(); n > 0 {
		return sig.Results().At(n - 1).Type()
	}
	return types.Typ[types.Invalid]
}

func returnsError(sig *types.Signature) bool { return isError(lastResult(sig)) }

// exportedMethods returns the methods that can be called on a variable of type t, in the order of their names.
func exportedMethods(t types.Type) (methods []*types.Func) {
	if !isPointer(t) && !types.IsInterface(t) {
		t = types.NewPointer(t)
	}
	for sel := range types.NewMethodSet(t).Methods() {
		if sel.Obj().Exported() {
			methods = append(methods, sel.Obj().(*types.Func))
		}
	}
	return methods
}

// method returns the exported method of t that has the given name and signature, or nil. The signature is written
// without names, as in ([]byte) error.
func method(t types.Type, name, signature string) *types.Func {
	methods := exportedMethods(t)
	i := slices.IndexFunc(methods, func(m *types.Func) bool { return m.Name() == name && shape(m.Signature()) == signature })
	if i < 0 {
		return nil
	}
	return methods[i]
}

// shape returns a signature without its names, as in ([]byte) int, error.
func shape(sig *types.Signature) string {
	list := func(tuple *types.Tuple) string {
		var names []string
		for v := range tuple.Variables() {
			names = append(names, spelling(v.Type()))
		}
		return strings.Join(names, ", ")
	}
	return strings.TrimSpace("(" + list(sig.Params()) + ") " + list(sig.Results()))
}

// contains reports whether t, or a type that its values are made of, is one for which is holds.
func contains(t types.Type, is func(types.Type) bool) bool {
	seen := map[types.Type]bool{}
	var visit func(types.Type) bool
	visit = func(t types.Type) bool {
		if seen[t] {
			return false
		}
		if seen[t] = true; is(t) {
			return true
		}
		switch u := t.Underlying().(type) {
		case *types.Struct:
			return slices.ContainsFunc(slices.Collect(u.Fields()), func(f *types.Var) bool { return visit(f.Type()) })
		case interface{ Elem() types.Type }:
			return visit(u.Elem())
		}
		return false
	}
	return visit(t)
}
