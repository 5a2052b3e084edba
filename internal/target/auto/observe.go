package auto

import (
	"errors"
	"go/types"
	"slices"

	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/target/compare"
)

// observe writes what prepares a call, and notes the call with the variables that hold what it does.
func (s *script) observe(sub subject) error {
	receiver, err := s.comparedReceiver(sub)
	if err != nil {
		return err
	}
	call, err := s.call(receiver, sub.callee)
	if err != nil {
		return err
	}
	if s.observed.call = call; sub.decodes {
		steps := s.count("steps", 16)
		s.line("for i := 0; i < int(%s); i++ {\n%s\n}", steps, discard(sub.sig, call))
	}
	for result := range sub.sig.Results().Variables() {
		name := compare.ResultName
		if isError(result.Type()) {
			name = "gotErr"
		}
		s.observed.results = append(s.observed.results, s.name(name))
	}
	if receiver != "" && !sub.decodes && (isPointer(sub.sig.Recv().Type()) || isUnordered(sub.receiver)) {
		s.observed.others = append(s.observed.others, receiver)
	}
	if len(s.observed.results)+len(s.observed.others) == 0 && s.isTrivial(sub.callee) {
		return errors.New("it has no result, and changes no argument")
	}
	if len(s.params) == 0 {
		s.param("unused", target.Param{Type: "bool"}) // Go fuzzes no function without one.
	}
	return nil
}

func (s *script) comparedReceiver(sub subject) (string, error) {
	if sub.receiver != nil && !isUnmarshaler(sub.callee) && s.isLiteral(sub.receiver) {
		var value string
		if s.try(func() (err error) {
			value, err = s.value(sub.receiver, lowerFirst(sub.receiver.Obj().Name())+"Value")
			return err
		}) == nil {
			name := s.nameFor(sub.receiver)
			s.line("%s := %s", name, value)
			return name, nil
		}
	}
	return s.receiver(sub)
}

// An observation is a call, with the variables to compare once it has returned.
type observation struct {
	call    string
	results []string
	others  []string // its receiver, and the arguments that it can write to
}

// keep puts an argument into a variable if the function can write to it, and returns what to pass.
func (s *script) keep(value, name string, t types.Type) string {
	_, isText := s.textFormOf(t)
	switch t.Underlying().(type) {
	case *types.Slice, *types.Map, *types.Pointer, *types.Interface:
		if value == "nil" || isText && !isBytes(t) || spelling(t) == requestType || standardValues[spelling(t)] != "" {
			return value
		}
		return s.observeVariable(name, value)
	}
	return value
}

func (s *script) observeVariable(name, value string) string {
	if !s.names[value] {
		name = s.name(name)
		s.line("%s := %s", name, value)
		value = name
	}
	if !slices.Contains(s.observed.others, value) {
		s.observed.others = append(s.observed.others, value)
	}
	return value
}

// accessorsOf returns the methods that show the state of a value in both revisions, and need no argument.
func (g *generator) accessorsOf(named *types.Named) (methods []*types.Func) {
	if known, ok := g.comparing.accessors[named.Obj()]; ok {
		return known
	}
	for _, m := range exportedMethods(named) {
		c := g.callee(m, named)
		// Another value of the same type, such as the negation, shows no more than this one.
		derives := c.sig.Results().Len() > 0 && namedOf(c.sig.Results().At(0).Type()) == named && !isPointer(c.sig.Results().At(0).Type())
		if c.sig.Params().Len() == 0 && !derives && g.isAccessor(c) && c.objection() == nil && !g.usesIterator(c, named) &&
			g.comparing.isKept(m, named) && g.effectOfEither([]*node{g.node(m)}) == nil {
			methods = append(methods, m)
		}
	}
	// The first that differs is the one that is shown.
	slices.SortStableFunc(methods, func(a, b *types.Func) int { return compareBools(a.Name() != "String", b.Name() != "String") })
	g.comparing.accessors[named.Obj()] = methods
	return methods
}

func (g *generator) accessorsOfResults(c *callee) (nodes []*node) {
	for result := range c.sig.Results().Variables() {
		contains(result.Type(), func(t types.Type) bool {
			if named := namedOf(t); named != nil && g.isOwn(named.Obj(), g.pkg.Module) {
				for _, m := range g.accessorsOf(named) {
					nodes = append(nodes, g.node(m))
				}
			}
			return false
		})
	}
	return nodes
}
