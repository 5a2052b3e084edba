package main

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/gnaw-fuzz/gnaw/internal/ci/ossfuzz"
	"github.com/gnaw-fuzz/gnaw/internal/report"
	"github.com/gnaw-fuzz/gnaw/internal/workspace"
)

func newBuild() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "build [packages] --out DIR",
		Short: "Build a libFuzzer binary of each target, for ClusterFuzzLite and OSS-Fuzz",
		Long: `Build writes a libFuzzer binary of each target, with its seeds, dictionary, options and testdata.
The directory can be moved, and needs no sources.

It links with $CXX, $CXXFLAGS and $LIB_FUZZING_ENGINE. $SANITIZER is address (the default), none, or coverage for
the binaries that OSS-Fuzz's coverage runner takes.`,
		Example: `  gnaw build --out out
  out/parsers-FuzzDate -max_total_time=60`,
	}
	o := ossfuzz.Options{Sanitizer: os.Getenv("SANITIZER"), Warn: warn}
	cmd.Flags().StringVar(&o.Out, "out", "", "write into `directory` (required)")
	cmd.Flags().StringArrayVar(&o.Data, "data", nil, "copy `path` beside the binaries too, as testdata is; may be repeated")
	selected := selectionFlags(cmd)
	asJSON := jsonFlag(cmd)

	cmd.RunE = func(cmd *cobra.Command, patterns []string) error {
		if o.Out == "" {
			return errors.New("say where the binaries go with --out DIR")
		}
		ws, listing, err := selected.open(cmd, workspace.Build, patterns)
		if err != nil {
			return err
		}
		defer ws.Close()
		binaries, err := ossfuzz.Build(cmd.Context(), ws, listing.Targets, o)
		if err != nil {
			return err
		}
		failed := report.BuildErrors(os.Stderr, binaries)
		if err := report.Binaries(os.Stdout, binaries, *asJSON); err != nil {
			return err
		}
		return outcome(false, failed || len(listing.Broken) > 0)
	}
	return cmd
}
