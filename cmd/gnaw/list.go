package main

import (
	"cmp"
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/gnaw-fuzz/gnaw/internal/report"
	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/workspace"
)

func newList() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "list [packages]",
		Short: "List the fuzz targets",
		Example: `  gnaw list
  gnaw list --auto
  gnaw list --tags integration ./parsers`,
	}
	selected := selectionFlags(cmd)
	asJSON := jsonFlag(cmd)

	cmd.RunE = func(cmd *cobra.Command, patterns []string) error {
		ws, listing, err := selected.open(cmd, workspace.Read, patterns)
		if errors.Is(err, target.ErrAllSkipped) {
			return cmp.Or(report.List(os.Stdout, nil, listing, *asJSON), errIncomplete)
		} else if err != nil {
			return err
		}
		if err := report.List(os.Stdout, ws.Tool.Relative, listing, *asJSON); err != nil {
			return err
		}
		return outcome(false, len(listing.Broken) > 0)
	}
	return cmd
}
