// Gnaw fuzzes a Go module, and turns what it finds into tests.
//
// Run `gnaw help` for its commands.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/gnaw-fuzz/gnaw/internal/report"
)

// The exit codes.
const (
	exitClean      = 0 // all that was asked ran, and nothing was found
	exitFound      = 1
	exitIncomplete = 2 // nothing was found, but something could not run
)

// A command returns one of these for its exit code, when it has said all that there is to say.
var (
	errFound      = errors.New("something was found")
	errIncomplete = errors.New("something could not run")
)

// outcome returns the error that stands for a command's result.
func outcome(found, incomplete bool) error {
	switch {
	case found:
		return errFound
	case incomplete:
		return errIncomplete
	}
	return nil
}

func main() {
	serveGoVet()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// A second Ctrl-C ends gnaw at once.
	context.AfterFunc(ctx, stop)

	switch err := newRoot().ExecuteContext(ctx); {
	case err == nil:
		os.Exit(exitClean)
	case errors.Is(err, errFound):
		os.Exit(exitFound)
	case !errors.Is(err, errIncomplete):
		warn(err.Error())
	}
	os.Exit(exitIncomplete)
}

func warn(text string) { report.Message(os.Stderr, text) }

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:   "gnaw",
		Short: "Fuzz a Go module, and keep what breaks as tests",
		Long: `Gnaw fuzzes the functions and the fuzz targets of a Go module, and turns each bug into a small test.

It exits with 0 when all that was asked ran and nothing was found, with 1 when something was found, and with 2 when
nothing was found but something could not run.`,
		Example: `  gnaw run --auto
  gnaw promote --all`,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	if info, ok := debug.ReadBuildInfo(); ok {
		root.Version = info.Main.Version
	}
	// Declared here, it takes no -v, which means something else to everyone who knows go test.
	root.Flags().Bool("version", false, "print gnaw's version")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see `%s --help`", err, strings.TrimSpace(cmd.CommandPath()))
	})
	root.PersistentFlags().String("dir", "", "keep state in `directory` (default .gnaw at the module's root)")
	cobra.EnableCommandSorting = false
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, cmd := range commands {
			cmd.GroupID = title
		}
		root.AddCommand(commands...)
	}
	group("Find bugs", newRun(), newList(), newGenerate())
	group("Deal with them", newFindings(), newShow(), newReplay(), newPromote(), newIgnore())
	group("Review a change", newDiff(), newBisect())
	group("Judge the fuzzing and the tests", newCover(), newReport(), newMutate(), newVet())
	group("Run every night", newInit(), newBuild(), newImport(), newCorpus())
	addCompletion(root)
	return root
}
