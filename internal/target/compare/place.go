package compare

import (
	"fmt"
	"reflect"
	"strings"
)

// A place is how a caller gets from a variable to a value. Only that of a difference is ever written out.
type place struct {
	parent *place
	step   step
	name   string
	index  int           // of an element, or of a method's result
	of     int           // how many results that method has
	key    reflect.Value // of a map's element
}

type step int

const (
	start step = iota
	field
	element
	entry
	pointee
	assertion
	result
	content // of a reader
)

func (p *place) then(s step, name string) *place { return &place{parent: p, step: s, name: name} }

// code returns an expression for the value, and the statements that it needs first.
func (p *place) code() (expr string, setup []string) {
	if p.parent == nil {
		return p.name, nil
	}
	expr, setup = p.parent.code()
	variable := fmt.Sprint("part", len(setup)+1)
	switch p.step {
	case field:
		return expr + "." + p.name, setup
	case element:
		return fmt.Sprintf("%s[%d]", expr, p.index), setup
	case entry:
		return expr + "[" + keyLiteral(p.key) + "]", setup
	case pointee:
		return "(*" + expr + ")", setup
	case assertion:
		return expr + ".(" + p.name + ")", setup
	case content:
		return variable, append(setup, fmt.Sprintf("%s, _ := io.ReadAll(io.LimitReader(%s, %d))", variable, expr, maxRead))
	}
	if p.of == 1 {
		return expr + "." + p.name + "()", setup
	}
	blanks := strings.Repeat("_, ", p.index) + variable + strings.Repeat(", _", p.of-1-p.index)
	return variable, append(setup, blanks+" := "+expr+"."+p.name+"()")
}

// calls reports whether the way to the value has a call of the named method.
func (p *place) calls(name string) bool {
	return p != nil && (p.step == result && p.name == name || p.parent.calls(name))
}

func keyLiteral(key reflect.Value) string {
	if key.Kind() == reflect.Interface && !key.IsNil() && key.Elem().Kind() != reflect.String {
		return key.Elem().Type().String() + "(" + keyLiteral(key.Elem()) + ")"
	}
	return fmt.Sprintf("%#v", key)
}
