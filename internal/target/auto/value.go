package auto

import (
	"errors"
	"fmt"
	"go/constant"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/target"
)

// A comparison can give a function any value, since both revisions get the same. These bound how large that is.
const (
	maxParams   = 48
	maxElements = 3
)

var errNoLiteral = errors.New("no literal makes it")

// writers are the standard types that a function writes to, with a value that shows what it wrote.
var writers = map[string]string{
	"io.Writer": "new(bytes.Buffer)", "io.StringWriter": "new(bytes.Buffer)", "*bytes.Buffer": "new(bytes.Buffer)",
	"*strings.Builder": "new(strings.Builder)", "net/http.ResponseWriter": "httptest.NewRecorder()",
}

// comparedArgument returns an argument of a comparison, or false if it is made as for any other target.
func (s *script) comparedArgument(c *callee, i int, name string) (value string, ok bool) {
	t := c.sig.Params().At(i).Type()
	_, isText := s.textFormOf(t)
	switch variadic := c.sig.Variadic() && i == c.sig.Params().Len()-1; {
	case s.fixed || isText:
		return "", false
	case writers[spelling(t)] != "":
		return s.observeVariable(name, writers[spelling(t)]), true
	case isAny(t) && (takesBytesAsAny(c, c.sig.Params().At(i)) || decodingName.MatchString(c.Name()) && destinationName.MatchString(name)):
		return "", false
	case variadic && len(s.options(t.(*types.Slice).Elem(), true)) > 0:
		return "", false
	case variadic:
		ok = s.try(func() (err error) { value, err = s.value(t, name); return err }) == nil
		return value + "...", ok
	}
	return value, s.isLiteral(t) && s.try(func() (err error) { value, err = s.value(t, name); return err }) == nil
}

// isLiteral reports whether callers write a type's values themselves, and need no constructor.
func (g *generator) isLiteral(t types.Type) bool {
	named := namedOf(t)
	if named == nil || anyValueOf[spelling(t)] != nil {
		return true
	}
	if fields, ok := named.Underlying().(*types.Struct); ok {
		return named.Obj().Exported() && !slices.ContainsFunc(slices.Collect(fields.Fields()), func(f *types.Var) bool { return !f.Exported() || mayBeNil(f.Type()) && g.hasMaker(named) })
	}
	return named.Obj().Exported() && !types.IsInterface(named) && (!isString(named) && !isBytes(named) || len(g.constructors(named)) == 0)
}

// anyValueOf makes the standard types that hide their fields, from one int64.
var anyValueOf = map[string]func(pkg, n string) string{
	"time.Time":     func(pkg, n string) string { return fmt.Sprintf("%s.Unix(%s%%(1<<34), 0).UTC()", pkg, n) },
	"*math/big.Int": func(pkg, n string) string { return pkg + ".NewInt(" + n + ")" },
}

// value returns an expression that the fuzzer can make any small value of a type.
func (s *script) value(t types.Type, name string) (string, error) {
	if len(s.params) >= maxParams || s.depth > maxDepth {
		return "", errNoLiteral
	}
	if from := anyValueOf[spelling(t)]; from != nil {
		return from(s.qualifier(namedOf(t).Obj().Pkg()), s.param(name, target.Param{Type: "int64"})), nil
	} else if value := standardValues[spelling(t)]; value != "" && spelling(t) != "time.Duration" {
		return value, nil
	} else if !s.isLiteral(t) {
		return s.construct(t, asArgument)
	} else if named := namedOf(t); named != nil && (!s.comparing.isKept(named.Obj(), nil) || named.TypeArgs().Len() < named.TypeParams().Len()) {
		return "", errNoLiteral
	}
	s.depth++
	defer func() { s.depth-- }()
	switch u := t.Underlying().(type) {
	case *types.Basic:
		return s.basic(t, u, name)
	case *types.Pointer:
		value, err := s.value(u.Elem(), name)
		variable := s.name(name + "Value")
		s.line("%s := %s", variable, value)
		return "&" + variable, err
	case *types.Slice:
		if isBytes(t) {
			return s.convert(t, s.param(name, target.Param{Type: "[]byte"})), nil
		}
		n := maxElements + 1 - min(s.depth, maxElements)
		elements, err := s.elements(n, func() (string, error) { return s.value(u.Elem(), name) })
		return fmt.Sprintf("%s{%s}[:%s]", s.typeName(t), elements, s.count(name+"Len", n+1)), err
	case *types.Array:
		if spelling(u.Elem()) == "byte" {
			variable := s.name(name + "Array")
			s.line("var %s %s\ncopy(%[1]s[:], %[3]s)", variable, s.typeName(t), s.param(name, target.Param{Type: "[]byte"}))
			return variable, nil
		}
		elements, err := s.elements(min(int(u.Len()), maxElements+1), func() (string, error) { return s.value(u.Elem(), name) })
		return s.typeName(t) + "{" + elements + "}", err
	case *types.Map:
		elements, err := s.elements(2, func() (string, error) {
			key, keyErr := s.value(u.Key(), "key")
			value, err := s.value(u.Elem(), name)
			return key + ": " + value, errors.Join(keyErr, err)
		})
		return s.typeName(t) + "{" + elements + "}", err
	case *types.Struct:
		return s.structure(t, u), nil
	case *types.Interface:
		if u.Empty() {
			return s.dynamic(name), nil
		}
	}
	return "", errNoLiteral
}

func (s *script) basic(t types.Type, u *types.Basic, name string) (string, error) {
	constants := s.constants(namedOf(t))
	// Large constants are units or masks, and not the only values.
	isEnum := len(constants) > 1 && !slices.ContainsFunc(constants, func(c types.Object) bool {
		n, _ := constant.Float64Val(constant.ToFloat(c.(*types.Const).Val()))
		return n > 2*float64(maxConstants)
	})
	switch {
	case isEnum:
		return s.oneOf(name, t, constants), nil
	case u.Info()&types.IsBoolean != 0:
		return s.convert(t, s.flag(name)), nil
	case u.Info()&(types.IsInteger|types.IsFloat|types.IsString) == 0 || u.Kind() == types.Uintptr:
		return "", errNoLiteral
	}
	return s.convert(t, s.param(name, target.Param{Type: types.Typ[u.Kind()].Name()})), nil
}

func (s *script) elements(n int, element func() (string, error)) (string, error) {
	var list []string
	for range n {
		value, err := element()
		if err != nil {
			return "", err
		}
		list = append(list, value)
	}
	return strings.Join(list, ", "), nil
}

// count returns a number below n that the fuzzer picks.
func (s *script) count(name string, n int) string {
	var numbers []string
	for i := range n {
		numbers = append(numbers, strconv.Itoa(i))
	}
	return fmt.Sprintf("%s%%%d", s.param(name, target.Param{Type: "uint8", Choices: numbers}), n)
}

// structure returns a literal with each field that both revisions have, and that can be made.
func (s *script) structure(t types.Type, u *types.Struct) string {
	var fields strings.Builder
	for f := range u.Fields() {
		if !f.Exported() || asksToQuit.MatchString(f.Name()) || namedOf(t) != nil && !s.comparing.isKept(f, namedOf(t)) {
			continue
		}
		_ = s.try(func() error { // One that cannot stays zero.
			value, err := s.value(f.Type(), f.Name())
			if err == nil {
				fields.WriteString("\n" + f.Name() + ": " + value + ",")
			}
			return err
		})
	}
	if fields.Len() > 0 {
		fields.WriteString("\n")
	}
	return s.typeName(t) + "{" + fields.String() + "}"
}

// dynamic returns a value of type any: a text, a number, or what some JSON holds.
func (s *script) dynamic(name string) string {
	text, decoded := s.param(name, target.Param{Type: "string", Examples: []string{`{"a":[1.5,"b",true,null]}`}}), s.name("decoded")
	s.line("var %s %s\n_ = json.Unmarshal([]byte(%s), &%[1]s)", decoded, s.any, text)
	number := s.param(name+"Number", target.Param{Type: "int64"})
	return s.choice(name+"Type", s.any, []string{decoded, text, number, "int(" + number + ")", "uint64(" + number + ")"})
}
