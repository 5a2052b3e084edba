package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/gnaw-fuzz/gnaw/internal/campaign"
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
	summary := summaryFlag(cmd)
	asJSON := jsonFlag(cmd)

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
		report.RunErrors(os.Stderr, result)
		if !*asJSON {
			report.Diff(os.Stdout, result)
		} else if err := report.JSON(os.Stdout, result); err != nil {
			return err
		}
		return cmp.Or(appendSummary(*summary, result, report.DiffMarkdown), outcome(result.Found(), result.Incomplete()))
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

func summaryFlag(cmd *cobra.Command) *string {
	return cmd.Flags().String("summary", "", "add the result to `file`, as Markdown for a reviewer")
}

// appendSummary adds to a file, as a CI job's steps do to its summary. It does nothing if path is "".
func appendSummary(path string, r campaign.Result, write func(io.Writer, campaign.Result) error) error {
	if path == "" {
		return nil
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(file)
	return errors.Join(err, write(file, r), file.Close())
}
