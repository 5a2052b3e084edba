package auto

import (
	"errors"
	"go/ast"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/gosrc"
)

// OptOutComment above a function keeps generated targets from calling it.
const OptOutComment = "//gnaw:no-auto"

// A callee is a function or a method that a target might call.
type callee struct {
	*types.Func
	sig      *types.Signature // with typeArgs filled in
	typeArgs []types.Type
	// bodies are the declarations that may run: one, or for an interface's method those of the module's types.
	bodies []*function
	docs   []*ast.CommentGroup
	// isCompared is set for the function of a comparison, for which a panic is only another result.
	isCompared bool
}

// callee describes a function, or a method as it is called on a value of the receiver's type.
func (g *generator) callee(fn *types.Func, receiver types.Type) *callee {
	c := &callee{Func: fn, sig: fn.Signature(), docs: []*ast.CommentGroup{g.docs[fn.Origin()]}}
	if f := g.functions[fn.Origin()]; f != nil {
		c.bodies = []*function{f}
	} else if receiver != nil && isAbstract(fn) {
		c.bodies = g.implementations(fn, receiver)
	}
	for _, f := range c.bodies {
		c.docs = append(c.docs, f.Doc)
	}
	c.instantiate()
	return c
}

// implementations returns the methods of the package's own types that a call through an interface may run.
func (g *generator) implementations(fn *types.Func, receiver types.Type) (found []*function) {
	iface, ok := receiver.Underlying().(*types.Interface)
	if !ok || fn.Pkg() == nil {
		return nil
	}
	for _, name := range fn.Pkg().Scope().Names() {
		obj, ok := fn.Pkg().Scope().Lookup(name).(*types.TypeName)
		if ok && !g.inTest(obj) && types.Implements(types.NewPointer(obj.Type()), iface) {
			own, _, _ := types.LookupFieldOrMethod(obj.Type(), true, fn.Pkg(), fn.Name())
			// A type that is in error implements everything.
			if own, ok := own.(*types.Func); ok && g.functions[own.Origin()] != nil && !slices.Contains(found, g.functions[own.Origin()]) {
				found = append(found, g.functions[own.Origin()])
			}
		}
	}
	return found
}

// instantiate gives all of a function's type parameters the first plain type that they allow, if there is one.
func (c *callee) instantiate() {
	n := c.sig.TypeParams().Len()
	for _, t := range []types.Type{types.Typ[types.String], types.NewSlice(types.Typ[types.Byte]), types.Typ[types.Int64], types.Typ[types.Uint64], types.Typ[types.Float64]} {
		if n == 0 {
			return
		}
		args := slices.Repeat([]types.Type{t}, n)
		if sig, err := types.Instantiate(nil, c.sig, args, true); err == nil {
			c.sig, c.typeArgs = sig.(*types.Signature), args
			return
		}
	}
}

func (c *callee) doc() string {
	var text strings.Builder
	for _, doc := range c.docs {
		text.WriteString(strings.Join(strings.Fields(doc.Text()), " ") + " ")
	}
	return text.String()
}

var (
	must         = regexp.MustCompile(`^Must([A-Z_0-9]|$)|[a-z](Must|OrPanic|OrDie)$`)
	precondition = regexp.MustCompile(`(?i)\b(must|assum\w+|presum\w+|expect(s|ed)|undefined|unspecified|requires?|precondition|has to|have to|needs? to` +
		`|should (be|have|not|only|contain)|caller('s|s)? (\w+ )?(should|responsib\w+|ensures?|checks?|guarantees?)|(un|pre-?)(checked|validated)|already (been )?(valid|check)\w*|(does not|doesn't|no) (check|validat)\w*)\b`)
)

// objection returns why no target may call the function, going by what its author says of it, or nil.
// One that can return an error has that way to refuse its input, so a panic that it does not raise itself is a bug.
func (c *callee) objection() error {
	optsOut := slices.ContainsFunc(c.docs, func(doc *ast.CommentGroup) bool {
		return doc != nil && slices.ContainsFunc(doc.List, func(line *ast.Comment) bool { return strings.HasPrefix(line.Text, OptOutComment) })
	})
	switch doc := c.doc(); {
	case optsOut:
		return errors.New("its " + OptOutComment + " comment opts it out")
	case !c.isCompared && must.MatchString(c.Name()):
		return errors.New("its name says that it panics")
	case !c.isCompared && !returnsError(c.sig) && gosrc.AnnouncesPanic(doc):
		return errors.New("its doc says that it panics")
	case !returnsError(c.sig) && precondition.MatchString(doc):
		return errors.New(`its doc sets a condition ("` + precondition.FindString(doc) + `"), and it cannot return an error`)
	case c.sig.TypeParams() != nil:
		return errors.New("its type parameters allow no plain type")
	}
	return nil
}
