package auto

import (
	"errors"
	"fmt"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain"
)

// A generator writes the targets of one package.
type generator struct {
	*program
	*importNames
	pkg     toolchain.Package
	home    *types.Package
	listing target.Listing // of the written targets
	any     string         // how the module's Go version spells it

	tested         map[*node]bool // what the written targets reach
	constructorsOf map[*types.Named][]*callee
	reached        map[*types.Func][]*node

	drafts  []*draft
	skipped []target.Skipped
}

// A draft is a target with all that it was made from.
type draft struct {
	target.Target
	*script
	subject   *function
	doc       string  // what it does, after its name
	unreached []*node // what it reaches of the module, and no written target does
}

func newGenerator(p *program, pkg toolchain.Package, written target.Listing) *generator {
	g := &generator{
		program: p, pkg: pkg, home: p.packages[pkg.ImportPath], listing: written, any: "any",
		tested: map[*node]bool{}, constructorsOf: map[*types.Named][]*callee{}, reached: map[*types.Func][]*node{},
	}
	g.importNames = newImportNames(p.graph, pkg)
	if !g.atLeast("go1.18") {
		g.any = "interface{}"
	}
	for _, n := range p.reach(p.written...) {
		g.tested[n] = true
	}
	return g
}

// generate returns the package's drafts, and notes the functions that it skips.
func (g *generator) generate() []*draft {
	var receivers []*types.Named
	for _, obj := range g.exported(g.home) {
		t := obj.Type()
		if fn, ok := obj.(*types.Func); ok {
			g.consider(g.callee(fn, nil), nil)
			if fn.Signature().Results().Len() == 0 {
				continue
			}
			t = fn.Signature().Results().At(0).Type() // An unexported type's methods can be called on a result.
		} else if _, isType := obj.(*types.TypeName); !isType {
			continue
		}
		if named := namedOf(t); named != nil && named.Obj().Pkg() == g.home && !slices.Contains(receivers, named) {
			receivers = append(receivers, named)
		}
	}
	for _, named := range receivers {
		for _, m := range exportedMethods(named) {
			// The method of an embedded type is fuzzed there, if it can be.
			declaredBy := namedOf(m.Signature().Recv().Type())
			if g.isOwn(m, g.pkg.Module) && !g.inTest(m) && (declaredBy == nil || declaredBy.Obj() == named.Obj() || !declaredBy.Obj().Exported()) {
				g.consider(g.callee(m, named), named)
			}
		}
	}
	g.writeFiles()
	slices.SortStableFunc(g.skipped, func(a, b target.Skipped) int { return strings.Compare(a.Func, b.Func) })
	return g.drafts
}

// consider drafts the targets of a function or a method, or notes why it has none. One that gets no text is passed over.
func (g *generator) consider(c *callee, receiver *types.Named) {
	name, as := c.Name(), asReceiver
	if receiver != nil {
		if name = receiver.Obj().Name() + "." + name; g.advances(c) && !g.takesText(c) {
			as = asDecoder
		}
	}
	serves := receiver == nil && c.sig.Results().Len() > 0 && isHandler(c.sig.Results().At(0).Type()) && !g.isOwn(namedOrFunc(c), g.pkg.Module)
	decodes := as == asDecoder && slices.ContainsFunc(g.constructors(receiver), g.takesText)
	onText := receiver != nil && g.isTextReceiver(c, receiver)
	if len(c.bodies) == 0 || !g.takesText(c) && !serves && !decodes && !onText ||
		receiver != nil && types.IsInterface(receiver) && len(g.constructors(receiver)) == 0 {
		return
	}
	s := g.newScript()
	err := g.objectToFuzzing(c)
	if err == nil {
		err = s.fuzz(c, receiver, as, serves)
	}
	if err == nil {
		err = g.add(s, c, name, "", "gives "+name+" any input")
	}
	if err != nil {
		g.skip(c.bodies[0], name, err)
	}
	if p, ok := g.pairOf(c, typeOrNil(receiver)); ok && c.objection() == nil {
		s := g.newScript()
		if s.roundTrip(p) == nil {
			_ = g.add(s, c, name, "_RoundTrip", fmt.Sprintf("checks that %s reads back what %s writes", name, p.write.Name()))
		}
	}
}

func typeOrNil(named *types.Named) types.Type {
	if named == nil {
		return nil
	}
	return named
}

// namedOrFunc returns the named type of a function's first result.
func namedOrFunc(c *callee) types.Object { return namedOf(c.sig.Results().At(0).Type()).Obj() }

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

// objectToFuzzing returns why a function is to get no target, whatever its arguments, or nil.
func (g *generator) objectToFuzzing(c *callee) error {
	if err := c.objection(); err != nil {
		return err
	}
	switch why := firstEffect(g.reachOf(c)); {
	case why != "":
		return errors.New(why)
	case slices.Contains(g.graph[g.pkg.ImportPath].Imports, "testing") && len(g.pkg.TestGoFiles) == 0:
		return errors.New("its package is a helper for tests")
	case isInternal(g.pkg.ImportPath) && g.isLibrary && !returnsError(c.sig) && !strings.Contains(shape(c.sig), "net/http."):
		return errors.New("it is internal and cannot return an error, so its callers decide what it gets")
	}
	return nil
}

// fuzz writes a call of a function with the fuzzer's text, and then the use of its result.
func (s *script) fuzz(c *callee, receiver *types.Named, as role, serves bool) error {
	value, err := s.receiver(c, receiver, as)
	if err != nil {
		return err
	}
	var call string
	if receiver != nil && isUnmarshaler(c) && !isScanner(c) {
		call = s.unmarshal(value, c, s.param("data", target.Param{Type: "[]byte", From: c.argument(0)}))
	} else if call, err = s.call(value, c); err != nil {
		return err
	}
	s.fuzzed = append(s.fuzzed, c.bodies[0])
	switch {
	case serves:
		handler := s.name("handler")
		s.lines = append(s.lines, outcomeOf(c.sig, handler, false).orLeave(call, skip)...)
		s.roots = append(s.roots, s.node(s.Import("net/http").Scope().Lookup("Handler").Type().Underlying().(*types.Interface).Method(0)))
		request, err := s.request(target.Argument{})
		s.line("%s.ServeHTTP(httptest.NewRecorder(), %s)", handler, request)
		return err
	case len(s.texts()) == 0:
		return errors.New("none of its arguments is input")
	case as == asDecoder && !strings.HasPrefix(c.Name(), "Parse"):
		// No decoder finds more items than there are bytes, and a method that only looks ahead never fails.
		s.visited[receiver.Obj()] = true
		s.lines = append(s.lines, s.loop(call, c.sig, "len("+s.texts()[0].name+")", s.current(value, receiver, c, 1), 0)...)
		return nil
	}
	return s.useOutcome(call, c, value, receiver)
}

// useOutcome writes a call and the use of what it made: its result, or the receiver that it filled.
func (s *script) useOutcome(call string, c *callee, value string, receiver *types.Named) error {
	name, lines := "_", []string(nil)
	if receiver != nil && c.sig.Results().Len() == 1 && returnsError(c.sig) && (isUnmarshaler(c) || decodingName.MatchString(c.Name())) {
		lines = s.use(value, receiver, 1)
	} else if s.makesDecoder(c) {
		return errors.New("the targets of its result's methods call it")
	} else if c.sig.Results().Len() > 0 && !makesEmpty(c) && (receiver == nil || decodingName.MatchString(c.Name())) {
		name, lines = s.useAs(c.sig.Results().At(0).Type(), 0)
	}
	switch {
	case len(lines) > 0:
		s.lines = slices.Concat(s.lines, outcomeOf(c.sig, name, c.mayReturnNil()).orLeave(call, "return"), lines)
	case s.isTrivial(c):
		return errors.New("it only keeps or compares its input")
	default:
		s.line("%s", discard(c.sig, call))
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
func (s *script) receiver(c *callee, receiver *types.Named, as role) (string, error) {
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
		return "", fmt.Errorf("gnaw can call no constructor of %s", receiver.Obj().Name())
	}
	return name, nil
}

// add makes a draft of a script, unless that would do harm or nothing new.
func (g *generator) add(s *script, c *callee, name, suffix, doc string) error {
	reached := g.reach(s.roots...)
	if why := firstEffect(reached); why != "" {
		return errors.New(why)
	}
	subject := c.bodies[0]
	d := &draft{script: s, subject: subject, doc: doc, Target: target.Target{
		Key: target.Key{Package: g.pkg.ImportPath, Name: target.GeneratedPrefix + strings.ReplaceAll(name, ".", "_") + suffix},
		Dir: g.pkg.Dir, ModuleDir: g.pkg.Module.Dir, File: subject.file.Path, Line: subject.call().Line,
		Generated: true, Draft: &target.Draft{Func: g.home.Name() + "." + name},
	}}
	for _, n := range reached {
		if n.statements > 0 && !g.tested[n] && g.isOwn(n.object, g.pkg.Module) {
			d.unreached, d.Draft.Weight = append(d.unreached, n), d.Draft.Weight+n.statements
		}
	}
	for _, p := range s.params {
		d.Draft.Params = append(d.Draft.Params, p.Param)
	}
	_, inTree := g.listing.Lookup(d.Key)
	switch {
	case inTree || slices.ContainsFunc(g.drafts, func(other *draft) bool { return other.Key == d.Key }):
		return errors.New("it has the target " + d.Name)
	case d.Draft.Weight == 0 && suffix == "" && slices.ContainsFunc(g.written, func(t *node) bool { return slices.Contains(t.uses, g.node(c.Func)) }):
		return errors.New("a written target calls it")
	}
	g.drafts = append(g.drafts, d)
	return nil
}

func (g *generator) skip(f *function, name string, why error) {
	g.skipped = append(g.skipped, target.Skipped{Package: g.pkg.ImportPath, Func: name, File: g.tool.Relative(f.file.Path), Line: f.call().Line, Why: why.Error()})
}

// reachOf returns what a call of a function may run, whichever arguments it has.
func (g *generator) reachOf(c *callee) []*node {
	if g.reached[c.Func] == nil {
		roots := []*node{g.node(c.Func)}
		for _, f := range c.bodies {
			roots = append(roots, g.node(g.Info.Defs[f.Name]))
		}
		g.reached[c.Func] = g.reach(roots...)
	}
	return g.reached[c.Func]
}

func (g *generator) isHarmless(n *node) bool { return firstEffect(g.reach(n)) == "" }
