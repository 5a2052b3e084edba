package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/gnaw-fuzz/gnaw/internal/finding/promote"
	"github.com/gnaw-fuzz/gnaw/internal/report"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain"
	"github.com/gnaw-fuzz/gnaw/internal/workspace"
)

func newPromote() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "promote ID...|--all [-- arguments for the test binary]",
		Short: "Keep findings as tests that plain go test runs",
		Long: `Promote writes an example test beside each finding's target, and its input into testdata/fuzz. It builds and runs
each test first, and says whether that fails now. It never changes a file that exists.`,
		Example: `  gnaw promote 3fa9
  gnaw promote --all`,
		ValidArgsFunction: completeID,
	}
	all := cmd.Flags().Bool("all", false, "promote every finding that reproduces and is not ignored")
	keepNew := cmd.Flags().Bool("new", false, "pin the new result of a difference that gnaw diff found, and not the old")
	name := cmd.Flags().String("name", "", "give the test of one finding this `name`, such as TestEmptyHeader")
	group := groupFlag(cmd)
	var options toolchain.Options
	tagsFlag(cmd, &options.Tags)
	asJSON := jsonFlag(cmd)

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ids, testArgs := splitArgs(cmd, args)
		if *all == (len(ids) > 0) {
			return errors.New("promote takes either findings' IDs or --all: `gnaw findings` lists them")
		}
		if *name != "" && (len(ids) != 1 || *group) {
			return errors.New("--name is for one finding")
		}
		k, err := openFindings(cmd, workspace.Build, options)
		if err != nil {
			return err
		}
		defer k.Close()
		chosen := k.findings
		if !*all {
			if chosen, err = k.pick(ids, *group); err != nil {
				return err
			}
		}

		results, incomplete := []promote.Result{}, false
		for _, f := range chosen {
			r := promote.Result{Finding: f, LeftOut: promote.WhyLeftOut(f, k.ignored)}
			if r.LeftOut == "" || !*all {
				r = promote.Promote(cmd.Context(), k.Workspace, f, promote.Options{Args: testArgs, KeepNew: *keepNew, Name: *name})
			}
			if results, incomplete = append(results, r), incomplete || r.Error != ""; !*asJSON {
				report.Promotion(os.Stdout, r)
			}
			if err := cmd.Context().Err(); err != nil {
				return err
			}
		}
		if *asJSON {
			err = report.JSON(os.Stdout, struct {
				Promotions []promote.Result `json:"promotions"`
			}{results})
		} else if len(results) == 0 {
			fmt.Println("No findings are stored, so there is nothing to promote.")
		}
		return cmp.Or(err, outcome(false, incomplete))
	}
	return cmd
}
