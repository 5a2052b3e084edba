package main

import (
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/tools/go/analysis/unitchecker"

	"github.com/gnaw-fuzz/gnaw/internal/report"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain"
	"github.com/gnaw-fuzz/gnaw/internal/vet"
)

func newVet() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "vet [packages]",
		Short: "Find tests that cannot fail",
		Long: `Vet reads the tests of the packages (default ./...), and runs none of them. It reports a test with no assertion, or
with only mock expectations or only type checks; a value compared with itself; an unseeded random input in an example
test; a fuzz target that ignores its input or never calls f.Fuzz; and a property that never draws.`,
		Example: `  gnaw vet
  go vet -vettool="$(command -v gnaw)" ./...`,
	}
	var tags string
	tagsFlag(cmd, &tags)
	asJSON := jsonFlag(cmd)

	cmd.RunE = func(cmd *cobra.Command, patterns []string) error {
		tool, err := toolchain.Find(cmd.Context(), "")
		if err != nil {
			return err
		}
		tool.Tags = tags
		result, err := vet.Run(cmd.Context(), tool, patterns)
		if err != nil {
			return err
		}
		for _, p := range result.Problems {
			warn(p.Package + ": " + p.Error)
		}
		if !*asJSON {
			report.Vet(os.Stdout, result)
		} else if err := report.JSON(os.Stdout, result); err != nil {
			return err
		}
		return outcome(len(result.Reports) > 0, len(result.Problems) > 0)
	}
	return cmd
}

// serveGoVet does not return if go vet started gnaw as its -vettool: to ask for its version or its flags, or with the
// file that describes one package.
func serveGoVet() {
	args := os.Args[1:]
	if len(args) == 0 {
		return
	}
	first, last := args[0], args[len(args)-1]
	if first == "-V=full" || first == "-flags" || strings.HasSuffix(last, "vet.cfg") {
		unitchecker.Main(vet.Analyzer)
	}
}
