package main

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"runtime"
	"time"

	"github.com/spf13/cobra"

	"github.com/gnaw-fuzz/gnaw/internal/campaign"
	"github.com/gnaw-fuzz/gnaw/internal/campaign/history"
	"github.com/gnaw-fuzz/gnaw/internal/detect"
	"github.com/gnaw-fuzz/gnaw/internal/engine"
	"github.com/gnaw-fuzz/gnaw/internal/report"
	"github.com/gnaw-fuzz/gnaw/internal/review"
	"github.com/gnaw-fuzz/gnaw/internal/target/dict"
	"github.com/gnaw-fuzz/gnaw/internal/workspace"
)

// maxWorkers is far above any machine's cores, and refuses a slip of the keyboard before it starts the processes.
const maxWorkers = 1024

func newRun() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run [packages] [-- arguments for the test binary]",
		Short: "Fuzz the targets, after replaying the stored findings",
		Long: `Run fuzzes every target in the packages (default ./...), and goes on from the corpus of earlier runs.
Each bug becomes one finding, which is confirmed in a fresh process and minimized.

A comment such as //gnaw:timeout=30s, //gnaw:memory=4GiB or //gnaw:max-len=4096 above a target sets its own limit.

It also looks for faults that fail no test: the kinds slow, fatal (a stack that a repeated pattern overflows), memory,
leak and escape. --no-detect turns those off, and --detect overflow adds signed arithmetic that wraps. A comment such as
//gnaw:no-detect=slow does the same for one target.`,
		Example: `  gnaw run --time 30s
  gnaw run ./parsers --target Ledger --time 0
  gnaw run --time 100000x --workers 1 --seed 7 --json`,
	}
	o := runFlags(cmd)
	since := cmd.Flags().String("since", "", "give the time to what has changed since `ref`, and count only the findings that are new")
	output := outputFlags(cmd)

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		o.Patterns, o.Conditions.Args = splitArgs(cmd, args)
		if err := checkRunFlags(cmd, o); err != nil {
			return err
		}
		ws, err := open(cmd, workspace.Write, o.Conditions.Build)
		if err != nil {
			return err
		}
		defer ws.Close()
		progress := newDisplay()
		recorder := history.NewRecorder(ws.Store, o.Conditions, progress)
		var result campaign.Result
		if cmd.Flags().Changed("since") {
			result, err = review.Since(cmd.Context(), ws, *since, *o, recorder)
		} else {
			result, err = campaign.Run(cmd.Context(), ws, *o, recorder)
		}
		if progress.Close(); err != nil {
			return err
		}
		records := recorder.Finish(result)
		return output.finish(result, func(w io.Writer, r campaign.Result) { report.Run(w, r, records) }, report.RunMarkdown)
	}
	return cmd
}

// campaignFlags adds the flags of every command that runs a campaign.
func campaignFlags(cmd *cobra.Command) *campaign.Options {
	o := &campaign.Options{Engine: engine.Gnaw, Budget: campaign.Budget{Time: time.Minute}}
	targetFlag(cmd, &o.Filter)
	flags := cmd.Flags()
	flags.Func("time", "fuzz for `duration` in all, or Nx inputs for each target, or 0 until interrupted (default 1m)",
		func(text string) (err error) {
			o.Budget, err = campaign.ParseBudget(text)
			return err
		})
	flags.IntVar(&o.Workers, "workers", runtime.GOMAXPROCS(0), "run `n` inputs at a time")
	flags.Uint64Var(&o.Seed, "seed", 0, "start the random choices from `n` (default a new one each run)")
	flags.BoolVar(&o.FailFast, "fail-fast", false, "stop at the first finding")
	return o
}

func runFlags(cmd *cobra.Command) *campaign.Options {
	o := campaignFlags(cmd)
	autoFlag(cmd, &o.Auto)
	conditionFlags(cmd, &o.Conditions)
	flags := cmd.Flags()
	flags.Func("engine", "fuzz with the engine of this `name` (default gnaw)", func(name string) (err error) {
		o.Engine, err = engine.Named(name)
		return err
	})
	completeFlag(cmd, "engine", cobra.FixedCompletions(engine.Names(), cobra.ShellCompDirectiveNoFileComp))
	flags.Func("max-len", "make no input longer than `size` (default 1MiB)", func(text string) error {
		return o.Conditions.Limits.Set("max-len", text)
	})
	for name, usage := range map[string]string{"detect": "also look", "no-detect": "do not look"} {
		flags.Func(name, usage+" for the comma-separated `kinds` of finding", func(kinds string) error {
			o.Conditions.Detect.Set(kinds, name == "detect")
			_, err := detect.Signs(o.Conditions.Detect)
			return err
		})
	}
	flags.Func("dict", "take tokens from `file`, in AFL's format; may be repeated", func(path string) error {
		tokens, err := dict.ReadFile(path, warn)
		o.Tokens = append(o.Tokens, tokens...)
		return err
	})
	flags.BoolVar(&o.Schedules, "schedules", false, "search the order of goroutines too")
	flags.Func("shard", "run only part `I/N` of the targets, such as 2/4", func(text string) (err error) {
		o.Shard, err = campaign.ParseShard(text)
		return err
	})
	return o
}

func checkRunFlags(cmd *cobra.Command, o *campaign.Options) error {
	if o.Workers < 1 || o.Workers > maxWorkers {
		return fmt.Errorf("--workers must be from 1 to %d", maxWorkers)
	}
	for _, name := range o.Engine.Refuses {
		if cmd.Flags().Changed(name) {
			return fmt.Errorf("the %s engine cannot honour --%s: leave it out, or choose another engine", o.Engine.Name, name)
		}
	}
	if o.Schedules && o.Conditions.Build.Race {
		return errors.New("--schedules and --race each take over the atomic operations: give them a run each")
	}
	if !cmd.Flags().Changed("seed") {
		o.Seed = uint64(rand.Uint32())
	}
	return nil
}
