package main

import (
	"cmp"
	"os"

	"github.com/spf13/cobra"

	"github.com/gnaw-fuzz/gnaw/internal/report"
	"github.com/gnaw-fuzz/gnaw/internal/target/generate"
	"github.com/gnaw-fuzz/gnaw/internal/workspace"
)

func newGenerate() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "generate [packages]",
		Short: "Write the targets of --auto into the tree, for you to keep",
		Long: `Generate writes the targets that ` + "`gnaw list --auto`" + ` shows as native fuzz tests, with seeds from the package's tests.
They keep their corpus and their findings. It never changes a file that exists.`,
		Example: `  gnaw generate ./parser
  gnaw generate --target 'Parse|Decode'`,
	}
	selected := &selection{auto: true}
	tagsFlag(cmd, &selected.build.Tags)
	targetFlag(cmd, &selected.filter)
	asJSON := jsonFlag(cmd)

	cmd.RunE = func(cmd *cobra.Command, patterns []string) error {
		ws, listing, err := selected.open(cmd, workspace.Build, patterns)
		if err != nil {
			return err
		}
		defer ws.Close()
		results, err := generate.Write(cmd.Context(), ws, listing.Targets, warn)
		if err != nil {
			return err
		}
		failed, err := report.Generated(os.Stdout, os.Stderr, results, *asJSON)
		return cmp.Or(err, outcome(false, failed || len(listing.Broken) > 0))
	}
	return cmd
}
