//go:build integration

package mutant

import (
	"testing"

	"github.com/gnaw-fuzz/gnaw/internal/toolchain"
)

// The standard library holds more kinds of Go than any fixture does.
func TestStandardLibraryStaysViable(t *testing.T) {
	tool := &toolchain.Tool{Path: "go"}
	packages, err := tool.List(t.Context(), "archive/tar", "fmt", "regexp/syntax", "slices", "text/template/parse")
	if err != nil {
		t.Fatal(err)
	}
	for _, listed := range packages {
		t.Run(listed.ImportPath, func(t *testing.T) {
			listed.TestGoFiles, listed.XTestGoFiles, listed.TestImports, listed.XTestImports = nil, nil, nil, nil
			p, err := Load(t.Context(), tool, listed)
			if err != nil {
				t.Fatal(err)
			}
			mutants, _ := p.Mutants(everyLine)
			if len(mutants) < 500 {
				t.Errorf("only %d mutants", len(mutants))
			}
			checkViable(t, p, mutants, 29)
		})
	}
}
