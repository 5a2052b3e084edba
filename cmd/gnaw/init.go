package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/gnaw-fuzz/gnaw/internal/ci"
	"github.com/gnaw-fuzz/gnaw/internal/git"
	"github.com/gnaw-fuzz/gnaw/internal/report"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain"
	"github.com/gnaw-fuzz/gnaw/internal/workspace"
)

func newInit() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "init --source URL@REF",
		Short: "Write the files with which CI fuzzes this module each night",
		Long: `Init writes .clusterfuzzlite/, GitHub workflows and two scripts at the root of the repository. They fuzz pull
requests and nights on ClusterFuzzLite, and nights on gnaw's own engine without Docker. It overwrites nothing.`,
		Example: `  gnaw init --source https://git.example.com/tools/gnaw.git@v1
  gnaw init --source third_party/gnaw`,
		Args: cobra.NoArgs,
	}
	source := cmd.Flags().String("source", "", "have CI build gnaw from the git repository `URL@REF`, or from a directory of this one (required)")
	var generate bool
	autoFlag(cmd, &generate)
	asJSON := jsonFlag(cmd)

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		ws, err := open(cmd, workspace.Read, toolchain.Options{})
		if err != nil {
			return err
		}
		from, err := ci.ParseSource(*source, git.Root(ws.Tool.Root))
		if err != nil {
			return err
		}
		files, err := ci.Init(cmd.Context(), ws.Tool, from, generate, warn)
		if err != nil {
			return err
		}
		return report.Init(os.Stdout, files, *asJSON)
	}
	return cmd
}
