package build

import (
	"errors"
	"fmt"
	"go/ast"
	"path/filepath"
)

// CorpusDirEnv names a directory that a test binary uses in place of its target's testdata/fuzz/<Target>. So gnaw can
// give it inputs while it runs in the package's own directory, and Go saves no crasher there.
const CorpusDirEnv = "GNAW_CORPUS_DIR"

// corpusDirParams gives the parameter that holds that directory, for each method of testdeps.TestDeps that has one.
var corpusDirParams = map[string]string{"ReadCorpus": "dir", "CoordinateFuzzing": "corpusDir"}

// corpusDirOverlay makes test binaries obey [CorpusDirEnv].
func (b *Builder) corpusDirOverlay() (Overlay, error) {
	s, err := b.parseSource(filepath.Join(b.Tool.GOROOT, "src", "testing", "internal", "testdeps", "deps.go"))
	if err != nil {
		return nil, err
	}
	for _, decl := range s.file.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok && corpusDirParams[fn.Name.Name] != "" {
			s.insert(fn.Body.Lbrace+1, fmt.Sprintf(` if d := os.Getenv(%q); d != "" { %s = d };`, CorpusDirEnv, corpusDirParams[fn.Name.Name]))
		}
	}
	if len(s.insertions) != len(corpusDirParams) {
		return nil, errors.New("gnaw does not know how the tests of " + b.Tool.Version + " read a corpus: upgrade gnaw")
	}
	overlay := Overlay{}
	s.addTo(overlay)
	return overlay, nil
}
