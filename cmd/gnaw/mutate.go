package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"time"

	"github.com/spf13/cobra"

	"github.com/gnaw-fuzz/gnaw/internal/mutation"
	"github.com/gnaw-fuzz/gnaw/internal/report"
	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain"
	"github.com/gnaw-fuzz/gnaw/internal/workspace"
)

// mutateFlags are the flags of gnaw mutate.
type mutateFlags struct {
	mutation.Options
	build    toolchain.Options
	limits   target.Limits
	minScore float64
	schema   string
	github   bool
	top      int
	asJSON   *bool
}

func newMutate() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "mutate [packages] [-- arguments for the test binary]",
		Short: "Show whether the tests would notice a bug",
		Long: `Mutate makes small changes to the code of the packages (default ./...), and runs each package's tests against each
change. A change that no test notices is a survivor, and is shown as a diff. The tests run in copies of your files.

A comment such as "//gnaw:ignore boundary both sides give zero" leaves out one named change on one line.`,
		Example: `  gnaw mutate ./money
  gnaw mutate --diff origin/main --github
  gnaw mutate --fuzz 2s --min-score 80 --report mutation.json`,
	}
	f := addMutateFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		f.Patterns, f.Args = splitArgs(cmd, args)
		f.Memory = f.limits.Memory
		if err := f.check(cmd); err != nil {
			return err
		}
		access := workspace.Build
		if f.Fuzz > 0 {
			access = workspace.Write
		}
		ws, err := open(cmd, access, f.build)
		if err != nil {
			return err
		}
		defer ws.Close()
		result, err := mutation.Run(cmd.Context(), ws, f.Options, report.NewLog(os.Stderr))
		if err != nil {
			return err
		}
		if err := errors.Join(f.print(result, ws.Tool.Root), mutation.Save(ws.Store, result), f.writeSchema(result)); err != nil {
			return err
		}
		score, scored := mutation.Count(result.Mutants).Score()
		below := scored && score < f.minScore && !result.Interrupted
		if below {
			warn(fmt.Sprintf("the score of %.2f%% is below --min-score %v", score, f.minScore))
		}
		return outcome(below, result.Incomplete())
	}
	return cmd
}

func addMutateFlags(cmd *cobra.Command) *mutateFlags {
	f := &mutateFlags{asJSON: jsonFlag(cmd)}
	tagsFlag(cmd, &f.build.Tags)
	autoFlag(cmd, &f.Auto)
	flags := cmd.Flags()
	flags.StringVar(&f.Diff, "diff", "", "mutate only the lines changed since the git revision `ref`, once each")
	flags.DurationVar(&f.Fuzz, "fuzz", 0, "fuzz each survivor for `duration`, to find the missing test")
	flags.Float64Var(&f.minScore, "min-score", 0, "exit with 1 if the total score is below `percent`")
	flags.StringVar(&f.schema, "report", "", "write the result to `file`, in the mutation-testing-report-schema")
	flags.BoolVar(&f.github, "github", false, "also print each survivor as an annotation for GitHub Actions")
	flags.IntVar(&f.top, "top", 20, "show `n` survivors, and as many items of each other list")
	flags.Func("run", "run only the tests whose names match `regexp`", func(text string) (err error) {
		f.Run, err = regexp.Compile(text)
		return err
	})
	flags.IntVar(&f.Workers, "workers", runtime.GOMAXPROCS(0), "try `n` mutants at a time")
	flags.BoolVar(&f.build.Race, "race", false, "build with the race detector")
	memoryFlag(cmd, &f.limits)
	cmd.MarkFlagsMutuallyExclusive("json", "github")
	return f
}

func (f *mutateFlags) check(cmd *cobra.Command) error {
	given := cmd.Flags().Changed
	switch {
	case f.Auto && !given("fuzz"):
		return errors.New("--auto needs --fuzz: generated targets are only for fuzzing survivors")
	case f.Workers < 1 || f.Workers > maxWorkers:
		return fmt.Errorf("--workers must be from 1 to %d", maxWorkers)
	case f.top < 0:
		return errors.New("--top must not be negative")
	case !(0 <= f.minScore && f.minScore <= 100):
		return errors.New("--min-score must be from 0 to 100")
	case given("fuzz") && f.Fuzz < time.Millisecond:
		return errors.New("--fuzz must be a duration such as 2s")
	case given("diff") && f.Diff == "":
		return errors.New("--diff needs a git revision, such as origin/main")
	case f.schema != "":
		// A mistyped directory should not be learnt of at the end of a long run.
		if _, err := os.Stat(filepath.Dir(f.schema)); err != nil {
			return fmt.Errorf("--report: %w", err)
		}
	}
	return nil
}

func (f *mutateFlags) print(result mutation.Result, root string) error {
	for _, p := range result.Problems {
		warn(p.Package + ": " + p.Error)
	}
	if *f.asJSON {
		result.Sources = nil
		return report.JSON(os.Stdout, result)
	}
	if f.github {
		// An annotation's path starts at the repository, which may hold the module in a folder.
		folder, _ := filepath.Rel(os.Getenv("GITHUB_WORKSPACE"), root) // Outside a workflow it stays empty.
		report.MutationAnnotations(os.Stdout, result, filepath.ToSlash(folder))
	}
	report.Mutation(os.Stdout, result, f.top)
	return nil
}

func (f *mutateFlags) writeSchema(result mutation.Result) error {
	if f.schema == "" {
		return nil
	}
	var text bytes.Buffer
	if err := report.MutationSchema(&text, result); err != nil {
		return err
	}
	return os.WriteFile(f.schema, text.Bytes(), 0o666)
}
