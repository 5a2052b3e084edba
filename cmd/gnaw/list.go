package main

import (
	"os"
	"regexp"

	"github.com/spf13/cobra"

	"github.com/gnaw-fuzz/gnaw/internal/report"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain"
	"github.com/gnaw-fuzz/gnaw/internal/workspace"
)

func newList() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "list [packages]",
		Short: "List the fuzz targets",
		Example: `  gnaw list
  gnaw list --tags integration ./parsers`,
	}
	var options toolchain.Options
	var filter *regexp.Regexp
	tagsFlag(cmd, &options.Tags)
	targetFlag(cmd, &filter)
	asJSON := jsonFlag(cmd)

	cmd.RunE = func(cmd *cobra.Command, patterns []string) error {
		ws, err := open(cmd, workspace.Read, options)
		if err != nil {
			return err
		}
		listing, err := findTargets(cmd, ws, patterns, filter)
		if err != nil {
			return err
		}
		if err := report.List(os.Stdout, ws.Tool.Root, listing.Targets, *asJSON); err != nil {
			return err
		}
		return outcome(false, len(listing.Broken) > 0)
	}
	return cmd
}
