// Mutation measures what a mutant costs in gnaw and in gremlins, on two real modules, and checks a sample of gnaw's
// verdicts by really editing each file and running go test. Run it in this directory.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"time"

	"github.com/gnaw-fuzz/gnaw/internal/mutation"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain/proc"
)

var (
	sample = flag.Int("sample", 100, "verdicts to check in each module")
	peer   = flag.Bool("gremlins", true, "measure gremlins too")
)

func main() {
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx)
	stop()
	if err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	scratch, err := os.MkdirTemp("", "gnaw-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	if _, _, err := execute(ctx, "../..", "go", "build", "-o", scratch, "./cmd/gnaw"); err != nil {
		return err
	}
	if _, _, err := execute(ctx, ".", "go", "build", "-o", scratch, "github.com/go-gremlins/gremlins/cmd/gremlins"); err != nil {
		return err
	}
	for _, module := range subjects {
		if err := compare(ctx, scratch, module); err != nil {
			return fmt.Errorf("%s: %w", module, err)
		}
	}
	return nil
}

// A cost is the CPU time of a whole command, its builds included, and the mutants that it ran tests against.
type cost struct {
	cpu     time.Duration
	mutants int
}

func (c cost) each() float64 { return 1000 * c.cpu.Seconds() / float64(c.mutants) }

func (c cost) String() string {
	return fmt.Sprintf("%5d mutants run, %6.1f CPU-seconds, %6.1f ms each", c.mutants, c.cpu.Seconds(), c.each())
}

func compare(ctx context.Context, scratch, module string) error {
	dir, err := checkOut(ctx, scratch, module)
	if err != nil {
		return err
	}
	out, cpu, err := execute(ctx, dir, filepath.Join(scratch, "gnaw"), "mutate", "--workers=1", "--json")
	if err != nil {
		return err
	}
	var result mutation.Result
	if err := json.Unmarshal(out, &result); err != nil {
		return err
	}
	tally := mutation.Count(result.Mutants)
	ours := cost{cpu, tally[mutation.Killed] + tally[mutation.Timeout] + tally[mutation.Survived]}
	fmt.Printf("%s\n  gnaw      %v\n", module, ours)
	if *peer {
		theirs, err := gremlins(ctx, scratch, dir)
		if err != nil {
			return err
		}
		fmt.Printf("  gremlins  %v: %.0f times as much\n", theirs, theirs.each()/ours.each())
	}
	return verify(ctx, dir, pick(result.Mutants, *sample))
}

// checkOut copies a module and runs its tests, so that neither tool pays for compiling the standard library. The copy's
// path is new, so no earlier run has left a mutant in the build cache.
func checkOut(ctx context.Context, scratch, module string) (string, error) {
	out, _, err := execute(ctx, ".", "go", "list", "-f={{.Dir}}", module)
	if err != nil {
		return "", err
	}
	dir := filepath.Join(scratch, filepath.Base(module))
	if err := os.CopyFS(dir, os.DirFS(strings.TrimSpace(string(out)))); err != nil {
		return "", err
	}
	_, _, err = execute(ctx, dir, "go", "test", "-cover", "./...")
	return dir, err
}

func gremlins(ctx context.Context, scratch, dir string) (cost, error) {
	file := filepath.Join(scratch, "gremlins.json")
	// With its default coefficient, gremlins times out while it is still compiling.
	_, cpu, err := execute(ctx, dir, filepath.Join(scratch, "gremlins"),
		"unleash", "--workers=1", "--timeout-coefficient=10", "--output="+file)
	if err != nil {
		return cost{}, err
	}
	text, err := os.ReadFile(file)
	if err != nil {
		return cost{}, err
	}
	var report struct {
		Files []struct{ Mutations []struct{ Status string } }
	}
	if err := json.Unmarshal(text, &report); err != nil {
		return cost{}, err
	}
	c := cost{cpu: cpu}
	for _, f := range report.Files {
		for _, m := range f.Mutations {
			if m.Status != "NOT COVERED" && m.Status != "SKIPPED" {
				c.mutants++
			}
		}
	}
	return c, nil
}

// execute runs a command, and returns its output and the CPU time that it and its children took.
func execute(ctx context.Context, dir, name string, args ...string) ([]byte, time.Duration, error) {
	cmd := proc.Command(ctx, name, args...)
	cmd.Dir = dir
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return nil, 0, fmt.Errorf("%s: %w\n%s%s", cmd, err, out, exit.Stderr)
	} else if err != nil {
		return nil, 0, err
	}
	return out, cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), nil
}
