package report

import (
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/gnaw-fuzz/gnaw/internal/mutation"
)

const (
	// shownLines is how much of each side of a diff is shown: an emptied function is known by its first lines.
	shownLines = 6
	// shownTests is how many of a survivor's tests are named.
	shownTests = 5
)

// Mutation prints survivors as diffs, then what no test reaches, the tests that check nothing, and the scores.
// Each list has at most top items.
func Mutation(w io.Writer, r mutation.Result, top int) {
	if len(r.Mutants) == 0 {
		if r.Diff != "" && !r.Incomplete() {
			fmt.Fprintf(w, "No line that changed since %s has a mutant.\n", Line(r.Diff))
		}
		return
	}
	survivors := slices.DeleteFunc(slices.Clone(r.Mutants), func(m mutation.Mutant) bool {
		return m.Status != mutation.Survived && m.Status != mutation.Error && (!m.Undetected() || m.Fuzzed == nil && r.Diff == "")
	})
	shown := chooseSurvivors(survivors, top)
	for i, m := range survivors {
		if slices.Contains(shown, i) {
			fmt.Fprintf(w, "%s: %s\n%s\n", Line(mutantPlace(m)), mutantHeadline(m), Block("    ", mutantDetail(m, r.Sources[m.File])))
		}
	}
	list := func(title string, lines []string) {
		if len(lines) > 0 {
			fmt.Fprintf(w, "%s\n%s\n", title, Block("    ", strings.Join(head(lines, top), "\n")+"\n"+beyond(lines, top)))
		}
	}
	if r.Diff == "" {
		list("No test reaches the mutants on these lines:", unreachedLines(r.Mutants))
	}
	list("No input told these from the original. Check first that the targets assert on what they change:", unseparated(r.Mutants))
	list("These tests run mutated code, but kill no mutant by an assertion:", idleTests(r.Tests))
	scoreTable(w, r.Mutants)
	if len(shown) < len(survivors) {
		fmt.Fprintf(w, "\nShown: %d of %d survivors. `gnaw report --html report.html` has them all, in their source.\n", len(shown), len(survivors))
	}
	if r.Interrupted {
		fmt.Fprintln(w, "\nInterrupted: these are the verdicts so far.")
	}
}

// chooseSurvivors returns the indexes of n survivors: those with an input that kills them or an error, and then the first
// of each line, with the files taking turns.
func chooseSurvivors(survivors []mutation.Mutant, n int) []int {
	order, ranks := make([]int, len(survivors)), make([][2]int, len(survivors))
	onLine, inFile := map[string]int{}, map[string]int{}
	for i, m := range survivors {
		if order[i] = i; m.Status == mutation.Error || m.Fuzzed != nil && m.Fuzzed.Finding != "" {
			continue
		}
		if onLine[mutantPlace(m)]++; onLine[mutantPlace(m)] == 1 {
			inFile[m.File]++
		}
		ranks[i] = [2]int{onLine[mutantPlace(m)], inFile[m.File]}
	}
	slices.SortStableFunc(order, func(a, b int) int { return slices.Compare(ranks[a][:], ranks[b][:]) })
	return head(order, n)
}

func mutantPlace(m mutation.Mutant) string { return fmt.Sprintf("%s:%d", m.File, m.Line) }

func mutantHeadline(m mutation.Mutant) string {
	switch m.Status {
	case mutation.NoCoverage:
		return m.Name + " is reached by no test"
	case mutation.Error:
		return m.Name + " could not be tried"
	}
	return m.Name + " " + string(m.Status)
}

// mutantDetail returns a mutant's diff, with the tests that ran and what fuzzing found.
func mutantDetail(m mutation.Mutant, source string) string {
	before, after := m.Lines(source)
	// A long change often ends in lines that stay.
	for len(before) > 1 && len(after) > 1 && before[len(before)-1] == after[len(after)-1] {
		before, after = before[:len(before)-1], after[:len(after)-1]
	}
	indent := ""
	if len(before) > 0 {
		indent = strings.TrimSuffix(before[0], strings.TrimLeft(before[0], " \t"))
	}
	lines := slices.Concat(diffSide("- ", indent, before), diffSide("+ ", indent, after))
	if n := len(m.CoveredBy); n > shownTests {
		lines = append(lines, fmt.Sprintf("ran %s and %d more", strings.Join(m.CoveredBy[:shownTests], ", "), n-shownTests))
	} else if n > 0 {
		lines = append(lines, "ran "+strings.Join(m.CoveredBy, ", "))
	}
	if a := m.Fuzzed; a != nil && a.Finding != "" {
		lines = append(lines,
			fmt.Sprintf("%s kills it with %s", a.Target, clip(strings.Join(a.Input, ", "), briefInput)),
			"`gnaw promote "+a.Finding+"` writes the missing test")
	}
	return strings.Join(lines, "\n") + "\n" + m.Reason
}

func diffSide(sign, indent string, lines []string) (shown []string) {
	for i, line := range lines {
		if i == shownLines && len(lines) > i+1 {
			return append(shown, fmt.Sprintf("%s… %d more lines", sign, len(lines)-i))
		}
		shown = append(shown, sign+strings.ReplaceAll(strings.TrimPrefix(line, indent), "\t", "    "))
	}
	return shown
}

func unreachedLines(mutants []mutation.Mutant) (items []string) {
	lines := map[string][]int{}
	for _, m := range mutants {
		if m.Status == mutation.NoCoverage {
			lines[m.File] = append(lines[m.File], m.Line)
		}
	}
	for _, file := range slices.Sorted(maps.Keys(lines)) {
		items = append(items, lineRanges(file, lines[file]))
	}
	return items
}

func unseparated(mutants []mutation.Mutant) (lines []string) {
	for _, m := range mutants {
		if a := m.Fuzzed; a != nil && a.Finding == "" {
			lines = append(lines, fmt.Sprintf("%s: %s, after %s of %s",
				mutantPlace(m), m.Name, plural(a.Executions, "input"), strings.Join(a.Targets, ", ")))
		}
	}
	return lines
}

func idleTests(tests []mutation.Test) (lines []string) {
	for _, t := range tests {
		if !t.Idle {
			continue
		}
		line := fmt.Sprintf("%s:%d: %s reaches %s", t.File, t.Line, t.Name, plural(t.Reached, "mutant"))
		if t.Crashes > 0 {
			line += fmt.Sprintf(", and crashes on %d", t.Crashes)
		}
		lines = append(lines, line)
	}
	return lines
}

var mutantStatuses = []mutation.Status{
	mutation.Killed, mutation.Timeout, mutation.Survived, mutation.NoCoverage, mutation.Error, mutation.Ignored,
}

// A scoreRow is the tally of one package, or of all.
type scoreRow struct {
	Name           string
	Counts         []int // in the order of mutantStatuses
	Score, Covered string
}

func scoreRows(mutants []mutation.Mutant) (rows []scoreRow) {
	percent := func(score float64, ok bool) string {
		if !ok {
			return "-"
		}
		return fmt.Sprintf("%.2f%%", score)
	}
	add := func(name string, mutants []mutation.Mutant) {
		tally := mutation.Count(mutants)
		row := scoreRow{Name: name, Score: percent(tally.Score()), Covered: percent(tally.CoveredScore())}
		for _, status := range mutantStatuses {
			row.Counts = append(row.Counts, tally[status])
		}
		rows = append(rows, row)
	}
	for start, i := 0, 0; i < len(mutants); i++ {
		if i+1 == len(mutants) || mutants[i+1].Package != mutants[i].Package {
			add(mutants[i].Package, mutants[start:i+1])
			start = i + 1
		}
	}
	if len(rows) > 1 {
		add("all", mutants)
	}
	return rows
}

func scoreTable(w io.Writer, mutants []mutation.Mutant) {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprint(table, "PACKAGE")
	for _, status := range mutantStatuses {
		fmt.Fprint(table, "\t", strings.ToUpper(string(status)))
	}
	fmt.Fprintln(table, "\tSCORE\tCOVERED SCORE")
	for _, row := range scoreRows(mutants) {
		fmt.Fprint(table, Line(row.Name))
		for _, n := range row.Counts {
			fmt.Fprint(table, "\t", n)
		}
		fmt.Fprintf(table, "\t%s\t%s\n", row.Score, row.Covered)
	}
	table.Flush()
}

// MutationAnnotations prints a workflow command of GitHub Actions for each mutant that no test detects.
// Folder is the module's, within its repository.
func MutationAnnotations(w io.Writer, r mutation.Result, folder string) {
	message := strings.NewReplacer("%", "%25", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
	for _, m := range r.Mutants {
		if m.Undetected() {
			fmt.Fprintf(w, "::warning file=%s,line=%d,title=%s::%s\n",
				property.Replace(Line(path.Join(folder, m.File))), m.Line, property.Replace("Mutant "+mutantHeadline(m)),
				message.Replace(strings.TrimSpace(Block("", mutantDetail(m, r.Sources[m.File])))))
		}
	}
}

// Mutating prints how far a package has come, if a line is due.
func (l *Log) Mutating(p mutation.Progress) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.due() {
		Message(l.w, fmt.Sprintf("%v: %s: %s %d of %d", time.Since(l.began).Round(time.Second), p.Package, p.Task, p.Done, p.Total))
	}
}
