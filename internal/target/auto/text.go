package auto

import (
	"errors"
	"fmt"
	"go/types"
	"regexp"
	"slices"

	"github.com/gnaw-fuzz/gnaw/internal/target"
)

// A textForm is how the fuzzer's text becomes an argument.
type textForm struct {
	typ    string // of the fuzz function's parameter
	format string // with %s for that parameter
}

// textForms has the form for each standard type that carries text.
var textForms = map[string]textForm{
	"string":          {"string", "%s"},
	"[]byte":          {"[]byte", "%s"},
	"[]rune":          {"string", "[]rune(%s)"},
	"[]string":        {"string", "strings.Fields(%s)"},
	"io.ReadCloser":   {"[]byte", "io.NopCloser(bytes.NewReader(%s))"},
	"*bufio.Reader":   {"[]byte", "bufio.NewReader(bytes.NewReader(%s))"},
	"*bufio.Scanner":  {"[]byte", "bufio.NewScanner(bytes.NewReader(%s))"},
	"*bytes.Reader":   {"[]byte", "bytes.NewReader(%s)"},
	"*strings.Reader": {"string", "strings.NewReader(%s)"},
}

// textFormOf returns the form in which a type carries text, if it does. A string type with constants is a choice.
func (g *generator) textFormOf(t types.Type) (textForm, bool) {
	if form, ok := textForms[spelling(t)]; ok {
		return form, true
	}
	if g.isReader(t) {
		return textForms["*bytes.Reader"], true
	}
	named, _ := types.Unalias(t).(*types.Named)
	if named == nil || !named.Obj().Exported() || !isString(t) && !isBytes(t) || len(g.constants(named)) > 0 ||
		g.graph[named.Obj().Pkg().Path()].Standard && named.Obj().Name() != "RawMessage" {
		return textForm{}, false
	}
	return textForm{spelling(t.Underlying()), types.TypeString(named, g.qualifier) + "(%s)"}, true
}

// isReader reports whether t is an interface that reads, and that a *bytes.Reader implements.
func (g *generator) isReader(t types.Type) bool {
	iface, ok := t.Underlying().(*types.Interface)
	return ok && slices.ContainsFunc(exportedMethods(t), func(m *types.Func) bool { return reading.MatchString(m.Name()) }) &&
		types.Implements(types.NewPointer(g.Import("bytes").Scope().Lookup("Reader").Type()), iface)
}

// takesText reports whether a parameter of the function is text, a request, or made from text by its constructor.
func (g *generator) takesText(c *callee) bool {
	return g.takesTextItself(c) || slices.ContainsFunc(slices.Collect(c.sig.Params().Variables()), func(p *types.Var) bool {
		return g.isSource(p.Type())
	})
}

func (g *generator) takesTextItself(c *callee) bool {
	for p := range c.sig.Params().Variables() {
		t := p.Type()
		if list, ok := t.(*types.Slice); ok && c.sig.Variadic() && (isBytes(list.Elem()) || g.isReader(list.Elem())) {
			t = list.Elem()
		}
		if _, ok := g.textFormOf(t); ok || spelling(t) == requestType || takesBytesAsAny(c, p) {
			return true
		}
	}
	return false
}

// isSource reports whether t is the module's own kind of reader, as a lexer or a buffer is.
func (g *generator) isSource(t types.Type) bool {
	named := namedOf(t)
	return named != nil && sourceName.MatchString(named.Obj().Name()) && slices.ContainsFunc(g.constructors(t), g.takesTextItself)
}

// takesBytesAsAny reports whether a parameter of type any is one that callers pass bytes to.
func takesBytesAsAny(c *callee, p *types.Var) bool {
	return isScanner(c) || isAny(p.Type()) && returnsError(c.sig) && p.Name() == "source" && decodingName.MatchString(c.Name())
}

// isScanner reports whether the function is the Scan of database/sql, which is given a column's bytes.
func isScanner(c *callee) bool {
	return c.Name() == "Scan" && c.sig.Params().Len() == 1 && isAny(c.sig.Params().At(0).Type()) && returnsError(c.sig) && !c.sig.Variadic()
}

var (
	reading      = regexp.MustCompile(`^Read`)
	sourceName   = regexp.MustCompile(`(Reader|Lexer|Scanner|Tokenizer|Decoder|Source|Input|Stream)$`)
	fileArgument = regexp.MustCompile(`(?i)(file(name|path)?|path|dir(name|ectory)?|folder|root|glob|location)s?$|^(fn|fname|name)$`)
	globFunction = regexp.MustCompile(`Glob($|[A-Z])`)
	bufferName   = regexp.MustCompile(`^(dst|dest|out|output|into|scratch)$`)
	fills        = regexp.MustCompile(`^(Read|ReadAt|ReadFull|Put\w*|MarshalTo\w*|EncodeTo\w*|Fill\w*|Append\w*|Sum)$`)
	formatName   = regexp.MustCompile(`^(fmt|format)$`)
)

var errFixed = errors.New("it needs an argument from the fuzzer")

// text returns the fuzzer's text as argument i of a function.
func (s *script) text(c *callee, i int, form textForm) (string, error) {
	p := c.sig.Params().At(i)
	switch {
	case s.fixed:
		return "", errFixed
	case s.unpacksInto(c) == i:
		return nowhere, nil
	case isBytes(p.Type()) && isBuffer(c, i):
		if i == 0 && c.sig.Results().Len() > 0 && isBytes(c.sig.Results().At(0).Type()) {
			return "nil", nil // It appends.
		}
		if !c.isCompared {
			return "", fmt.Errorf("%s is a buffer, whose size is the caller's duty", p.Name())
		}
	case form.typ == "string" && (fileArgument.MatchString(p.Name()) || globFunction.MatchString(c.Name())) && slices.ContainsFunc(s.reachOf(c), readsFile):
		return "", fmt.Errorf("%s names a file", p.Name())
	case c.isCompared:
	case s.cutsUnchecked(c, i) && !decodingName.MatchString(c.Name()) && s.hasCallers(c):
		return "", fmt.Errorf("it takes the form of %s for granted, as the module's own calls of it may", p.Name())
	case isFormat(c, i):
		return "", fmt.Errorf("%s is a format, which is the caller's own text", p.Name())
	}
	name := p.Name()
	if name == "" || name == "_" || mayBeNil(p.Type()) || s.isPackageName(name) || len(name) == 1 && name != "s" && name != "b" {
		name = map[string]string{"string": "input", "[]byte": "data"}[form.typ]
	}
	param := target.Param{Type: form.typ, From: c.argument(i)}
	if form.typ == "[]byte" && s.unpacksInto(c) >= 0 {
		param.Examples = harmlessArchives()
	}
	return fmt.Sprintf(form.format, s.param(name, param)), nil
}

// isFormat reports whether a string parameter says how to print the other arguments, with no way to refuse a bad one.
func isFormat(c *callee, i int) bool {
	params := c.sig.Params()
	printf := c.sig.Variadic() && i == params.Len()-2 && isAny(params.At(i+1).Type().(*types.Slice).Elem())
	named := formatName.MatchString(params.At(i).Name()) && params.Len() > 1
	return spelling(params.At(i).Type()) == "string" && (printf && named || (printf || named) && !returnsError(c.sig))
}

// isBuffer reports whether a []byte parameter is one that the function fills.
func isBuffer(c *callee, i int) bool {
	return bufferName.MatchString(c.sig.Params().At(i).Name()) || i == 0 && fills.MatchString(c.Name()) && (c.sig.Recv() != nil || c.sig.Params().Len() > 1)
}

// argument identifies parameter i in the function's declaration. It is zero if that gives it no name.
func (c *callee) argument(i int) target.Argument {
	if len(c.bodies) == 0 {
		return target.Argument{}
	}
	for _, field := range c.bodies[0].Type.Params.List {
		if i < len(field.Names) && field.Names[i].Name != "_" {
			return target.Argument{Call: c.bodies[0].call(), Name: field.Names[i].Name}
		} else if i -= len(field.Names); i < 0 {
			break
		}
	}
	return target.Argument{}
}
