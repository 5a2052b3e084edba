package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/gnaw-fuzz/gnaw/internal/campaign"
	"github.com/gnaw-fuzz/gnaw/internal/report"
)

// An output is where the result of a campaign goes.
type output struct {
	summary *string
	asJSON  *bool
}

func outputFlags(cmd *cobra.Command) output {
	return output{cmd.Flags().String("summary", "", "add the result to `file`, as Markdown for a reviewer"), jsonFlag(cmd)}
}

// finish prints a result, and returns the command's outcome.
func (o output) finish(r campaign.Result, text func(io.Writer, campaign.Result), markdown func(io.Writer, campaign.Result) error) error {
	report.RunErrors(os.Stderr, r)
	if !*o.asJSON {
		text(os.Stdout, r)
	} else if err := report.JSON(os.Stdout, r); err != nil {
		return err
	}
	return cmp.Or(appendSummary(*o.summary, r, markdown), outcome(r.Found(), r.Incomplete()))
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
