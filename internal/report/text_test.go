package report

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/gnaw-fuzz/gnaw/internal/finding"
	"github.com/gnaw-fuzz/gnaw/internal/store/importer"
)

// actedOn are texts that a terminal or a CI runner would obey.
var actedOn = []string{
	"##[error]a", "x ###[group]", "##vso[task.complete result=Failed]", "##teamcity[buildProblem]", `\##[error]`,
	"::error::a", " \u00a0::stop-commands::a", "a\n::error::b", "a\r::error::b", "\t::error::a",
	"\u202e", "\u2066a\u2069", "\u200b", "\ufeff", "\u2028", "\U000e0041", "\x1b[2J", "\u009b2J", "\x7f", "\x00",
}

var runnerCommand = regexp.MustCompile(`(?m)^[\s\pZ]*::|##(vso|teamcity)?\[`)

func checkInert(t *testing.T, what, out string) {
	t.Helper()
	control := strings.ContainsFunc(out, func(r rune) bool { return !unicode.IsGraphic(r) && r != '\n' && r != '\t' })
	if !utf8.ValidString(out) || control || runnerCommand.MatchString(out) {
		t.Errorf("%s has invalid UTF-8, a control character or a runner's command: %q", what, out)
	}
}

func TestJSONIsInertAndKeepsItsValues(t *testing.T) {
	type document struct{ Values map[string]string }
	for _, text := range actedOn {
		var out strings.Builder
		if err := JSON(&out, document{map[string]string{text: text}}); err != nil {
			t.Fatal(err)
		}
		checkInert(t, "JSON", out.String())
		var got document
		if err := json.Unmarshal([]byte(out.String()), &got); err != nil || got.Values[text] != text {
			t.Errorf("%q is read back as %q, %v", text, got.Values, err)
		}
	}
}

func TestPlainTextIsInert(t *testing.T) {
	for _, text := range actedOn {
		o := sample(text, 1, 1)
		f := o.Findings[0].Finding
		var out strings.Builder
		Message(&out, text+"\n"+text)
		Findings(&out, []finding.Finding{f}, nil)
		Finding(&out, f, finding.Ignored{f.ID: text}, text)
		Verdict(&out, text, finding.Verdict{Finding: f, Detail: text})
		Import(&out, importer.Result{Targets: []importer.Imported{{Passing: []string{text}}}})
		Coverage(&out, o.Coverage, 10)
		Mutation(&out, o.Mutation, 1)
		if err := MutationSchema(&out, o.Mutation); err != nil {
			t.Fatal(err)
		}
		checkInert(t, "the text", out.String())
	}
}
