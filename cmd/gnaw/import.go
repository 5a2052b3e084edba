package main

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/gnaw-fuzz/gnaw/internal/report"
	"github.com/gnaw-fuzz/gnaw/internal/store/importer"
	"github.com/gnaw-fuzz/gnaw/internal/workspace"
)

func newImport() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "import PATH... [-- arguments for the test binary]",
		Short: "Take in crashers and corpora from other fuzzers and stores",
		Long: `Import reads ClusterFuzzLite's artifacts, libFuzzer's crash files and corpora, go-fuzz's workdirs, Go's fuzz cache and
other .gnaw directories, as they are or in zip or tar archives that unpack to at most 1 GiB.
Inputs join the corpus. Each crasher is confirmed, grouped and minimized, and is then ready for gnaw promote.

It works out the target from the names of directories, and the layout of a raw file by replaying it.`,
		Example: `  gnaw import crashes-parsers-FuzzDate.zip
  gnaw import crash-3fa9c1 --target 'FuzzDate$' --layout v2
  gnaw import "$(go env GOCACHE)/fuzz"`,
	}
	o := importer.Options{Warn: warn}
	conditionFlags(cmd, &o.Conditions)
	targetFlag(cmd, &o.Filter)
	autoFlag(cmd, &o.Auto)
	cmd.Flags().Func("layout", "read raw files in the layout of this `name`: raw, or go-118-fuzz-build's v1 or v2", func(name string) (err error) {
		o.Layout, err = importer.ParseLayout(name)
		return err
	})
	asJSON := jsonFlag(cmd)

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if o.Paths, o.Conditions.Args = splitArgs(cmd, args); len(o.Paths) == 0 {
			return errors.New("import takes the paths of files, directories or archives")
		}
		ws, err := open(cmd, workspace.Write, o.Conditions.Build)
		if err != nil {
			return err
		}
		defer ws.Close()
		result, err := importer.Run(cmd.Context(), ws, o)
		if err != nil {
			return err
		}
		report.ImportErrors(os.Stderr, result)
		if !*asJSON {
			report.Import(os.Stdout, result)
		} else if err := report.JSON(os.Stdout, result); err != nil {
			return err
		}
		return outcome(len(result.Findings) > 0, result.Incomplete())
	}
	return cmd
}
