//go:build integration

package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const (
	examplesDir    = "../../examples"
	examplesModule = "github.com/gnaw-fuzz/gnaw/examples/"
)

// counterexamples holds the draws that each planted bug must shrink to, by package.
var counterexamples = map[string][]string{
	"split/rounded":    {"total = int64(1)", "players = 2"},
	"split/canned":     {"total = int64(0)", "players = 2"},
	"overlap/lopsided": {"a = parsers.HourRange{Start: 8, Hours: 1}", "b = parsers.HourRange{Start: 7, Hours: 2}"},
	"format/signless":  {"cents = int64(-1)"},
	"hours/unchecked":  {`text = ""`},
	"hours/lenient":    {`text = "-"`},
	"revenue/inflated": {"bookings = []revenue.Booking{}", "cancelled price = int64(1)"},
	"cart/stale": {
		`step 1 = add(product: shop.Product("water"), quantity: 1)`,
		`step 2 = add(product: shop.Product("water"), quantity: 1)`,
		`step 3 = remove(product: shop.Product("water"))`,
	},
	"wallet/stale": {"step 1 = deposit(cents: int64(1))", "step 2 = pay out(cents: int64(1))"},
	"wallet/twice": {"step 1 = deposit(cents: int64(1))", "step 2 = pay out(cents: int64(1), reply: call 1 fails)"},
	"booking/recancel": {
		`step 1 = POST /api/bookings(request: httpfuzz.Request{Method: "POST", Path: "/api/bookings", Body: ` +
			`"{\"courtId\":\"fulbito-1\",\"date\":\"2026-03-09\",\"hours\":1,\"memberId\":\"m-1\",\"startHour\":7,\"teamName\":\"a\"}"})`,
		`step 2 = POST /api/bookings/{id}/cancel(request: httpfuzz.Request{Method: "POST", Path: "/api/bookings/{{1.id}}/cancel"})`,
		`step 3 = POST /api/bookings/{id}/cancel(request: httpfuzz.Request{Method: "POST", Path: "/api/bookings/{{1.id}}/cancel"})`,
	},
}

// inExamples runs a program in a directory, and returns its standard output if it ends with this exit code.
func inExamples(t *testing.T, dir string, code int, program string, args ...string) string {
	t.Helper()
	var stderr strings.Builder
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Stderr = filepath.Join(examplesDir, dir), &stderr
	output, err := cmd.Output()
	if cmd.ProcessState.ExitCode() != code {
		t.Fatalf("%v ended with %v, want the code %d:\n%s%s", cmd, err, code, output, &stderr)
	}
	return string(output)
}

func TestExamplesFailOnlyWhereBugsArePlanted(t *testing.T) {
	t.Parallel()
	// Only a schedule shows one bug for certain.
	output := inExamples(t, ".", 1, "go", "test", "-skip=Overdrawn", "./...")
	var failed []string
	for _, match := range regexp.MustCompile(`(?m)^FAIL\t`+examplesModule+`(\S+)\t`).FindAllStringSubmatch(output, -1) {
		failed = append(failed, match[1])
	}
	want := slices.AppendSeq([]string{"booking/stuck", "wallet/wrapped", "window/rules"}, maps.Keys(counterexamples))
	if slices.Sort(want); !slices.Equal(failed, want) || strings.Count(output, "--- FAIL") != len(want) || strings.Contains(output, " failed]") {
		t.Errorf("want one failure in each of %v, and no other:\n%s", want, output)
	}
	for _, text := range []string{`"S/ 0.-1"`, "Bookable(14) = false", `stuck at validation" never occurred`} {
		if !strings.Contains(output, text) {
			t.Errorf("no failure says %s", text)
		}
	}
}

func TestExamplesShrinkToTheirCounterexamples(t *testing.T) {
	t.Parallel()
	shrunk := regexp.MustCompile(`(?s)shrank in \d+ steps? to:\s+(.*?)\s+replay this case`)
	for dir, want := range counterexamples {
		t.Run(dir, func(t *testing.T) {
			binary := filepath.Join(t.TempDir(), "planted.test.exe")
			inExamples(t, dir, 0, "go", "test", "-c", "-vet=off", "-ldflags=-w", "-o", binary)
			seeds := 20
			if dir == "cart/stale" {
				seeds = 100
			}
			for seed := range seeds {
				output := inExamples(t, dir, 1, "env", fmt.Sprint("GNAW_SEED=", seed), binary)
				match := shrunk.FindStringSubmatch(output)
				if match == nil || !slices.Equal(regexp.MustCompile(`\n +`).Split(match[1], -1), want) {
					t.Errorf("seed %d:\n%s", seed, output)
				}
			}
		})
	}
}

// Each run ends at its first finding. The count only ends a search that is broken.
func TestExamplesAreFoundByTheCommand(t *testing.T) {
	t.Parallel()
	for dir := range counterexamples {
		output := inExamples(t, ".", exitFound, "gnaw", "run", "--json", "--time", "1000000x", "--fail-fast", "--dir", t.TempDir(), "./"+dir)
		var result struct{ Findings []struct{ Package string } }
		if err := json.Unmarshal([]byte(output), &result); err != nil {
			t.Fatal(err)
		}
		if len(result.Findings) == 0 || result.Findings[0].Package != examplesModule+dir {
			t.Errorf("no finding in %s:\n%s", dir, output)
		}
	}
}
