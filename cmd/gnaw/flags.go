package main

import (
	"errors"
	"regexp"

	"github.com/spf13/cobra"

	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/target/auto"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain/proc"
	"github.com/gnaw-fuzz/gnaw/internal/workspace"
)

// open opens the workspace of the working directory, with the store that --dir names.
func open(cmd *cobra.Command, access workspace.Access, o toolchain.Options) (*workspace.Workspace, error) {
	dir, err := cmd.Flags().GetString("dir")
	if err != nil {
		return nil, err
	}
	return workspace.Open(cmd.Context(), workspace.Options{Store: dir, Build: o, Access: access, Command: cmd.Name()})
}

// A selection is the targets that a command works on.
type selection struct {
	build  toolchain.Options
	filter *regexp.Regexp
	auto   bool
}

func selectionFlags(cmd *cobra.Command) *selection {
	s := new(selection)
	tagsFlag(cmd, &s.build.Tags)
	targetFlag(cmd, &s.filter)
	autoFlag(cmd, &s.auto)
	return s
}

// open opens the workspace and lists its targets. It warns about those that are hidden, and about packages that
// cannot be read.
func (s *selection) open(cmd *cobra.Command, access workspace.Access, patterns []string) (*workspace.Workspace, target.Listing, error) {
	ws, err := open(cmd, access, s.build)
	if err != nil {
		return nil, target.Listing{}, err
	}
	listing, err := auto.Searcher(s.auto).Find(cmd.Context(), ws.Tool, patterns, s.filter)
	if err != nil {
		return nil, listing, errors.Join(err, ws.Close())
	}
	for _, h := range listing.Hidden {
		warn(h.String())
	}
	for _, b := range listing.Broken {
		warn(b.Package + ": " + b.Err.Error())
	}
	return ws, listing, nil
}

// splitArgs returns the arguments before --, and those after it, which are for the test binary.
func splitArgs(cmd *cobra.Command, args []string) (own, passed []string) {
	if dash := cmd.ArgsLenAtDash(); dash >= 0 {
		return args[:dash:dash], args[dash:]
	}
	return args, nil
}

func jsonFlag(cmd *cobra.Command) *bool {
	return cmd.Flags().Bool("json", false, "print the result as one JSON document")
}

func autoFlag(cmd *cobra.Command, generate *bool) {
	cmd.Flags().BoolVar(generate, "auto", false, "also generate targets for the exported functions that take text or bytes")
}

func tagsFlag(cmd *cobra.Command, tags *string) {
	cmd.Flags().StringVar(tags, "tags", "", "build with these comma-separated `tags`")
}

func targetFlag(cmd *cobra.Command, filter **regexp.Regexp) {
	cmd.Flags().Func("target", "only the targets whose names match `regexp`", func(text string) (err error) {
		*filter, err = regexp.Compile(text)
		return err
	})
	completeFlag(cmd, "target", completeTarget)
}

// conditionFlags adds the flags that say how an input is built and run. A limit that is not given stays zero.
func conditionFlags(cmd *cobra.Command, c *target.Conditions) {
	tagsFlag(cmd, &c.Build.Tags)
	flags := cmd.Flags()
	flags.BoolVar(&c.Build.Race, "race", false, "build with the race detector")
	flags.Func("timeout", "call an input that runs longer than `duration` a hang (default 10s)", func(text string) error {
		return c.Limits.Set("timeout", text)
	})
	memoryFlag(cmd, &c.Limits)
}

func memoryFlag(cmd *cobra.Command, limits *target.Limits) {
	cmd.Flags().Func("memory", "let a process take at most `size` of memory (default 2GiB)", func(text string) error {
		if !proc.LimitsMemory {
			return errors.New("memory can be limited only on Linux")
		}
		return limits.Set("memory", text)
	})
}
