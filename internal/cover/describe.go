package cover

import (
	"cmp"
	"go/ast"
	"go/types"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/finding"
	"github.com/gnaw-fuzz/gnaw/internal/gosrc"
)

// describe fills in all of a result but its targets.
func (p *program) describe(r *Result, findings []finding.Finding) {
	r.Tally, r.Packages = p.profile.tally()
	r.Frontier, r.Unreached = p.frontier(findings), []Function{}
	byPackage := map[string][]Function{}
	for _, f := range p.functions {
		if f.Total == 0 || f.file.remapped {
			continue
		}
		byPackage[f.pkg] = append(byPackage[f.pkg], f.Function)
		if f.Covered == 0 && f.isExported() && slices.ContainsFunc(f.decl.Type.Params.List, p.isText) && p.isOwnAPI(f.pkg) {
			r.Unreached = append(r.Unreached, f.Function)
		}
	}
	slices.SortStableFunc(r.Unreached, func(a, b Function) int { return cmp.Compare(b.Total, a.Total) })
	for i, pkg := range r.Packages {
		r.Packages[i].Functions = byPackage[pkg.Path]
	}
	for _, name := range slices.Sorted(maps.Keys(p.profile)) {
		if f := p.files[name]; f != nil {
			r.Files = append(r.Files, f.File)
		}
	}
}

// isExported reports whether a function is, or both a method and its type.
func (f *function) isExported() bool {
	return f.decl.Name.IsExported() && ast.IsExported(gosrc.FuncName(f.decl))
}

// isOwnAPI leaves out the internal packages of dependencies, which no target here could call.
func (p *program) isOwnAPI(path string) bool {
	return p.packages[path].InMainModule() || !strings.Contains(path+"/", "/internal/")
}

// textType matches the types that carry a caller's text or bytes.
var textType = regexp.MustCompile(`^(\.\.\.|\[\])?(string|\[\](byte|uint8|rune))$|^io\.(Read|ByteReader|RuneReader)|^\*(bufio|bytes|strings)\.Reader$|^json\.RawMessage$`)

func (p *program) isText(param *ast.Field) bool {
	if name, ok := param.Type.(*ast.Ident); ok && p.info.Uses[name] != nil {
		return textType.MatchString(p.info.Uses[name].Type().Underlying().String())
	}
	return textType.MatchString(types.ExprString(param.Type))
}
