package report

import (
	"cmp"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"

	"github.com/gnaw-fuzz/gnaw/internal/cover"
	"github.com/gnaw-fuzz/gnaw/internal/detect"
	"github.com/gnaw-fuzz/gnaw/internal/finding"
	"github.com/gnaw-fuzz/gnaw/internal/report/snapshot"
)

const sarifHelp = "`gnaw show ID` explains a finding, `gnaw replay ID` runs it again, and `gnaw promote ID` turns it into a test."

// SARIF writes the open findings as SARIF 2.1.0. One that is fixed or ignored is left out, which closes its alert.
func SARIF(w io.Writer, o *snapshot.Snapshot) error {
	run := sarif.NewRunWithInformationURI("gnaw", "https://github.com/gnaw-fuzz/gnaw")
	alerts := map[sarifAlert][]string{}
	for _, f := range o.Open() {
		alerts[alertOf(f)] = append(alerts[alertOf(f)], f.ID)
	}
	for _, f := range o.Open() {
		rule := Line(string(f.Kind))
		if run.GetRuleIndex(rule) < 0 {
			description := sarif.NewMultiformatMessageString().WithText(f.Kind.Detector().Description)
			run.AddRule(rule).WithShortDescription(description).WithFullDescription(description).
				WithHelp(sarif.NewMultiformatMessageString().WithText(sarifHelp))
		}
		result := sarifResult(o, f, alerts[alertOf(f)]).WithRuleID(rule).WithRuleIndex(run.GetRuleIndex(rule))
		if f.CWE != 0 {
			// GitHub reads a rule's tags, and a kind may have several weaknesses.
			tag, described := fmt.Sprintf("external/cwe/cwe-%03d", f.CWE), run.Tool.Driver.Rules[run.GetRuleIndex(rule)]
			result.Properties = &sarif.PropertyBag{Tags: []string{tag, fmt.Sprint("CWE-", f.CWE)}}
			described.Properties = cmp.Or(described.Properties, &sarif.PropertyBag{Tags: []string{"security"}})
			if !slices.Contains(described.Properties.Tags, tag) {
				described.Properties.Tags = append(described.Properties.Tags, tag)
			}
		}
		run.AddResult(result)
	}
	// GitHub rejects all results of an invocation that failed, and in SARIF a notification of an error means that it did.
	// A target that could not run keeps its open findings, so no alert is closed by mistake.
	invocation := sarif.NewInvocation().WithExecutionSuccessful(true)
	for _, t := range o.Targets {
		if t.Error != "" {
			invocation.AddToolExecutionNotification(
				sarif.NewNotification().WithLevel(sarif.LevelWarning).WithMessage(sarifMessage(Block("", t.String()+": "+t.Error))))
		}
	}
	return sarif.NewReport().AddRun(run.AddInvocation(invocation)).PrettyWrite(w)
}

// A sarifAlert is what GitHub knows a result by: its rule, and a hash of its line that the upload adds.
type sarifAlert struct {
	kind detect.Kind
	at   cover.Place
}

func alertOf(f snapshot.Finding) sarifAlert { return sarifAlert{f.Kind, f.Blame} }

// sarifResult describes a finding. It names the findings that share its alert, since GitHub may show only one of them.
func sarifResult(o *snapshot.Snapshot, f snapshot.Finding, sharing []string) *sarif.Result {
	title := headline(f.Failure) + remark(f.Finding, nil) + ", found by " + Line(f.Key().String())
	if len(sharing) > 1 {
		title += fmt.Sprintf(". This line has %s: %s", plural(len(sharing), "finding"), strings.Join(sharing, ", "))
	}
	r := sarif.NewResult().WithLevel(sarif.LevelError).WithMessage(sarifMessage(title + ".\n\n" + findingText(f.Finding))).
		AddLocation(sarifLocation(f.Blame.File, f.Blame.Line))
	if f.Status == finding.Unrepeated {
		r.Level = sarif.LevelWarning
	}
	r.Fingerprints = map[string]string{"gnawFindingId/v1": f.ID}

	stack := sarif.NewStack()
	for _, frame := range f.Frames {
		if file, own := o.InRepository(frame.File); own {
			stack.AddFrame(sarif.NewStackFrame().WithLocation(sarifLocation(file, frame.Line).WithMessage(sarifMessage(Line(frame.Func)))))
		}
	}
	if len(stack.Frames) > 0 {
		r.AddStack(stack)
	}
	return r
}

func sarifLocation(file string, line int) *sarif.Location {
	uri := url.URL{Path: file}
	return sarif.NewLocationWithPhysicalLocation(sarif.NewPhysicalLocation().
		WithArtifactLocation(sarif.NewSimpleArtifactLocation(uri.String())).
		WithRegion(sarif.NewRegion().WithStartLine(max(line, 1))))
}

// Even in SARIF's plain text, {0} is a placeholder and [a](b) is a link.
var sarifEscapes = strings.NewReplacer("{", "{{", "}", "}}", "](", `]\x28`)

func sarifMessage(text string) *sarif.Message {
	return sarif.NewTextMessage(sarifEscapes.Replace(text))
}
