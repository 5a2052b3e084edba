package build

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"github.com/gnaw-fuzz/gnaw/internal/property"
)

// markFailures makes package testing obey [property.MarkEnv]. Its log otherwise reads the same for t.Error as for
// t.Log, and behind a helper not even the source tells which it was.
func markFailures(s *source) {
	for _, decl := range s.file.Decls {
		fn, ok := decl.(*ast.FuncDecl)
		if !ok || fn.Body == nil || !slices.Contains([]string{"Error", "Errorf", "Fatal", "Fatalf"}, fn.Name.Name) {
			continue
		}
		for n := range ast.Preorder(fn.Body) {
			if call, ok := n.(*ast.CallExpr); ok && types.ExprString(call.Fun) == "c.log" {
				s.insert(call.Args[0].Pos(), "gnawMark+")
			}
		}
	}
	s.insert(s.file.Decls[len(s.file.Decls)-1].End(), fmt.Sprintf("; var gnawMark = os.Getenv(%q)", property.MarkEnv))
}

// markedFile is the file of package testing that declares those methods.
const markedFile = "testing.go"
