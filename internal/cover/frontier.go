package cover

import (
	"cmp"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/finding"
	"github.com/gnaw-fuzz/gnaw/internal/target"
)

// frontier returns the branches that inputs come to and never take.
func (p *program) frontier(findings []finding.Finding) []Branch {
	failing := map[string][]int{} // the lines on the stacks of findings, by file
	for _, f := range findings {
		for _, frame := range f.Frames {
			if f.Status == finding.Failing {
				failing[frame.File] = append(failing[frame.File], frame.Line)
			}
		}
	}
	branches := []Branch{}
	for _, f := range p.functions {
		if f.Covered == 0 || f.file.remapped {
			continue
		}
		s := scout{program: p, in: f, failing: slices.Concat(failing[f.File], failing[f.file.Disk])}
		s.list(f.decl.Body.List, nil)
		for n := range ast.Preorder(f.decl.Body) {
			if literal, ok := n.(*ast.FuncLit); ok {
				s.list(literal.Body.List, nil)
			}
		}
		branches = append(branches, s.found...)
	}
	slices.SortStableFunc(branches, func(a, b Branch) int {
		return cmp.Or(cmp.Compare(b.Behind, a.Behind), cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
	})
	return branches
}

// A scout looks for the frontier in one function.
//
// Its methods take the statements that come after the code at hand if no input reaches those, and else nil. They lie
// behind each branch that would lead on to them: that is how a check that always returns early gets its weight.
type scout struct {
	*program
	in      *function
	failing []int
	found   []Branch
}

func (s *scout) list(list, after []ast.Stmt) {
	for i, stmt := range list {
		if !s.block(stmt).Covered {
			continue
		}
		rest := list[i+1:]
		// A goto may reach a statement that follows unreached ones.
		if n := slices.IndexFunc(rest, func(next ast.Stmt) bool { return s.block(next).Covered }); n >= 0 {
			s.statement(stmt, rest[:n])
		} else {
			s.statement(stmt, onward(rest, after))
		}
	}
}

// statement looks at the branches of a statement that inputs reach.
func (s *scout) statement(stmt ast.Stmt, after []ast.Stmt) {
	switch n := stmt.(type) {
	case *ast.LabeledStmt:
		s.statement(n.Stmt, after)
	case *ast.BlockStmt:
		s.list(n.List, after)
	case *ast.IfStmt:
		s.arm(n, n, NeverTrue, n.Body.List, after)
		s.arm(n, n, AlwaysTrue, otherwise(n), after)
	case *ast.ForStmt:
		s.loop(n, n.Body, after)
	case *ast.RangeStmt:
		s.loop(n, n.Body, after)
	case *ast.SwitchStmt:
		s.cases(n, n.Body, after)
	case *ast.TypeSwitchStmt:
		s.cases(n, n.Body, after)
	case *ast.SelectStmt:
		s.cases(n, n.Body, after)
	}
}

func (s *scout) loop(loop ast.Stmt, body *ast.BlockStmt, after []ast.Stmt) {
	s.arm(loop, loop, NeverEntered, body.List, nil)
	s.arm(loop, loop, NeverFinishes, nil, after)
}

func (s *scout) cases(stmt ast.Stmt, body *ast.BlockStmt, after []ast.Stmt) {
	exhaustive := false
	for _, clause := range body.List {
		switch c := clause.(type) {
		case *ast.CaseClause:
			exhaustive = exhaustive || c.List == nil
			s.arm(stmt, c, NeverChosen, c.Body, after)
		case *ast.CommClause:
			exhaustive = true
			s.arm(stmt, c, NeverChosen, c.Body, after)
		}
	}
	if !exhaustive {
		s.arm(stmt, stmt, AlwaysMatches, nil, after)
	}
}

// arm looks at one way out of stmt, whose body may be empty. If that is never taken, the line of at is to blame.
func (s *scout) arm(stmt, at ast.Stmt, stuck Stuck, body, after []ast.Stmt) {
	if len(body) > 0 && s.block(body[0]).Covered {
		s.list(body, after)
		return
	}
	region := onward(body, after)
	if len(region) == 0 || slices.ContainsFunc(region, s.failsIn) {
		return
	}
	line := s.in.file.position(at.Pos()).Line
	s.found = append(s.found, Branch{
		Place:   Place{s.in.File, line},
		Func:    s.in.Name,
		Source:  strings.TrimSpace(s.in.file.lines[line-1]),
		Stuck:   stuck,
		Behind:  s.weigh(&ast.BlockStmt{List: region}),
		Targets: slices.SortedFunc(slices.Values(s.block(stmt).targets), target.Key.Compare),
	})
}

// failsIn reports whether a finding shows that an input got to the statement after all.
func (s *scout) failsIn(stmt ast.Stmt) bool {
	span := s.in.file.span(stmt)
	return slices.ContainsFunc(s.failing, func(line int) bool { return span.Start.Line <= line && line <= span.End.Line })
}

// weigh counts the statements of a region, and of the unreached functions that it leads to.
func (s *scout) weigh(region *ast.BlockStmt) int {
	weight := countStatements(region)
	seen := map[*function]bool{}
	for queue := s.unreachedUses(region); len(queue) > 0; queue = queue[1:] {
		if f := queue[0]; !seen[f] {
			seen[f], weight, queue = true, weight+f.Total, append(queue, f.uses...)
		}
	}
	return weight
}

// block returns the block in which a statement starts.
func (s *scout) block(stmt ast.Stmt) Block {
	// Labels and braces lie between blocks.
	if labeled, ok := stmt.(*ast.LabeledStmt); ok {
		return s.block(labeled.Stmt)
	}
	if braces, ok := stmt.(*ast.BlockStmt); ok && len(braces.List) > 0 {
		return s.block(braces.List[0])
	}
	file := s.in.file
	return file.Blocks[max(0, file.before(file.position(stmt.Pos()))-1)]
}

// otherwise returns the body of an if statement's else.
func otherwise(n *ast.IfStmt) []ast.Stmt {
	switch e := n.Else.(type) {
	case *ast.BlockStmt:
		return e.List
	case *ast.IfStmt:
		return []ast.Stmt{e}
	}
	return nil
}

// onward returns a body with what comes after it, unless it ends by going elsewhere.
func onward(body, after []ast.Stmt) []ast.Stmt {
	if len(body) > 0 {
		switch last := body[len(body)-1].(type) {
		case *ast.ReturnStmt, *ast.BranchStmt:
			return body
		case *ast.ExprStmt:
			if call, ok := last.X.(*ast.CallExpr); ok && types.ExprString(call.Fun) == "panic" {
				return body
			}
		}
	}
	return slices.Concat(body, after)
}
