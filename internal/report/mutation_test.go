package report

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gnaw-fuzz/gnaw/internal/mutation"
)

// survivorIn returns a result whose one mutant makes the only < in source a <=.
func survivorIn(source string) mutation.Result {
	at := strings.Index(source, " < ") + 1
	return mutation.Result{
		Sources: map[string]string{"p/p.go": source},
		Tests:   []mutation.Test{{Package: "m/p", Name: "TestP", File: "p/p_test.go", Line: 5}},
		Mutants: []mutation.Mutant{{
			ID: "0123456789ab", Package: "m/p", File: "p/p.go", Line: 1 + strings.Count(source[:at], "\n"),
			Start: at, End: at + 1, Replacement: "<=", Operator: "boundary", Name: "boundary",
			Status: mutation.Survived, CoveredBy: []string{"TestP"},
		}},
	}
}

func TestMutationSchemaCountsColumnsAsJavaScriptDoes(t *testing.T) {
	var out strings.Builder
	// Before the < stand nine characters: ñ takes two bytes and one unit, and the clef four bytes and two units.
	if err := MutationSchema(&out, survivorIn("package p\r\nx = \"ñ𝄞\" < y\r\n")); err != nil {
		t.Fatal(err)
	}
	var got schemaReport
	if err := json.Unmarshal([]byte(out.String()), &got); err != nil {
		t.Fatal(err)
	}
	want := []schemaMutant{{
		ID: "0123456789ab", MutatorName: "boundary", Replacement: "<=", Status: "Survived",
		Location:  schemaLocation{schemaPosition{2, 11}, schemaPosition{2, 12}},
		CoveredBy: []string{got.TestFiles["p/p_test.go"].Tests[0].ID},
	}}
	if diff := cmp.Diff(want, got.Files["p/p.go"].Mutants); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestMutatedSourceStaysText(t *testing.T) {
	r := survivorIn("x = a < b // \x1b[2J 100%\r\n")
	var out strings.Builder
	MutationAnnotations(&out, r, "")
	want := `::warning file=p/p.go,line=1,title=Mutant boundary survived::` +
		`- x = a < b // \x1b[2J 100%25%0A+ x = a <= b // \x1b[2J 100%25%0Aran TestP` + "\n"
	if got := out.String(); got != want {
		t.Errorf("the annotation is\n%q, want\n%q", got, want)
	}
	if Mutation(&out, r, 1); strings.ContainsAny(out.String(), "\x1b\r") {
		t.Errorf("a control character reached the terminal: %q", out.String())
	}
}

func TestUnreachedLinesJoinIntoRanges(t *testing.T) {
	var mutants []mutation.Mutant
	for _, line := range []int{1, 3, 3, 4, 5, 9} {
		mutants = append(mutants, mutation.Mutant{File: "a.go", Line: line, Status: mutation.NoCoverage})
	}
	mutants = append(mutants, mutation.Mutant{File: "b.go", Line: 10, Status: mutation.NoCoverage})
	if diff := cmp.Diff([]string{"a.go: 1, 3-5, 9", "b.go: 10"}, unreachedLines(mutants)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestFewSurvivorsCoverManyPlaces(t *testing.T) {
	survivors := []mutation.Mutant{
		{File: "a.go", Line: 1}, {File: "a.go", Line: 1}, {File: "a.go", Line: 2},
		{File: "b.go", Line: 1}, {File: "b.go", Line: 1, Status: mutation.Error},
	}
	if diff := cmp.Diff([]int{4, 0, 3, 2}, chooseSurvivors(survivors, 4)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
