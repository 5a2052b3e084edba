package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/gnaw-fuzz/gnaw/internal/report"
	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain"
	"github.com/gnaw-fuzz/gnaw/internal/workspace"
)

// addCompletion adds cobra's completion command, with the line that loads each shell's script as its example.
func addCompletion(root *cobra.Command) {
	loaders := map[string]string{
		"bash":       "  source <(%s)",
		"zsh":        "  source <(%s)",
		"fish":       "  %s | source",
		"powershell": "  %s | Out-String | Invoke-Expression",
	}
	root.InitDefaultCompletionCmd()
	completion, _, _ := root.Find([]string{"completion"}) // It was just added.
	completion.Example = "  source <(gnaw completion bash)"
	for _, shell := range completion.Commands() {
		shell.Example = fmt.Sprintf(loaders[shell.Name()], shell.CommandPath())
	}
}

// completeID offers the stored findings. A shell has no room for an error, so then it offers nothing.
func completeID(cmd *cobra.Command, _ []string, _ string) (ids []cobra.Completion, _ cobra.ShellCompDirective) {
	k, _ := openFindings(cmd, workspace.Read, toolchain.Options{})
	for _, f := range k.findings {
		ids = append(ids, cobra.CompletionWithDesc(f.ID, report.Line(f.Title)))
	}
	return ids, cobra.ShellCompDirectiveNoFileComp
}

// completeTarget offers the names of the targets in the packages that are on the command line so far.
func completeTarget(cmd *cobra.Command, patterns []string, _ string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
	if ws, err := open(cmd, workspace.Read, toolchain.Options{}); err == nil {
		listing, _ := target.Find(cmd.Context(), ws.Tool, patterns, nil)
		for _, t := range listing.Targets {
			names = append(names, cobra.CompletionWithDesc(t.Name, report.Line(t.Package)))
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

// completeFlag has the shell offer values for a flag that cmd has.
func completeFlag(cmd *cobra.Command, name string, complete cobra.CompletionFunc) {
	if err := cmd.RegisterFlagCompletionFunc(name, complete); err != nil {
		panic(err)
	}
}
