package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/gnaw-fuzz/gnaw/internal/finding"
	"github.com/gnaw-fuzz/gnaw/internal/git"
	"github.com/gnaw-fuzz/gnaw/internal/report"
	"github.com/gnaw-fuzz/gnaw/internal/review"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain"
	"github.com/gnaw-fuzz/gnaw/internal/workspace"
)

func newDiff() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "diff REF [packages]",
		Short: "Find inputs on which the working tree behaves otherwise than a commit",
		Long: `Diff runs the old and the new revision of each exported function that can reach changed code, side by side, and
shows the smallest input on which they differ. It needs no target. A branch as REF stands for its merge base.`,
		Example: `  gnaw diff HEAD
  gnaw diff origin/main ./parsers --time 2m`,
	}
	o := campaignFlags(cmd)
	tagsFlag(cmd, &o.Conditions.Build.Tags)
	cmd.Flags().BoolVar(&o.Conditions.Build.ErrorText, "error-text", false, "count an error's wording as a difference")
	output := outputFlags(cmd)

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return errors.New("diff takes the commit to compare with, such as HEAD or origin/main")
		}
		if err := checkRunFlags(cmd, o); err != nil {
			return err
		}
		ws, err := open(cmd, workspace.Write, o.Conditions.Build)
		if err != nil {
			return err
		}
		defer ws.Close()
		progress := newDisplay()
		o.Patterns = args[1:]
		result, err := review.Diff(cmd.Context(), ws, args[0], *o, progress)
		if progress.Close(); err != nil {
			return err
		}
		return output.finish(result, report.Diff, report.DiffMarkdown)
	}
	return cmd
}

func newBisect() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "bisect ID",
		Short: "Name the commit that brought a finding",
		Long: `Bisect finds the first commit at which a finding's input fails by the same bug. It builds today's target in a copy of
each commit, and leaves your checkout alone.`,
		Example:           "  gnaw bisect 3fa9",
		ValidArgsFunction: completeID,
	}
	asJSON := jsonFlag(cmd)

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ids, testArgs := splitArgs(cmd, args)
		if len(ids) != 1 {
			return errors.New("bisect takes one finding's ID: `gnaw findings` lists them")
		}
		k, err := openFindings(cmd, workspace.Build, toolchain.Options{})
		if err != nil {
			return err
		}
		defer k.Close()
		f, err := finding.Pick(k.findings, ids[0])
		if err != nil {
			return err
		}
		if len(testArgs) > 0 {
			f.Args = testArgs
		}
		origin, err := review.Bisect(cmd.Context(), k.Workspace, f, func(c git.Commit, verdict string) {
			warn(fmt.Sprintf("%.12s of %s %s", c.Hash, c.Date, verdict))
		})
		if err != nil {
			return err
		} else if *asJSON {
			return report.JSON(os.Stdout, origin)
		}
		report.Origin(os.Stdout, origin)
		return nil
	}
	return cmd
}
