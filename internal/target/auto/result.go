package auto

import (
	"fmt"
	"go/types"
	"regexp"
	"slices"
)

const (
	// maxNesting is how many named types deep a result is followed, and maxCalls how many calls a target gets for that.
	maxNesting = 4
	maxCalls   = 60
	// maxSteps bounds an iteration that a short text can make endless, as a rule of recurrence does.
	maxSteps = 20
)

var (
	// changing matches the methods that change their receiver or wait, so that the order of calls would matter.
	changing = regexp.MustCompile(`^(Set|Add|Append|Insert|Remove|Delete|Clear|Reset|Close|Free|Release|Put|Push|Pop|Shift|Take|Flush|Init|Start|Stop|Run|Serve|Wait|Lock|Unlock|` +
		`Recv|Receive|Accept|Send|Cancel|Destroy|Dispose|Shutdown|Commit|Rollback|Advance|Consume|Unread|Back|Print|Dump|Debug|Reload|Save|New|Create|Unmarshal|Prev)([A-Z]|$)`)
	// advancing matches the methods with which a decoder or an iterator goes on.
	advancing = regexp.MustCompile(`^(Next|Scan|Read|Decode|Lex|Token|Skip|Parse)([A-Z]|$)`)
)

// use returns the lines that use a value as its callers do: they call its accessors, and use what those return and
// what it holds. Each named type is used in one place only.
func (s *script) use(value string, t types.Type, nesting int) (lines []string) {
	if len(s.fuzzed) >= maxCalls {
		return nil
	}
	if method(t, "Read", "([]byte) int, error") != nil && nesting == 0 {
		s.roots = append(s.roots, s.node(method(t, "Read", "([]byte) int, error")))
		if !mayBeNil(t) {
			value = "&" + value
		}
		return []string{fmt.Sprintf("_, _ = io.CopyN(io.Discard, %s, 1<<20)", value)}
	}
	if named := namedOf(t); named != nil && !isIterator(named) {
		if nesting++; !s.isOwn(named.Obj(), s.pkg.Module) || s.visited[named.Obj()] || nesting > maxNesting {
			return nil
		}
		s.visited[named.Obj()] = true
		if next := s.advancers(t); len(next) > 0 {
			return s.iterate(value, t, next, nesting)
		}
		lines = s.accessors(value, t, nesting)
	}
	return append(lines, s.parts(value, t, nesting)...)
}

// isIterator reports whether a type is iter.Seq or iter.Seq2.
func isIterator(named *types.Named) bool {
	return named.Obj().Pkg() != nil && named.Obj().Pkg().Path() == "iter"
}

// accessors returns a call of each method that only looks at the value, and needs nothing from the fuzzer.
func (s *script) accessors(value string, t types.Type, nesting int) (lines []string) {
	for _, m := range exportedMethods(t) {
		c := s.callee(m, t)
		if len(s.fuzzed) >= maxCalls || !s.isAccessor(c) || s.usesIterator(c, t) {
			continue
		}
		_ = s.try(func() error {
			call, err := s.fixedCall(value, c)
			if err != nil {
				return err
			}
			more := s.useResult(call, c.sig, nesting)
			if len(more) == 0 && s.isTrivial(c) {
				return errFixed
			} else if len(more) == 0 {
				more = []string{discard(c.sig, call)}
			}
			s.fuzzed, lines = append(s.fuzzed, c.bodies[0]), append(lines, more...)
			return nil
		})
	}
	return lines
}

func (g *generator) isAccessor(c *callee) bool {
	return len(c.bodies) > 0 && g.isOwn(c.Func, g.pkg.Module) && c.sig.Results().Len() > 0 && !changing.MatchString(c.Name()) && !g.advances(c) &&
		(returnsError(c.sig) || !g.quitsOnPurpose(c))
}

// usesIterator reports whether a method goes through another that returns an iterator. That may have no end, and the
// target takes its first values anyway.
func (g *generator) usesIterator(c *callee, t types.Type) bool {
	return slices.ContainsFunc(exportedMethods(t), func(m *types.Func) bool {
		_, iterates := lastResult(m.Signature()).Underlying().(*types.Signature)
		return iterates && m != c.Func && slices.Contains(g.reachOf(c), g.node(m))
	})
}

// fixedCall returns a call of a method that is harmless, with arguments that are always the same.
func (s *script) fixedCall(value string, c *callee) (string, error) {
	if firstEffect(s.reachOf(c)) != "" {
		return "", errFixed
	}
	s.fixed = true
	defer func() { s.fixed = false }()
	return s.call(value, c)
}

// useResult returns the lines that make a call and use its first result, or none if that has no use.
func (s *script) useResult(call string, sig *types.Signature, nesting int) []string {
	if sig.Results().Len() == 0 {
		return nil
	}
	t := sig.Results().At(0).Type()
	if _, isList := t.(*types.Slice); isList && sig.Results().Len() == 1 {
		return s.use(call, t, nesting)
	}
	name, lines := s.useAs(t, nesting)
	if len(lines) == 0 {
		return nil
	}
	return outcomeOf(sig, name, true).then(call, lines)
}

// useAs returns the lines that use a new variable of a type, and its name. That is blank if there are none.
func (s *script) useAs(t types.Type, nesting int) (name string, lines []string) {
	name = s.nameFor(t)
	if lines = s.use(name, t, nesting); len(lines) == 0 {
		delete(s.names, name)
		return "_", nil
	}
	return name, lines
}

// parts returns the lines that use a value's exported fields, its elements, or what it yields.
func (s *script) parts(value string, t types.Type, nesting int) (lines []string) {
	unlessNil := func(part string, t types.Type, lines []string) []string {
		if mayBeNil(t) {
			return block("if "+part+" != nil", lines)
		}
		return lines
	}
	under := t.Underlying()
	if named := namedOf(t); named != nil && isPointer(t) {
		if under = named.Underlying(); !isStruct(named) {
			return nil
		}
	}
	switch u := under.(type) {
	case *types.Struct:
		for f := range u.Fields() {
			if part := value + "." + f.Name(); f.Exported() && f.Embedded() && isStruct(f.Type()) {
				lines = append(lines, unlessNil(part, f.Type(), s.embedded(part, f.Type(), nesting))...)
			} else if f.Exported() {
				lines = append(lines, unlessNil(part, f.Type(), s.use(part, f.Type(), nesting))...)
			}
		}
	case *types.Slice, *types.Map:
		elem := u.(interface{ Elem() types.Type }).Elem()
		name, inner := s.useAs(elem, nesting)
		lines = block(fmt.Sprintf("for _, %s := range %s", name, value), unlessNil(name, elem, inner))
	case *types.Signature:
		lines = s.yielded(value, u, nesting)
	}
	return lines
}

// embedded uses the fields of an embedded struct. Its methods have been called as those of the outer one.
func (s *script) embedded(value string, t types.Type, nesting int) []string {
	named := namedOf(t)
	if named == nil || !s.isOwn(named.Obj(), s.pkg.Module) || s.visited[named.Obj()] {
		return nil
	}
	s.visited[named.Obj()] = true
	return s.parts(value, t, nesting)
}

func isStruct(t types.Type) bool {
	if named := namedOf(t); named != nil {
		t = named
	}
	_, ok := t.Underlying().(*types.Struct)
	return ok
}

// yielded returns the lines that take the first values from a function that is an iterator, of either style.
func (s *script) yielded(value string, sig *types.Signature, nesting int) []string {
	if sig.Params().Len() == 0 && sig.Results().Len() == 2 && isBool(lastResult(sig)) {
		return s.loop(value+"()", sig, fmt.Sprint(maxSteps), nil, nesting)
	}
	if sig.Params().Len() != 1 || sig.Results().Len() > 0 {
		return nil
	}
	yield, ok := sig.Params().At(0).Type().Underlying().(*types.Signature)
	if !ok || yield.Results().Len() != 1 || !isBool(lastResult(yield)) || yield.Variadic() {
		return nil
	}
	count := s.name("count")
	return []string{count + " := 0", fmt.Sprintf("%s(%s bool {\n%s++\nreturn %[3]s < %d\n})", value, s.literalStart(yield), count, maxSteps)}
}

// advancers returns the methods that make a type a decoder or an iterator: they go on, and say when there is no more.
func (g *generator) advancers(t types.Type) (found []*callee) {
	for _, m := range exportedMethods(t) {
		if c := g.callee(m, t); g.advances(c) {
			found = append(found, c)
		}
	}
	return found
}

func (g *generator) advances(c *callee) bool {
	return advancing.MatchString(c.Name()) && !g.takesTextItself(c) && (returnsError(c.sig) || isBool(lastResult(c.sig)))
}

// iterate returns a loop over an iterator. A decoder's other methods have targets of their own.
func (s *script) iterate(value string, t types.Type, advancers []*callee, nesting int) []string {
	for _, c := range advancers {
		if c.Name() != "Next" {
			continue
		}
		if call, err := s.fixedCall(value, c); err == nil {
			s.fuzzed = append(s.fuzzed, c.bodies...)
			return s.loop(call, c.sig, fmt.Sprint(maxSteps), s.current(value, t, c, nesting), nesting)
		}
	}
	return nil
}

// current returns the lines that look at an iterator after a step that returns nothing but whether it got anywhere.
func (s *script) current(value string, t types.Type, step *callee, nesting int) []string {
	if shape(step.sig) != "() bool" {
		return nil
	}
	return s.accessors(value, t, nesting)
}

// loop returns the lines that repeat a call until it fails, and use each result. The others run after each call.
func (s *script) loop(call string, sig *types.Signature, bound string, others []string, nesting int) []string {
	name, lines := s.useAs(sig.Results().At(0).Type(), nesting)
	return block("for i := 0; i <= "+bound+"; i++", slices.Concat(outcomeOf(sig, name, true).orLeave(call, "break"), lines, others))
}
