package cover

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/finding"
	"github.com/gnaw-fuzz/gnaw/internal/target"
)

// describe fills in all of a result but its targets. Suggested is the result of [auto.Suggest].
func (p *program) describe(r *Result, findings []finding.Finding, suggested map[target.Call]bool) {
	r.Tally, r.Packages = p.profile.tally()
	r.Frontier, r.Unreached = p.frontier(findings), []Unreached{}
	byPackage := map[string][]Function{}
	for _, f := range p.functions {
		if f.Total == 0 || f.file.remapped {
			continue
		}
		byPackage[f.pkg] = append(byPackage[f.pkg], f.Function)
		if auto, ok := suggested[target.Call{File: f.file.Disk, Line: f.Line}]; ok && f.Covered == 0 && p.isOwnAPI(f.pkg) {
			r.Unreached = append(r.Unreached, Unreached{f.Function, p.statementsBehind(f.decl.Body, f), auto})
		}
	}
	slices.SortStableFunc(r.Unreached, func(a, b Unreached) int { return cmp.Compare(b.Behind, a.Behind) })
	for i, pkg := range r.Packages {
		r.Packages[i].Functions = byPackage[pkg.Path]
	}
	for _, name := range slices.Sorted(maps.Keys(p.profile)) {
		if f := p.files[name]; f != nil {
			r.Files = append(r.Files, f.File)
		}
	}
}

// isOwnAPI leaves out the internal packages of dependencies, which no target here could call.
func (p *program) isOwnAPI(path string) bool {
	return p.packages[path].InMainModule() || !strings.Contains(path+"/", "/internal/")
}
