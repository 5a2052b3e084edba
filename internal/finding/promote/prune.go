package promote

import (
	"go/ast"
	"go/types"
	"slices"
)

// prune finds the statements of a function that add seeds, and those that only compute or check their values.
// It looks only at names and cannot see side effects, which is why a test is tried before it is kept.
func (a *analysis) prune(fn *function) {
	steps := stepList(a.steps(fn))
	steps.markSeeders()
	seedInputs := steps.seedInputs()
	for _, s := range steps {
		acts := len(s.children) == 0 || hasInit(s.stmt) && !slices.ContainsFunc(s.children, a.isActive)
		if s.runs || acts && !s.seeds && a.isActive(s) && (s.writesOutside || !seedInputs[s]) {
			steps.keep(s)
		}
	}
	fn.onlySeeds = len(seedInputs) > 0 && !slices.ContainsFunc(steps, func(s *step) bool { return s.live })
	for _, s := range steps {
		reached := s.parent == nil || s.parent.live
		if reached && !a.isActive(s) && steps.canRun(s) {
			s.live = true
		}
		if reached && !s.live {
			fn.dead = append(fn.dead, s.stmt)
		}
	}
}

// isActive reports whether a step does more than check, log and leave.
func (a *analysis) isActive(s *step) bool {
	if s.runs || s.seeds {
		return true
	}
	switch stmt := s.stmt.(type) {
	case *ast.BranchStmt:
		return false
	case *ast.ReturnStmt:
		return len(stmt.Results) > 0
	case *ast.IfStmt:
		return stmt.Init != nil || slices.ContainsFunc(s.children, a.isActive)
	case *ast.ExprStmt:
		call, ok := stmt.X.(*ast.CallExpr)
		if !ok {
			return true
		}
		reports := []string{"Helper", "Log", "Logf", "Error", "Errorf", "Fatal", "Fatalf", "Skip", "Skipf", "SkipNow", "FailNow"}
		// A call that is handed an error, as in require.NoError(f, err), is taken for a check of it.
		return !slices.Contains(reports, a.methodOfF(call.Fun)) && !slices.ContainsFunc(s.reads, func(obj types.Object) bool {
			return isError(obj) && !slices.Contains(s.declares, obj)
		})
	}
	return true
}

func hasInit(stmt ast.Stmt) bool {
	check, ok := stmt.(*ast.IfStmt)
	return ok && check.Init != nil
}

func isError(obj types.Object) bool { return obj.Type() == types.Universe.Lookup("error").Type() }

// A stepList is all the steps of a function.
type stepList []*step

// markSeeders marks the steps that use a local function which adds seeds.
func (f stepList) markSeeders() {
	for _, s := range f {
		for _, obj := range s.reads {
			_, isFunc := obj.Type().(*types.Signature)
			if isFunc && slices.ContainsFunc(f.sources(s, obj), func(from *step) bool { return from.seeds }) {
				s.seeds = true
			}
		}
	}
}

// sources returns the steps from which s may get its value of obj.
func (f stepList) sources(s *step, obj types.Object) []*step {
	sources := slices.DeleteFunc(slices.Clone(f), func(from *step) bool { return !from.sets(obj) })
	if isError(obj) {
		// One err serves many unrelated calls, and holds the last one's.
		sources = slices.DeleteFunc(sources, func(from *step) bool { return from.stmt.Pos() > s.stmt.Pos() })
		if !s.sets(obj) {
			return sources[max(0, len(sources)-1):]
		}
		return sources[:1] // An assignment needs the declaration.
	}
	return sources
}

// trace calls visit on s and on all that s depends on, and does not go on from a step for which that returns false.
func (f stepList) trace(s *step, visit func(*step) bool) {
	if s == nil || !visit(s) {
		return
	}
	f.trace(s.parent, visit)
	for _, obj := range s.reads {
		for _, from := range f.sources(s, obj) {
			f.trace(from, visit)
		}
	}
}

// seedInputs returns the steps that the seeds depend on.
func (f stepList) seedInputs() map[*step]bool {
	seedInputs := map[*step]bool{}
	for _, s := range f {
		if s.seeds {
			f.trace(s, func(s *step) bool {
				known := seedInputs[s]
				seedInputs[s] = true
				return !known
			})
		}
	}
	return seedInputs
}

// keep marks s as live, with all that it depends on.
func (f stepList) keep(s *step) {
	f.trace(s, func(s *step) bool {
		if s.live || s.seeds && !s.runs {
			return false
		}
		s.live = true
		return true
	})
}

// canRun reports whether all that a check reads is still there.
func (f stepList) canRun(s *step) bool {
	for _, obj := range s.reads {
		if sources := f.sources(s, obj); len(sources) > 0 && sources[0] != s && !sources[0].live {
			return false
		}
	}
	return !slices.ContainsFunc(s.children, func(child *step) bool { return !f.canRun(child) })
}
