package internal

import (
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

const module = "github.com/gnaw-fuzz/gnaw/"

// layers is the way that data flows. A package imports only those before it.
var layers = strings.Fields(`
	internal internal/worker/arg corpus money parsers

	internal/property/choice internal/property/shrink internal/property/literal internal/property internal/property/extension internal/property/faketest
	fuzz fuzz/headers fuzz/httpfuzz fuzz/approve

	internal/worker/goroot internal/worker/sink internal/worker/schedule internal/worker/cause internal/worker/trace internal/worker/edges internal/worker/wire internal/worker/layer internal/worker/inputgen internal/worker/search
	internal/worker/usage internal/worker/pump internal/worker/meter internal/worker internal/worker/libfuzzer

	internal/toolchain/proc internal/toolchain internal/git internal/gosrc internal/toolchain/overflow internal/store/archive
	internal/target internal/target/dict internal/target/archives internal/target/compare internal/target/oldcopy internal/target/auto internal/mutation/treecopy internal/store
	internal/testrun internal/toolchain/build internal/detect/escape internal/detect internal/workspace internal/target/seeds
	internal/finding/replay internal/target/generate internal/ci/ossfuzz
	internal/finding internal/engine/gofuzz internal/engine internal/campaign internal/campaign/history
	internal/review internal/finding/promote internal/store/corpora internal/store/importer internal/ci internal/cover
	internal/mutation/switches internal/mutation/mutant internal/mutation internal/vet
	internal/report/snapshot internal/report cmd/gnaw
`)

// outside gives the only modules that some packages may link, besides this one and the standard library.
var outside = map[string][]string{
	"corpus":                     nil,
	"internal/worker/libfuzzer":  nil, // It is compiled into the standard library, with all that it imports.
	"internal/mutation/switches": nil, // It is compiled into the user's module.
	"internal/target/compare":    nil, // So is this.
	"fuzz":                       {"github.com/google/go-cmp"},
	"money":                      {"github.com/bojanz/currency", "github.com/cockroachdb/apd/v3", "golang.org/x/text"},
	"parsers":                    {"github.com/bojanz/currency", "github.com/cockroachdb/apd/v3", "golang.org/x/text"},
}

func TestLayers(t *testing.T) {
	mode := packages.NeedName | packages.NeedImports | packages.NeedDeps | packages.NeedModule
	all, err := packages.Load(&packages.Config{Mode: mode}, module+"...")
	if err != nil {
		t.Fatal(err)
	}
	architecture, err := os.ReadFile("../docs/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	if len(all) != len(layers) {
		t.Errorf("there are %d packages, and %d in layers", len(all), len(layers))
	}
	for _, p := range all {
		name := strings.TrimPrefix(p.PkgPath, module)
		for path := range p.Imports {
			if other, ours := strings.CutPrefix(path, module); ours && slices.Index(layers, other) >= slices.Index(layers, name) {
				t.Errorf("%s imports %s, which does not come before it", name, other)
			}
		}
		if allowed, limited := outside[name]; limited {
			for dep := range packages.Postorder([]*packages.Package{p}) {
				if dep.Module != nil && !dep.Module.Main && !slices.Contains(allowed, dep.Module.Path) {
					t.Errorf("%s links %s", name, dep.PkgPath)
				}
			}
		}
		if !strings.Contains(string(architecture), "`"+strings.TrimPrefix(name, "internal/")+"`") {
			t.Errorf("docs/architecture.md does not name %s", name)
		}
	}
}
