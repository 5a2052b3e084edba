package main

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gnaw-fuzz/gnaw/internal/finding"
	"github.com/gnaw-fuzz/gnaw/internal/report"
	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/target/auto"
	"github.com/gnaw-fuzz/gnaw/internal/workspace"
)

func newReplay() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "replay [ID|FILE...] [-- arguments for the test binary]",
		Short: "Run findings or corpus files again, and say which still fail",
		Long: `Replay runs each input in a fresh process of a plain test binary, under the limits and tags that it was found with.
With no argument it takes all stored findings. A file outside a target's corpus needs --target.`,
		Example: `  gnaw replay
  gnaw replay 3fa9
  gnaw replay parsers/testdata/fuzz/FuzzHourRange/evening`,
		ValidArgsFunction: func(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
			ids, _ := completeID(cmd, args, typed)
			return ids, cobra.ShellCompDirectiveDefault // Where no ID fits, the shell offers files.
		},
	}
	var given target.Conditions
	var selected selection
	conditionFlags(cmd, &given)
	targetFlag(cmd, &selected.filter)
	autoFlag(cmd, &selected.auto)
	group := groupFlag(cmd)
	asJSON := jsonFlag(cmd)

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		var names []string
		names, given.Args = splitArgs(cmd, args)
		k, err := openFindings(cmd, workspace.Build, given.Build)
		if err != nil {
			return err
		}
		defer k.Close()
		all := len(names) == 0
		var stored []finding.Finding
		if all {
			stored = k.findings
		} else if *group {
			if stored, err = k.pick(names, true); err != nil {
				return err
			}
			names = nil
		}
		for _, f := range stored {
			if selected.filter == nil || f.Key().Matches(selected.filter) {
				names = append(names, f.ID)
			}
		}
		if len(names) == 0 {
			return errors.New("no finding to replay: `gnaw run` looks for some")
		}

		var verdicts []finding.Verdict
		var found, incomplete bool
		for _, name := range names {
			v, err := k.replay(cmd.Context(), name, selected, given)
			if err := errors.Join(err, cmd.Context().Err()); err != nil {
				return err
			}
			if k.ignored.Has(v.Finding) && all {
				v.Detail = strings.TrimSpace(v.Detail + "\nignored: " + k.ignored.Reason(v.Finding))
			} else {
				found = found || v.Error == "" && v.Finding.Status == finding.Failing
				incomplete = incomplete || v.Error != "" || v.Finding.Status == finding.Stale
			}
			if verdicts = append(verdicts, v); !*asJSON {
				report.Verdict(os.Stdout, cmp.Or(v.Finding.ID, name), v)
			}
		}
		if *asJSON {
			err = report.JSON(os.Stdout, struct {
				Verdicts []finding.Verdict `json:"verdicts"`
			}{verdicts})
		}
		return cmp.Or(err, outcome(found, incomplete))
	}
	return cmd
}

// replay runs the kept finding or the corpus file with the given name, or else the finding whose ID starts with it.
func (k known) replay(ctx context.Context, name string, selected selection, given target.Conditions) (finding.Verdict, error) {
	if filepath.Ext(name) == ".json" {
		return finding.CheckKept(ctx, k.Workspace, name, given)
	}
	if info, err := os.Stat(name); err == nil && !info.IsDir() || strings.ContainsAny(name, `./\`) {
		listing, err := auto.Searcher(selected.auto).Find(ctx, k.Tool, nil, selected.filter)
		if err != nil {
			return finding.Verdict{}, err
		}
		return finding.CheckFile(ctx, k.Workspace, listing.Targets, name, given)
	}
	f, err := finding.Pick(k.findings, name)
	if err != nil {
		return finding.Verdict{}, err
	}
	return finding.Recheck(ctx, k.Workspace, f, given), nil
}
