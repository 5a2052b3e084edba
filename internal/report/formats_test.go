package report

import (
	"bytes"
	"fmt"
	"html"
	"io"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/joshdk/go-junit"
	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	goldhtml "github.com/yuin/goldmark/renderer/html"

	"github.com/gnaw-fuzz/gnaw/corpus"
	"github.com/gnaw-fuzz/gnaw/internal/campaign/history"
	"github.com/gnaw-fuzz/gnaw/internal/cover"
	"github.com/gnaw-fuzz/gnaw/internal/detect"
	"github.com/gnaw-fuzz/gnaw/internal/engine"
	"github.com/gnaw-fuzz/gnaw/internal/finding"
	"github.com/gnaw-fuzz/gnaw/internal/mutation"
	"github.com/gnaw-fuzz/gnaw/internal/report/snapshot"
	"github.com/gnaw-fuzz/gnaw/internal/target"
)

// awkward holds all that some format would take for its own.
const awkward = "<u>x</u> ]]> &amp; \x00 \x1b[31m \xff \u202e ` ``` a|b \\| {0} [x](y) ##[error]\n```\n::error::no\n  ::warning::no\r# h"

var formats = map[string]func(io.Writer, *snapshot.Snapshot) error{"html": HTML, "junit": JUnit, "sarif": SARIF, "markdown": Markdown}

// sample returns an overview with the given text in every place that a user's text can get to.
func sample(text string, targets, findings int) *snapshot.Snapshot {
	o := &snapshot.Snapshot{Name: text}
	source := "package p\n\n" + text + "\n"
	at := cover.Place{File: "a dir/" + text, Line: 3}
	o.Sources = []cover.File{{Path: at.File, Source: source}}
	o.Mutation = mutation.Result{
		Sources: map[string]string{at.File: source + "\n"},
		Mutants: []mutation.Mutant{{File: at.File, Line: 1, Replacement: text, Name: "string", Status: mutation.Survived}},
	}
	function := cover.Function{Name: text, Place: at, Tally: cover.Tally{Total: 1}}
	o.Coverage = cover.Result{
		Tally:     cover.Tally{Covered: 1, Total: 4},
		Packages:  []cover.Package{{Path: text, Functions: []cover.Function{function}}},
		Frontier:  []cover.Branch{{Place: at, Func: text, Source: text, Stuck: cover.NeverTrue, Behind: 3}},
		Unreached: []cover.Unreached{{Function: function}},
	}
	run := history.Run{Sample: history.Sample{Seconds: 64, Stats: engine.Stats{Executions: 1000, Edges: 64}}}
	for i := range 64 {
		run.Samples = append(run.Samples, history.Sample{Seconds: float64(i), Stats: engine.Stats{Edges: i}})
	}
	for i := range targets {
		o.Targets = append(o.Targets, snapshot.Target{
			Record:   history.Record{Key: target.Key{Package: "example.com/p", Name: fmt.Sprint("Fuzz", i)}, Runs: []history.Run{run}},
			Coverage: cover.Target{Cases: 2, Labels: []cover.Label{{Name: text, Cases: 1}}},
		})
	}
	for i := range findings {
		t := &o.Targets[i%targets]
		t.Open++
		frame := detect.Frame{Func: text, File: at.File, Line: at.Line, Source: firstLine(text)}
		o.Findings = append(o.Findings, snapshot.Finding{Blame: at, Finding: finding.Finding{
			ID: fmt.Sprintf("%012x", i), Package: t.Package, Target: t.Name, Status: finding.Failing,
			Input:   corpus.Entry{corpus.ValueOf(text)},
			Failure: detect.Failure{Kind: "panic", Title: text, Message: text, Output: text, Frames: []detect.Frame{frame}, Cause: fmt.Sprint(i / 2)},
		}})
	}
	o.Targets = append(o.Targets, snapshot.Target{Record: history.Record{Key: target.Key{Package: "example.com/q"}}, Error: text})
	return o
}

func render(t testing.TB, format string, o *snapshot.Snapshot) string {
	t.Helper()
	var b strings.Builder
	if err := formats[format](&b, o); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func TestTextStaysText(t *testing.T) {
	for format := range formats {
		for _, text := range append([]string{awkward}, actedOn...) {
			checkInert(t, format, render(t, format, sample(text, 1, 1)))
		}
	}
}

var tags = regexp.MustCompile(`</?[a-z]\w*`)

// sameMarkup checks that awkward text gives the elements that plain text of as many lines does, and can still be read.
func sameMarkup(t *testing.T, page func(*snapshot.Snapshot) string) {
	t.Helper()
	plain, got := page(sample("a\nb\nc\nd", 1, 1)), page(sample(awkward, 1, 1))
	if diff := cmp.Diff(tags.FindAllString(plain, -1), tags.FindAllString(got, -1)); diff != "" {
		t.Errorf("the text changed the markup: %s", diff)
	}
	if want := "<u>x</u> ]]> &amp; \\x00 \\x1b[31m \\xff \\u202e ` ``` a|b"; !strings.Contains(html.UnescapeString(got), want) {
		t.Errorf("no %s in\n%s", want, got)
	}
}

func TestHTMLMarkup(t *testing.T) {
	sameMarkup(t, func(o *snapshot.Snapshot) string { return strings.ReplaceAll(render(t, "html", o), "<wbr>", "") })
}

func TestMarkdownMarkup(t *testing.T) {
	reader := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(goldhtml.WithUnsafe()))
	sameMarkup(t, func(o *snapshot.Snapshot) string {
		var page bytes.Buffer
		if err := reader.Convert([]byte(render(t, "markdown", o)), &page); err != nil {
			t.Fatal(err)
		}
		if !strings.Contains(page.String(), "<td>never true</td>") {
			t.Errorf("a row lost its last cell:\n%s", &page)
		}
		return page.String()
	})
}

func TestMarkdownFitsAJobSummary(t *testing.T) {
	if out := render(t, "markdown", sample(strings.Repeat("𝛑`", 2000), 300, 200)); len(out) > 1<<20 || !strings.Contains(out, "and 70 more") {
		t.Errorf("%d bytes, or nothing on the findings that it leaves out", len(out))
	}
}

func TestHTMLLinksLeadSomewhere(t *testing.T) {
	page := render(t, "html", sample("text", 20, 20))
	links := regexp.MustCompile(`href="([^"]*)"`).FindAllStringSubmatch(page, -1)
	for _, link := range links {
		if id, ok := strings.CutPrefix(link[1], "#"); link[1] != "data:," && (!ok || !strings.Contains(page, ` id="`+id+`"`)) {
			t.Errorf("%s leads out of the page", link[0])
		}
	}
	for _, want := range []string{`href="#s0-3"`, "Frontier #1: never true", "(when it was mutated)", "string survived", `style="width:50.0%"`} {
		if !strings.Contains(page, want) {
			t.Errorf("no %s on the page", want)
		}
	}
}

func TestJUnit(t *testing.T) {
	o := sample(awkward, 4, 2)
	o.Findings[1].Ignored, o.Targets[1].Open = "known", 0
	o.Targets[3].Runs = nil
	suites, err := junit.Ingest([]byte(render(t, "junit", o)))
	if err != nil {
		t.Fatal(err)
	}
	got := map[string]junit.Status{}
	for _, suite := range suites {
		for _, test := range suite.Tests {
			got[test.Classname+" "+test.Name] = test.Status
		}
	}
	want := map[string]junit.Status{
		"example.com/p Fuzz0/000000000000": junit.StatusFailed,
		"example.com/p Fuzz1":              junit.StatusPassed,
		"example.com/p Fuzz1/000000000001": junit.StatusSkipped,
		"example.com/p Fuzz2":              junit.StatusPassed,
		"example.com/p Fuzz3":              junit.StatusSkipped,
		"example.com/q package":            junit.StatusError,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatal(diff)
	}
	if body := suites[0].Tests[0].Error.Error(); !strings.Contains(body, `<u>x</u> ]]> &amp; \x00`) {
		t.Errorf("the failure reads %s", body)
	}
}

func TestSARIF(t *testing.T) {
	o := sample(awkward, 1, 2)
	o.Findings[0].Blame.File, o.Findings[1].Status = "a dir/#1.go", finding.Fixed
	run := validSARIF(t, o)
	if len(run.Results) != 1 {
		t.Fatalf("%d results, want 1", len(run.Results))
	}
	r := run.Results[0]
	at := r.Locations[0].PhysicalLocation
	if *at.ArtifactLocation.URI != "a%20dir/%231.go" || *at.Region.StartLine != 3 || r.Fingerprints["gnawFindingId/v1"] != o.Findings[0].ID {
		t.Errorf("%s:%d, with fingerprints %v", *at.ArtifactLocation.URI, *at.Region.StartLine, r.Fingerprints)
	}
	if text := *r.Message.Text; !strings.Contains(text, "{{0}}") || strings.Contains(text, "[x](y)") {
		t.Errorf("a placeholder or a link in %s", text)
	}
	if clean := validSARIF(t, &snapshot.Snapshot{}); clean.Results == nil {
		t.Error("with no findings the results must be empty, not absent")
	}
}

func TestSARIFSuitsGitHub(t *testing.T) {
	o := sample("text", 1, 3)
	o.Findings[2].Blame.Line++
	run := validSARIF(t, o)
	invocation := run.Invocations[0]
	if !*invocation.ExecutionSuccessful {
		t.Error("one broken package makes GitHub reject every result")
	}
	if notes := invocation.ToolExecutionNotifications; len(notes) != 1 || notes[0].Level != sarif.LevelWarning ||
		!strings.Contains(*notes[0].Message.Text, "example.com/q") {
		t.Errorf("want one warning about the broken package, got %+v", notes)
	}
	for i, r := range run.Results {
		if hash, ok := r.PartialFingerprints["primaryLocationLineHash"]; ok {
			t.Errorf("the line hash is %s, and upload-sarif warns of any but its own", hash)
		}
		// The first two have one rule and one line, and so one fingerprint.
		for j, f := range o.Findings {
			if got, want := strings.Contains(*r.Message.Text, f.ID), i == j || i < 2 && j < 2; got != want {
				t.Errorf("result %d names finding %d: %t, want %t", i, j, got, want)
			}
		}
	}
}

// validSARIF holds the output against the 2.1.0 schema, which go-sarif carries.
func validSARIF(t *testing.T, o *snapshot.Snapshot) *sarif.Run {
	t.Helper()
	log, err := sarif.FromString(render(t, "sarif", o), sarif.WithStrictValidation())
	if err == nil {
		err = log.Validate()
	}
	if err != nil {
		t.Fatal(err)
	}
	return log.Runs[0]
}

func TestPlotAxes(t *testing.T) {
	p := newPlot([]history.Sample{{Seconds: 4 * 3600, Stats: engine.Stats{Edges: 750}}, {Seconds: 8 * 3600, Stats: engine.Stats{Edges: 1500}}})
	var labels []string
	for _, tick := range append(p.X, p.Y...) {
		labels = append(labels, tick.Label)
	}
	if got, want := strings.Join(labels, " "), "0s 2h 4h 6h 8h 0 500 1.0k 1.5k"; got != want {
		t.Errorf("labels %s, want %s", got, want)
	}
	if want := "40.0,130.0 172.0,70.0 304.0,10.0"; p.Edges != want {
		t.Errorf("points %s, want the diagonal %s", p.Edges, want)
	}
}

func BenchmarkFormats(b *testing.B) {
	o := sample(awkward, 200, 1000)
	for format := range formats {
		b.Run(format, func(b *testing.B) {
			for b.Loop() {
				render(b, format, o)
			}
		})
	}
}
