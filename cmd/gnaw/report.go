package main

import (
	"cmp"
	"errors"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/gnaw-fuzz/gnaw/internal/cover"
	"github.com/gnaw-fuzz/gnaw/internal/report"
	"github.com/gnaw-fuzz/gnaw/internal/report/snapshot"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain"
	"github.com/gnaw-fuzz/gnaw/internal/workspace"
)

// A reportFormat is one flag of `gnaw report`.
type reportFormat struct {
	flag, usage   string
	render        func(io.Writer, *snapshot.Snapshot) error
	showsCoverage bool
	path          string
}

func newReport() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "report",
		Short: "Write what the runs found and reached, for people and for CI",
		Long: `Report describes the whole module as the store has it, whether from one run or from many that were imported.
The file - is standard output. With no format it prints the Markdown.`,
		Example: `  gnaw report --html report.html
  gnaw report --junit junit.xml --sarif gnaw.sarif --markdown "$GITHUB_STEP_SUMMARY"`,
		Args: cobra.NoArgs,
	}
	formats := []reportFormat{
		{flag: "markdown", usage: "a summary in Markdown", render: report.Markdown, showsCoverage: true},
		{flag: "html", usage: "a page that works offline", render: report.HTML, showsCoverage: true},
		{flag: "junit", usage: "JUnit XML", render: report.JUnit},
		{flag: "sarif", usage: "SARIF 2.1.0", render: report.SARIF},
	}
	for i, f := range formats {
		cmd.Flags().StringVar(&formats[i].path, f.flag, "", "write "+f.usage+" to `file`")
	}
	var options cover.Options
	tagsFlag(cmd, &options.Conditions.Build.Tags)
	includeFlag(cmd, &options.Include)
	autoFlag(cmd, &options.Auto)
	measure := cmd.Flags().Bool("cover", true, "replay the corpus to measure statement coverage; --cover=false builds nothing")

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		asked := slices.DeleteFunc(slices.Clone(formats), func(f reportFormat) bool { return !cmd.Flags().Changed(f.flag) })
		if len(asked) == 0 {
			asked = formats[:1]
			asked[0].path = "-"
		}
		if i := slices.IndexFunc(asked, func(f reportFormat) bool { return f.path == "" }); i >= 0 {
			return errors.New("--" + asked[i].flag + " needs a file's name, or - for standard output")
		}
		o, err := gather(cmd, options, *measure && slices.ContainsFunc(asked, func(f reportFormat) bool { return f.showsCoverage }))
		if err != nil {
			return err
		}
		report.CoverageErrors(os.Stderr, o.Coverage)
		for _, f := range asked {
			err = errors.Join(err, writeOutput(f.path, func(w io.Writer) error { return f.render(w, o) }))
		}
		return err
	}
	return cmd
}

// gather reads the store before it opens it for building, which would create it.
func gather(cmd *cobra.Command, options cover.Options, measure bool) (*snapshot.Snapshot, error) {
	ws, err := open(cmd, workspace.Read, toolchain.Options{})
	if err != nil {
		return nil, err
	}
	o, err := snapshot.Read(ws, warn)
	if err != nil {
		return nil, err
	}
	o.Auto = o.Auto || options.Auto
	access, coverage := workspace.Read, (*cover.Options)(nil)
	if measure {
		access, coverage = workspace.Build, &options
	}
	if ws, err = open(cmd, access, toolchain.Options{Tags: cmp.Or(options.Conditions.Build.Tags, o.Conditions.Build.Tags)}); err != nil {
		return nil, err
	}
	defer ws.Close()
	progress := newDisplay()
	defer progress.Close()
	return o, o.Survey(cmd.Context(), ws, coverage, progress)
}
