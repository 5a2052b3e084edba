package auto

import (
	"fmt"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/gosrc"
	"github.com/gnaw-fuzz/gnaw/internal/target"
)

// A pair is a function that reads a type's values, and the method that writes them.
type pair struct {
	read, write *callee
	value       types.Type
}

// describesOnly matches the doc of a String method whose text is for people, and not meant to be parsed.
var describesOnly = regexp.MustCompile(`(?i)debug|human|readable|logg|diagnos|descri|summary|pretty|display|redact|original`)

// pairOf returns the pair in which a function reads, if the names say that it has one.
func (g *generator) pairOf(read subject) (p pair, ok bool) {
	p = pair{read: read.callee}
	var write *types.Func
	if read.receiver != nil {
		p.value = read.receiver
		format, unmarshals := strings.CutPrefix(read.Name(), "Unmarshal")
		if unmarshals && shape(read.sig) == "([]byte) error" {
			write = method(p.value, "Marshal"+format, "() []byte, error")
		}
	} else if read.sig.Results().Len() == 2 && returnsError(read.sig) && strings.HasPrefix(shape(read.sig), "(string) ") {
		p.value = read.sig.Results().At(0).Type()
		if named := namedOf(p.value); named != nil && !types.IsInterface(named) && slices.Contains(parserNames(named.Obj().Name()), read.Name()) {
			write = method(p.value, "String", "() string")
		}
	}
	if write == nil || !g.isOwn(write, g.pkg.Module) || namedOf(write.Signature().Recv().Type()) != namedOf(p.value) {
		return p, false
	}
	p.write = g.callee(write, p.value)
	return p, p.write.objection() == nil && (write.Name() != "String" || !describesOnly.MatchString(p.write.doc()))
}

// parserNames are the names of the function that reads what a type's String writes, and not one format among several.
func parserNames(typ string) []string {
	return []string{"Parse", "Parse" + typ, "FromString", typ + "FromString", "NewFromString", "New" + typ + "FromString", "New" + typ}
}

// roundTrip writes the check that what a value writes is read back as that value.
func (s *script) roundTrip(p pair) {
	typ := "[]byte"
	if p.read.sig.Recv() == nil {
		typ = "string"
	}
	input := s.param("input", target.Param{Type: typ, From: p.read.argument(0)})
	v, text, again := s.name("v"), s.name("written"), s.name("again")
	s.fuzzed, s.roots = slices.Concat(p.read.bodies, p.write.bodies), append(s.roots, s.node(p.write.Func))

	// A String may never have been meant to read back. Its target then has no input that passes, and so no finding.
	reject := "return"
	if p.write.Name() == "String" {
		reject = skip
	}
	s.read(p, v, input, reject)
	if isPointer(p.value) && p.read.sig.Recv() == nil {
		s.line("if %s == nil {\n%s\n}", v, reject)
	} else if !gosrc.IsBasic(namedOf(p.value), types.IsNumeric|types.IsBoolean) {
		s.line("if reflect.ValueOf(%s).IsZero() {\n%s // An empty value need not have a form of its own.\n}", v, reject)
	}
	if returnsError(p.write.sig) {
		s.line("%s, err := %s.%s()\nif err != nil {\nreturn\n}", text, v, p.write.Name())
	} else {
		s.line("%s := %s.%s()", text, v, p.write.Name())
	}
	s.read(p, again, text, fmt.Sprintf(`t.Fatalf("%s refuses what %s wrote, %%q: %%v", %s, err)`, p.read.Name(), p.write.Name(), text))

	differs := fmt.Sprintf(`t.Fatalf("%s wrote %%q, which reads back as another value", %s)`, p.write.Name(), text)
	second := s.name("second")
	switch unequal := inequality(p, again, v); {
	case unequal != "":
		s.line("if %s {\n%s\n}", unequal, differs)
	case contains(p.value, isUnordered):
		s.line("_ = %s", again) // Its text may differ from one call to the next.
	default:
		check := "if %s := %s.%s(); %[1]s != %[4]s {"
		if returnsError(p.write.sig) {
			check = "if %s, _ := %s.%s(); !bytes.Equal(%[1]s, %[4]s) {"
		}
		s.line(check, second, again, p.write.Name(), text)
		s.line(`t.Fatalf("%s wrote %%q, which reads back as %%q", %s, %s)`+"\n}", p.write.Name(), text, second)
	}
}

// read writes the lines that read text into a new variable, and run the given statement if that fails.
func (s *script) read(p pair, variable, text, onError string) {
	if p.read.sig.Recv() == nil {
		s.line("%s, err := %s(%s)\nif err != nil {\n%s\n}", variable, s.mention(p.read.Func), text, onError)
		return
	}
	s.line("var %s %s\nif err := %s; err != nil {\n%s\n}", variable, s.typeName(namedOf(p.value)), s.unmarshal(variable, p.read, text), onError)
}

// unmarshal returns a call of an UnmarshalX method. UnmarshalJSON may rely on valid JSON, so it is called as usual.
func (s *script) unmarshal(variable string, c *callee, text string) string {
	s.roots = append(s.roots, s.node(c.Func))
	if c.Name() == "UnmarshalJSON" {
		return fmt.Sprintf("json.Unmarshal(%s, &%s)", text, variable)
	}
	return fmt.Sprintf("%s.%s(%s)", variable, c.Name(), text)
}

// inequality returns the condition that two values differ, or "" if only their texts can be compared. A value that holds
// a string may keep how it was spelled, and a float may be NaN, so == is left to those made of integers and bools.
func inequality(p pair, a, b string) string {
	named := namedOf(p.value)
	exact := !contains(named, func(t types.Type) bool {
		return hasBuffer(t) || !isArray(t) && (!isStruct(t) || isPointer(t)) && !gosrc.IsBasic(t, types.IsInteger|types.IsBoolean)
	})
	switch byPointer := isPointer(p.value) && p.read.sig.Recv() == nil; {
	case exact && byPointer:
		return fmt.Sprintf("*%s != *%s", a, b)
	case exact:
		return a + " != " + b
	}
	return ""
}

// hasBuffer reports whether a struct has a hidden array beside other fields, which may say how much of it is in use.
func hasBuffer(t types.Type) bool {
	s, ok := t.Underlying().(*types.Struct)
	return ok && s.NumFields() > 1 && slices.ContainsFunc(slices.Collect(s.Fields()), func(f *types.Var) bool { return !f.Exported() && isArray(f.Type()) })
}

func isArray(t types.Type) bool {
	_, ok := t.Underlying().(*types.Array)
	return ok
}

func isUnordered(t types.Type) bool {
	_, isMap := t.Underlying().(*types.Map)
	return isMap
}
