package build

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"github.com/gnaw-fuzz/gnaw/internal/gosrc"
	"github.com/gnaw-fuzz/gnaw/internal/property"
)

// markFailures makes package testing obey [property.MarkEnv]. Its log otherwise reads the same for t.Error as for
// t.Log, and behind a helper not even the source tells which it was.
func markFailures(f *gosrc.File) (edits []gosrc.Edit) {
	for _, fn := range f.Funcs() {
		if fn.Body == nil || !slices.Contains([]string{"Error", "Errorf", "Fatal", "Fatalf"}, fn.Name.Name) {
			continue
		}
		for n := range ast.Preorder(fn.Body) {
			if call, ok := n.(*ast.CallExpr); ok && types.ExprString(call.Fun) == "c.log" {
				edits = append(edits, f.Insert(call.Args[0].Pos(), "gnawMark+"))
			}
		}
	}
	return append(edits, f.Insert(f.Syntax.End(), fmt.Sprintf("; var gnawMark = os.Getenv(%q)", property.MarkEnv)))
}

// markedFile is the file of package testing that declares those methods.
const markedFile = "testing.go"
