package detect

import (
	"go/ast"
	"go/types"
	"regexp"
	"slices"

	"github.com/gnaw-fuzz/gnaw/internal/gosrc"
)

// An api is what the signature and the doc of a function promise to its callers.
type api struct {
	returnsError bool // so bad input is no excuse for failing in another way
	mayPanic     bool // by its doc
	takesText    bool
	isMethod     bool
	leavesWork   bool // the goroutines that it starts may be for its caller to drain or to stop
}

var (
	textType   = regexp.MustCompile(`string|byte|rune|Reader|Request`)
	streamType = regexp.MustCompile(`chan\b|Reader|Writer|Closer|func\(`)
	stopName   = regexp.MustCompile(`^(Close|Stop|Shutdown|Cancel|Release|Quit|Drain|Wait|Flush|Next)`)
)

func apiOf(fn *ast.FuncDecl, file *gosrc.File) (a api) {
	for _, other := range file.Funcs() {
		returnsStream := other.Type.Results != nil && slices.ContainsFunc(other.Type.Results.List, func(r *ast.Field) bool {
			return streamType.MatchString(types.ExprString(r.Type))
		})
		a.leavesWork = a.leavesWork || stopName.MatchString(other.Name.Name) || other.Name.IsExported() && returnsStream
	}
	a.isMethod, a.mayPanic = fn.Recv != nil, gosrc.AnnouncesPanic(fn.Doc.Text())
	a.takesText = slices.ContainsFunc(fn.Type.Params.List, func(p *ast.Field) bool { return textType.MatchString(types.ExprString(p.Type)) })
	if results := fn.Type.Results; results.NumFields() > 0 {
		a.returnsError = types.ExprString(results.List[len(results.List)-1].Type) == "error"
	}
	return a
}

// isIntended reports whether a generated target's failure is none that the code's owner would want to fix. A written
// target's author has decided that by writing it.
func (e *evidence) isIntended(by *Detector, d *diagnosis) bool {
	if !e.Target.Generated || by.intended == nil {
		return false
	}
	// The function that the target called is the one before its own first frame.
	switch i := slices.IndexFunc(d.sites, func(s site) bool { return s.InTest() }); {
	case i == 0:
		return e.Target.Draft != nil // The generated code itself is at fault.
	case i > 0:
		return by.intended(d, d.sites[i-1].api)
	}
	return false
}

// expandsValue reports whether the time or the memory went into a method of what was parsed. A short text can stand for
// a huge value, as 1e999999999 does, and such a method has no way to decline.
func expandsValue(_ *diagnosis, called api) bool { return !called.takesText && !called.returnsError }
