package main

import (
	"cmp"
	"errors"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/gnaw-fuzz/gnaw/internal/report"
	"github.com/gnaw-fuzz/gnaw/internal/store"
	"github.com/gnaw-fuzz/gnaw/internal/store/corpora"
	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain"
	"github.com/gnaw-fuzz/gnaw/internal/workspace"
)

// exportedSeeds is few enough files for a review, and for every `go test` to run.
const exportedSeeds = 50

func newCorpus() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "corpus",
		Short:   "Count, show, prune, merge and export the stored inputs",
		Example: "  gnaw corpus stats\n  gnaw corpus prune",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return errors.New("corpus takes one of stats, show, prune, merge and export")
		},
	}
	stats := func(w io.Writer, _ string, all []corpora.Contents, asJSON bool) error {
		return report.CorpusStats(w, all, asJSON)
	}
	cmd.AddCommand(
		readsCorpus(stats, &cobra.Command{
			Use:     "stats [packages]",
			Short:   "Count each target's seed files and stored inputs",
			Example: "  gnaw corpus stats",
		}),
		readsCorpus(report.CorpusEntries, &cobra.Command{
			Use:     "show [packages]",
			Short:   "Print each seed file and stored input as Go literals",
			Example: "  gnaw corpus show ./parsers --target Date",
		}),
		newPrune(), newMerge(), newExport(),
	)
	return cmd
}

// readsCorpus makes cmd render the files of the targets that it selects.
func readsCorpus(render func(w io.Writer, root string, all []corpora.Contents, asJSON bool) error, cmd *cobra.Command) *cobra.Command {
	selected := selectionFlags(cmd)
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, patterns []string) error {
		ws, listing, err := selected.open(cmd, workspace.Read, patterns)
		if err != nil {
			return err
		}
		all := make([]corpora.Contents, len(listing.Targets))
		for i, t := range listing.Targets {
			all[i].Key = t.Key
			if all[i].Inputs, err = ws.Store.Inputs(t, warn); err != nil {
				return err
			}
		}
		return cmp.Or(render(os.Stdout, ws.Tool.Root, all, *asJSON), outcome(false, len(listing.Broken) > 0))
	}
	return cmd
}

// changesCorpus makes cmd apply a change to each target that it selects, and go on after one that cannot run.
func changesCorpus(cmd *cobra.Command, access workspace.Access, apply func(corpora.Editor, target.Target) (corpora.Change, error)) {
	c := corpora.Editor{Warn: warn}
	var selected selection
	conditionFlags(cmd, &c.Conditions)
	targetFlag(cmd, &selected.filter)
	autoFlag(cmd, &selected.auto)
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		var patterns []string
		patterns, c.Conditions.Args = splitArgs(cmd, args)
		selected.build = c.Conditions.Build
		ws, listing, err := selected.open(cmd, access, patterns)
		if err != nil {
			return err
		}
		defer ws.Close()
		c.Workspace = ws
		var changes []corpora.Change
		incomplete := len(listing.Broken) > 0
		for _, t := range listing.Targets {
			change, err := apply(c, t)
			if cmd.Context().Err() != nil {
				return cmd.Context().Err()
			} else if err != nil {
				change.Error, incomplete = err.Error(), true
				warn(t.String() + ": " + change.Error)
			}
			changes = append(changes, change)
		}
		return cmp.Or(report.CorpusChanges(os.Stdout, c.Workspace.Tool.Root, changes, *asJSON), outcome(false, incomplete))
	}
}

func newPrune() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "prune [packages] [-- arguments for the test binary]",
		Short: "Remove the stored inputs that add no coverage",
		Long: `Prune runs each target's seeds and then its stored inputs, the shortest first, and removes those that pass and
add no coverage. It keeps every input that fails, skips or no longer fits, and never touches testdata.`,
		Example: "  gnaw corpus prune",
	}
	changesCorpus(cmd, workspace.Write, func(c corpora.Editor, t target.Target) (corpora.Change, error) {
		return c.Prune(cmd.Context(), t)
	})
	return cmd
}

func newExport() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "export [packages] [-- arguments for the test binary]",
		Short: "Write the best stored inputs into testdata/fuzz, or all as raw files",
		Long: `Export adds to each target's testdata/fuzz a few stored inputs that reach code that its seeds do not, so that plain
go test runs them. With --raw it writes the whole corpus for libFuzzer or go-fuzz instead.`,
		Example: "  gnaw corpus export --max 20\n  gnaw corpus export --raw corpora",
	}
	most := cmd.Flags().Uint16("max", exportedSeeds, "stop when a target's testdata/fuzz holds `n` files")
	raw := cmd.Flags().String("raw", "", "write raw files under `directory`, which gets a folder for each target")
	cmd.MarkFlagsMutuallyExclusive("max", "raw")
	changesCorpus(cmd, workspace.Build, func(c corpora.Editor, t target.Target) (corpora.Change, error) {
		if cmd.Flags().Changed("raw") {
			return c.ExportRaw(t, *raw)
		}
		return c.Export(cmd.Context(), t, int(*most))
	})
	return cmd
}

func newMerge() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "merge STORE...",
		Short: "Add the inputs and findings of other stores to this one",
		Long: `Merge copies the inputs and the findings of other .gnaw directories, such as those of a night's shards, and runs
nothing. Of two copies of a finding it keeps the one that ran last. The order of the stores does not matter.`,
		Example: "  gnaw corpus merge shards/*",
	}
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, dirs []string) (err error) {
		if len(dirs) == 0 {
			return errors.New("merge takes the directories of other stores")
		}
		others := make([]*store.Store, len(dirs))
		for i, dir := range dirs {
			if others[i], err = corpora.OpenOther(dir); err != nil {
				return err
			}
		}
		ws, err := open(cmd, workspace.Write, toolchain.Options{})
		if err != nil {
			return err
		}
		defer ws.Close()
		merged, err := corpora.Merge(ws.Store, others, warn)
		if err != nil {
			return err
		}
		return report.Merged(os.Stdout, len(others), merged, *asJSON)
	}
	return cmd
}
