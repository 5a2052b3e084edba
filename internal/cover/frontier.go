package cover

import (
	"cmp"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/finding"
	"github.com/gnaw-fuzz/gnaw/internal/gosrc"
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
		b := branchFinder{program: p, in: f, failing: slices.Concat(failing[f.File], failing[f.file.Disk])}
		b.list(f.decl.Body.List, nil)
		for n := range ast.Preorder(f.decl.Body) {
			if literal, ok := n.(*ast.FuncLit); ok {
				b.list(literal.Body.List, nil)
			}
		}
		branches = append(branches, b.found...)
	}
	slices.SortStableFunc(branches, func(a, b Branch) int {
		return cmp.Or(cmp.Compare(b.Behind, a.Behind), cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
	})
	return branches
}

// A branchFinder looks for the frontier in one function.
//
// In its methods, after holds the unreached statements that follow the current one. They count as behind each branch
// that would lead to them, so a check that always returns early ranks by the code that it skips.
type branchFinder struct {
	*program
	in      *function
	failing []int
	found   []Branch
}

func (b *branchFinder) list(list, after []ast.Stmt) {
	for i, stmt := range list {
		if !b.block(stmt).Covered {
			continue
		}
		rest := list[i+1:]
		// A goto may reach a statement that follows unreached ones.
		if n := slices.IndexFunc(rest, func(next ast.Stmt) bool { return b.block(next).Covered }); n >= 0 {
			b.statement(stmt, rest[:n])
		} else {
			b.statement(stmt, withFollowing(rest, after))
		}
	}
}

// statement looks at the branches of a statement that inputs reach.
func (b *branchFinder) statement(stmt ast.Stmt, after []ast.Stmt) {
	switch n := stmt.(type) {
	case *ast.LabeledStmt:
		b.statement(n.Stmt, after)
	case *ast.BlockStmt:
		b.list(n.List, after)
	case *ast.IfStmt:
		b.branch(n, n, NeverTrue, n.Body.List, after)
		b.branch(n, n, AlwaysTrue, elseBody(n), after)
	case *ast.ForStmt:
		b.loop(n, n.Body, after)
	case *ast.RangeStmt:
		b.loop(n, n.Body, after)
	case *ast.SwitchStmt:
		b.cases(n, n.Body, after)
	case *ast.TypeSwitchStmt:
		b.cases(n, n.Body, after)
	case *ast.SelectStmt:
		b.cases(n, n.Body, after)
	}
}

func (b *branchFinder) loop(loop ast.Stmt, body *ast.BlockStmt, after []ast.Stmt) {
	b.branch(loop, loop, NeverEntered, body.List, nil)
	b.branch(loop, loop, NeverFinishes, nil, after)
}

func (b *branchFinder) cases(stmt ast.Stmt, body *ast.BlockStmt, after []ast.Stmt) {
	exhaustive := false
	for _, clause := range body.List {
		switch c := clause.(type) {
		case *ast.CaseClause:
			exhaustive = exhaustive || c.List == nil
			b.branch(stmt, c, NeverChosen, c.Body, after)
		case *ast.CommClause:
			exhaustive = true
			b.branch(stmt, c, NeverChosen, c.Body, after)
		}
	}
	if !exhaustive {
		b.branch(stmt, stmt, AlwaysMatches, nil, after)
	}
}

// branch looks at one way out of stmt, whose body may be empty. If that is never taken, it is reported at the line of at.
func (b *branchFinder) branch(stmt, at ast.Stmt, stuck Stuck, body, after []ast.Stmt) {
	if len(body) > 0 && b.block(body[0]).Covered {
		b.list(body, after)
		return
	}
	region := withFollowing(body, after)
	if len(region) == 0 || slices.ContainsFunc(region, b.hasFindingIn) {
		return
	}
	line := b.in.file.position(at.Pos()).Line
	b.found = append(b.found, Branch{
		Place:   Place{b.in.File, line},
		Func:    b.in.Name,
		Source:  strings.TrimSpace(b.in.file.lines[line-1]),
		Stuck:   stuck,
		Behind:  b.statementsBehind(&ast.BlockStmt{List: region}, b.in),
		Targets: slices.SortedFunc(slices.Values(b.block(stmt).targets), target.Key.Compare),
	})
}

// hasFindingIn reports whether a finding shows that an input got to the statement after all.
func (b *branchFinder) hasFindingIn(stmt ast.Stmt) bool {
	span := b.in.file.span(stmt)
	return slices.ContainsFunc(b.failing, func(line int) bool { return span.Start.Line <= line && line <= span.End.Line })
}

// statementsBehind counts the statements of a region in a function, and of the other unreached functions that it leads to.
func (p *program) statementsBehind(region *ast.BlockStmt, in *function) int {
	weight := gosrc.CountStatements(region)
	seen := map[*function]bool{in: true}
	for queue := p.unreachedUses(region); len(queue) > 0; queue = queue[1:] {
		if f := queue[0]; !seen[f] {
			seen[f], weight, queue = true, weight+f.Total, append(queue, f.uses...)
		}
	}
	return weight
}

// block returns the block in which a statement starts.
func (b *branchFinder) block(stmt ast.Stmt) Block {
	// Labels and braces belong to no block.
	if labeled, ok := stmt.(*ast.LabeledStmt); ok {
		return b.block(labeled.Stmt)
	}
	if braces, ok := stmt.(*ast.BlockStmt); ok && len(braces.List) > 0 {
		return b.block(braces.List[0])
	}
	file := b.in.file
	return file.Blocks[max(0, file.before(file.position(stmt.Pos()))-1)]
}

// elseBody returns the body of an if statement's else.
func elseBody(n *ast.IfStmt) []ast.Stmt {
	switch e := n.Else.(type) {
	case *ast.BlockStmt:
		return e.List
	case *ast.IfStmt:
		return []ast.Stmt{e}
	}
	return nil
}

// withFollowing returns a body with what comes after it, unless it ends by going elsewhere.
func withFollowing(body, after []ast.Stmt) []ast.Stmt {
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
