package main

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/gnaw-fuzz/gnaw/internal/cover"
	"github.com/gnaw-fuzz/gnaw/internal/report"
	"github.com/gnaw-fuzz/gnaw/internal/workspace"
)

func newCover() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "cover [packages] [-- arguments for the test binary]",
		Short: "Show what the corpus reaches, and where the fuzzer is stuck",
		Long: `Cover replays each target's seeds and corpus, and counts the statements reached by function, package and target.
It ends with the frontier: the branches that inputs reach and never take, those with the most behind them first.`,
		Example: `  gnaw cover
  gnaw cover ./parsers --profile cover.out && go tool cover -html cover.out
  gnaw cover --include gopkg.in/yaml.v3/... --json`,
	}
	var o cover.Options
	targetFlag(cmd, &o.Filter)
	autoFlag(cmd, &o.Auto)
	conditionFlags(cmd, &o.Conditions)
	includeFlag(cmd, &o.Include)
	profile := cmd.Flags().String("profile", "", "write a profile for go tool cover to `file`")
	top := cmd.Flags().Int("top", 10, "list the first `n` branches of the frontier, and as many unreached functions")
	asJSON := jsonFlag(cmd)

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *top < 0 {
			return errors.New("--top must be 0 or more")
		}
		o.Patterns, o.Conditions.Args = splitArgs(cmd, args)
		k, err := openFindings(cmd, workspace.Build, o.Conditions.Build)
		if err != nil {
			return err
		}
		defer k.Close()
		o.Findings = k.findings
		progress := newDisplay()
		result, err := cover.Measure(cmd.Context(), k.Workspace, o, progress)
		if progress.Close(); err != nil {
			return err
		}
		if *asJSON {
			err = report.JSON(os.Stdout, result)
		} else {
			report.Coverage(os.Stdout, result, *top)
		}
		report.CoverageErrors(os.Stderr, result)
		if *profile != "" {
			err = cmp.Or(err, writeOutput(*profile, result.WriteProfile))
		}
		return cmp.Or(err, outcome(false, result.Incomplete()))
	}
	return cmd
}

func includeFlag(cmd *cobra.Command, patterns *[]string) {
	cmd.Flags().StringSliceVar(patterns, "include", nil, "also measure these `packages` of dependencies, such as gopkg.in/yaml.v3/...")
}

// writeOutput writes a file that the user asked for, or standard output for "-".
func writeOutput(path string, render func(io.Writer) error) error {
	if path == "-" {
		return render(os.Stdout)
	}
	var data bytes.Buffer
	if err := cmp.Or(render(&data), os.MkdirAll(filepath.Dir(path), 0o777)); err != nil {
		return err
	}
	return os.WriteFile(path, data.Bytes(), 0o666)
}
