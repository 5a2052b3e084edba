package auto

import (
	"errors"
	"fmt"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/target"
)

// A subject is the function that a target is about.
type subject struct {
	*callee
	name     string       // such as Decoder.Decode
	receiver *types.Named // nil for a function
	decodes  bool         // it is a method that reads on in the text that its receiver was made from
	serves   bool         // it returns a handler of another module's, which has no target of its own
}

func (g *generator) newSubject(c *callee, receiver *types.Named) subject {
	sub := subject{callee: c, name: c.Name(), receiver: receiver}
	if receiver != nil {
		sub.name = receiver.Obj().Name() + "." + sub.name
		sub.decodes = g.advances(c) && !g.takesText(c) && slices.ContainsFunc(g.constructors(receiver), g.takesText)
	}
	return sub
}

// subjectOf describes a function or a method, and reports whether text can get to it.
func (g *generator) subjectOf(c *callee, receiver *types.Named) (sub subject, ok bool) {
	if len(c.bodies) == 0 {
		return sub, false
	}
	switch sub = g.newSubject(c, receiver); {
	case receiver == nil:
		if c.sig.Results().Len() > 0 {
			result := c.sig.Results().At(0).Type()
			sub.serves = isHandler(result) && (namedOf(result) == nil || !g.isOwn(namedOf(result).Obj(), g.pkg.Module))
		}
		return sub, sub.serves || g.takesText(c)
	case types.IsInterface(receiver) && len(g.constructors(receiver)) == 0:
		return sub, false
	}
	return sub, sub.decodes || g.takesText(c) || g.isTextReceiver(c, receiver)
}

// isTextReceiver reports whether a method's receiver is itself text that callers convert, with no constructor to check it.
func (g *generator) isTextReceiver(c *callee, receiver *types.Named) bool {
	_, isText := g.textFormOf(receiver)
	return isText && !types.IsInterface(receiver) && !isUnmarshaler(c) && (returnsError(c.sig) || isString(receiver)) && len(g.constructors(receiver)) == 0
}

var unmarshalName = regexp.MustCompile(`^(Unmarshal\w*|GobDecode|Scan)$`)

// isUnmarshaler reports whether a method is one that fills a zero value.
func isUnmarshaler(c *callee) bool {
	return c.sig.Recv() != nil && unmarshalName.MatchString(c.Name()) && (shape(c.sig) == "([]byte) error" || isScanner(c))
}

// fuzz writes a call of a subject with the fuzzer's text, and then the use of its result.
func (s *script) fuzz(sub subject) error {
	value, err := s.receiver(sub)
	if err != nil {
		return err
	}
	var call string
	if isUnmarshaler(sub.callee) && !isScanner(sub.callee) {
		call = s.unmarshal(value, sub.callee, s.param("data", target.Param{Type: "[]byte", From: sub.argument(0)}))
	} else if call, err = s.call(value, sub.callee); err != nil {
		return err
	}
	s.fuzzed = append(s.fuzzed, sub.bodies[0])
	switch {
	case sub.serves:
		return s.serve(call, sub.sig)
	case len(s.texts()) == 0:
		return errors.New("none of its arguments is input")
	case sub.decodes && !strings.HasPrefix(sub.Name(), "Parse"):
		// No decoder finds more items than there are bytes, and a method that only looks ahead never fails.
		s.visited[sub.receiver.Obj()] = true
		s.lines = append(s.lines, s.loop(call, sub.sig, "len("+s.texts()[0].Name+")", s.current(value, sub.receiver, sub.callee, 1), 0)...)
		return nil
	}
	return s.useOutcome(call, sub, value)
}

// useOutcome writes a call and the use of what it made: its result, or the receiver that it filled.
func (s *script) useOutcome(call string, sub subject, receiver string) error {
	name, lines := "_", []string(nil)
	parses := isUnmarshaler(sub.callee) || decodingName.MatchString(sub.Name())
	switch results := sub.sig.Results(); {
	case s.makesDecoder(sub.callee):
		return errors.New("the targets of its result's methods call it")
	case sub.receiver != nil && parses && results.Len() == 1 && returnsError(sub.sig):
		lines = s.use(receiver, sub.receiver, 1)
	case results.Len() > 0 && !makesEmpty(sub.callee) && (sub.receiver == nil || parses):
		name, lines = s.useAs(results.At(0).Type(), 0)
	}
	switch {
	case len(lines) > 0:
		s.lines = slices.Concat(s.lines, outcomeOf(sub.sig, name, sub.mayReturnNil()).orLeave(call, "return"), lines)
	case s.isTrivial(sub.callee):
		return errors.New("it only keeps or compares its input")
	default:
		s.line("%s", discard(sub.sig, call))
	}
	return nil
}

// makesDecoder reports whether a function only sets up one of the package's decoders.
func (g *generator) makesDecoder(c *callee) bool {
	named := namedOf(lastResult(c.sig))
	return c.sig.Recv() == nil && c.sig.Results().Len() == 1 && named != nil && named.Obj().Pkg() == g.home && len(g.advancers(named)) > 0 &&
		len(g.constructors(named)) > 0 && g.constructors(named)[0].Func == c.Func
}

var labelName = regexp.MustCompile(`(?i)(name|key|id|label|prefix|tag|title|kind|type)$`)

// makesEmpty reports whether a function returns a value that its caller has yet to fill, and only gives that a name.
func makesEmpty(c *callee) bool {
	return makesNew.MatchString(c.Name()) && !returnsError(c.sig) && slices.ContainsFunc(slices.Collect(c.sig.Params().Variables()), func(p *types.Var) bool {
		return labelName.MatchString(p.Name())
	})
}

// receiver writes what makes a method's receiver, and returns its name. That is "" for a function.
func (s *script) receiver(sub subject) (string, error) {
	c, receiver, as := sub.callee, sub.receiver, asReceiver
	if sub.decodes {
		as = asDecoder
	}
	switch {
	case receiver == nil:
		return "", nil
	case isUnmarshaler(c) && receiver.Obj().Exported() && !types.IsInterface(receiver) && receiver.TypeParams() == nil:
		name := s.nameFor(receiver)
		if isUnordered(receiver) {
			s.line("%s := %s{}", name, s.typeName(receiver))
		} else {
			s.line("var %s %s", name, s.typeName(receiver))
		}
		return name, nil
	case s.isTextReceiver(c, receiver):
		form, _ := s.textFormOf(receiver)
		name := s.nameFor(receiver)
		s.line("%s := "+form.format, name, s.param("input", target.Param{Type: form.typ}))
		return name, nil
	}
	name, err := s.construct(receiver, as)
	if _, isBasic := receiver.Underlying().(*types.Basic); err != nil && isBasic && receiver.Obj().Exported() && isPointer(c.sig.Recv().Type()) {
		name, err = s.nameFor(receiver), nil // The method sets it, as that of a flag.Value does.
		s.line("var %s %s", name, s.typeName(receiver))
	}
	if err != nil {
		return "", fmt.Errorf("gnaw can call no constructor of %s: %w", receiver.Obj().Name(), err)
	}
	return name, nil
}
