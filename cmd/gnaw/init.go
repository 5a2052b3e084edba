package main

import (
	"fmt"
	"os"
	"slices"
	"strings"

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
		Short: "Write the files with which CI fuzzes this module",
		Long: `Init writes the files for three jobs on GitHub at the root of the repository, and overwrites nothing:

  pr                reviews each pull request: new bugs, changes of behaviour, and weak tests
  nightly           fuzzes each night on gnaw's own engine, without Docker
  clusterfuzzlite   fuzzes pull requests and nights on ClusterFuzzLite`,
		Example: `  gnaw init --source https://git.example.com/tools/gnaw.git@v1
  gnaw init --source third_party/gnaw --only pr,nightly`,
		Args: cobra.NoArgs,
	}
	source := cmd.Flags().String("source", "", "have CI build gnaw from the git repository `URL@REF`, or from a directory of this one (required)")
	var config ci.Config
	autoFlag(cmd, &config.Auto)
	cmd.Flags().StringSliceVar(&config.Only, "only", nil, "write the files of these `jobs` alone: "+strings.Join(ci.Jobs, ", "))
	asJSON := jsonFlag(cmd)

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if cmd.Flags().Changed("only") && (len(config.Only) == 0 || slices.ContainsFunc(config.Only, func(job string) bool { return !slices.Contains(ci.Jobs, job) })) {
			return fmt.Errorf("--only takes %s, not %q", strings.Join(ci.Jobs, ", "), strings.Join(config.Only, ","))
		}
		ws, err := open(cmd, workspace.Read, toolchain.Options{})
		if err != nil {
			return err
		}
		if config.Source, err = ci.ParseSource(*source, git.Root(ws.Tool.Root)); err != nil {
			return err
		}
		files, err := ci.Init(cmd.Context(), ws.Tool, config, warn)
		if err != nil {
			return err
		}
		return report.Init(os.Stdout, files, *asJSON)
	}
	return cmd
}
