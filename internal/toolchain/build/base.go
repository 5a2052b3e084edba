package build

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"github.com/gnaw-fuzz/gnaw/internal/gosrc"
	"github.com/gnaw-fuzz/gnaw/internal/property"
)

// CorpusDirEnv names a directory that a test binary uses in place of its target's testdata/fuzz/<Target>. So gnaw can
// give it inputs while it runs in the package's own directory, and Go saves no crasher there.
const CorpusDirEnv = "GNAW_CORPUS_DIR"

// markedFile is the file of package testing that [markFailures] patches.
const markedFile = "testing.go"

// baseOverlay returns the two patches that every test binary has, for [CorpusDirEnv] and [property.MarkEnv].
// Neither does anything unless its variable is set.
func (b *Builder) baseOverlay() (Overlay, error) {
	const setParam = ` if d := os.Getenv(%q); d != "" { %s = d };`
	overlay := Overlay{}
	return overlay, b.patchAll(overlay, map[string]filePatch{
		"testing/internal/testdeps/deps.go": {prepend: map[string]string{
			"TestDeps.ReadCorpus":        fmt.Sprintf(setParam, CorpusDirEnv, "dir"),
			"TestDeps.CoordinateFuzzing": fmt.Sprintf(setParam, CorpusDirEnv, "corpusDir"),
		}},
		"testing/" + markedFile: {edit: markFailures},
	})
}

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
