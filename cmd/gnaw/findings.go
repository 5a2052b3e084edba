package main

import (
	"fmt"
	"os"
	"slices"

	"github.com/kballard/go-shellquote"
	"github.com/spf13/cobra"

	"github.com/gnaw-fuzz/gnaw/internal/finding"
	"github.com/gnaw-fuzz/gnaw/internal/report"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain"
	"github.com/gnaw-fuzz/gnaw/internal/workspace"
)

// known is a workspace with its stored findings.
type known struct {
	*workspace.Workspace
	findings []finding.Finding
	ignored  finding.Ignored
}

func openFindings(cmd *cobra.Command, access workspace.Access, o toolchain.Options) (k known, err error) {
	if k.Workspace, err = open(cmd, access, o); err != nil {
		return k, err
	}
	if k.findings, err = finding.Load(k.Store, warn); err == nil {
		k.ignored, err = finding.LoadIgnored(k.Tool.Root)
	}
	if err != nil {
		k.Close()
	}
	return k, err
}

// pick returns the findings whose IDs start with the given digits, and if asked the rest of their groups.
func (k known) pick(ids []string, wholeGroups bool) (picked []finding.Finding, err error) {
	for _, id := range ids {
		f, err := finding.Pick(k.findings, id)
		if err != nil {
			return nil, err
		}
		group := []finding.Finding{f}
		if wholeGroups {
			group = finding.GroupOf(k.findings, f)
		}
		for _, f := range group {
			if !slices.ContainsFunc(picked, func(other finding.Finding) bool { return other.ID == f.ID }) {
				picked = append(picked, f)
			}
		}
	}
	return picked, nil
}

func groupFlag(cmd *cobra.Command) *bool {
	return cmd.Flags().Bool("group", false, "take every finding in the group of one that is named")
}

// oneID accepts exactly one argument.
func oneID(cmd *cobra.Command, args []string) error {
	if len(args) != 1 {
		return fmt.Errorf("%s takes one finding's ID: `gnaw findings` lists them", cmd.Name())
	}
	return nil
}

func newFindings() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "findings",
		Short:   "List the stored findings",
		Example: "  gnaw findings\n  gnaw findings --status failing",
		Args:    cobra.NoArgs,
	}
	statuses := cmd.Flags().StringSlice("status", nil, fmt.Sprintf("list only those with one of these `statuses`: %s", finding.Statuses))
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		for _, status := range *statuses {
			if !slices.Contains(finding.Statuses, finding.Status(status)) {
				return fmt.Errorf("--status %q is none of %s", status, finding.Statuses)
			}
		}
		k, err := openFindings(cmd, workspace.Read, toolchain.Options{})
		if err != nil {
			return err
		}
		stored := len(k.findings)
		if len(*statuses) > 0 {
			k.findings = slices.DeleteFunc(k.findings, func(f finding.Finding) bool { return !slices.Contains(*statuses, string(f.Status)) })
		}
		switch {
		case *asJSON:
			return report.JSON(os.Stdout, struct {
				Findings []finding.Finding `json:"findings"`
				Ignored  finding.Ignored   `json:"ignore_reasons"`
			}{append([]finding.Finding{}, k.findings...), k.ignored})
		case stored == 0:
			fmt.Println("No findings are stored. `gnaw run` looks for some.")
		case len(k.findings) == 0:
			fmt.Println("No stored finding has that status.")
		}
		report.Findings(os.Stdout, k.findings, k.ignored)
		return nil
	}
	return cmd
}

func newShow() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "show ID",
		Short:   "Show a finding's input, stack and output",
		Long:    "Show explains one finding. Any unique start of its ID will do.",
		Example: "  gnaw show 3fa9",
		Args:    oneID,

		ValidArgsFunction: completeID,
	}
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		k, err := openFindings(cmd, workspace.Read, toolchain.Options{})
		if err != nil {
			return err
		}
		f, err := finding.Pick(k.findings, args[0])
		if err != nil {
			return err
		}
		if *asJSON {
			return report.JSON(os.Stdout, f)
		}
		command := []string{"gnaw", "replay", f.ID}
		if cmd.Flags().Changed("dir") {
			command = append(command, "--dir", k.Store.Dir)
		}
		if !f.Args.Public().Complete() {
			command = slices.Concat(command, []string{"--"}, f.Args.Public())
		}
		report.Finding(os.Stdout, f, k.ignored, shellquote.Join(command...))
		return nil
	}
	return cmd
}

func newIgnore() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "ignore ID --reason TEXT",
		Short:   "Stop counting a finding, by adding it to " + finding.IgnoreFile,
		Long:    "Ignore adds a finding to " + finding.IgnoreFile + " at the module's root. Commit that file; delete the line to undo it.",
		Example: `  gnaw ignore 3fa9 --reason "reported upstream"`,
		Args:    oneID,

		ValidArgsFunction: completeID,
	}
	reason := cmd.Flags().String("reason", "", "why the finding does not count, as `text` (required)")
	group := groupFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		k, err := openFindings(cmd, workspace.Read, toolchain.Options{})
		if err != nil {
			return err
		}
		picked, err := k.pick(args, *group)
		if err != nil {
			return err
		}
		for _, f := range picked {
			switch added, err := finding.Ignore(k.Tool.Root, f, *reason); {
			case err != nil:
				return err
			case added:
				fmt.Printf("%s is now in %s. Commit that file.\n", f.OwnID(), finding.IgnoreFile)
			default:
				fmt.Printf("%s is in %s already: %s\n", f.ID, finding.IgnoreFile, report.Line(k.ignored.Reason(f)))
			}
		}
		return nil
	}
	return cmd
}
