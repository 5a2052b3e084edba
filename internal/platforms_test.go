//go:build integration

package internal

import (
	"os"
	"runtime/debug"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/analysis/suite/vet"
	"golang.org/x/tools/go/packages"
)

// TestOtherPlatforms type-checks and vets the module and its tests as other platforms see them. It works from the
// source, since `go vet` would first compile every dependency for each platform, which takes many times as long.
func TestOtherPlatforms(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(400)) // Nearly all that it allocates stays alive.
	for _, platform := range []string{"darwin/arm64", "windows/amd64", "linux/arm64"} {
		t.Run(platform, func(t *testing.T) {
			system, arch, _ := strings.Cut(platform, "/")
			all, err := packages.Load(&packages.Config{
				Mode:  packages.LoadAllSyntax | packages.NeedModule | packages.NeedEmbedFiles,
				Env:   append(os.Environ(), "GOOS="+system, "GOARCH="+arch, "CGO_ENABLED=0"),
				Tests: true,
			}, module+"...")
			if err != nil || packages.PrintErrors(all) > 0 || len(all) < len(layers) {
				t.Fatalf("the %d packages do not load: %v", len(all), err)
			}
			graph, err := checker.Analyze(vet.Suite, all, nil)
			if err != nil {
				t.Fatal(err)
			}
			for _, action := range graph.Roots {
				if action.Err != nil {
					t.Errorf("%v: %v", action, action.Err)
				}
				for _, d := range action.Diagnostics {
					t.Errorf("%v: %s", action.Package.Fset.Position(d.Pos), d.Message)
				}
			}
		})
	}
}
