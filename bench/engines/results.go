package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"slices"
	"strings"
	"sync"
)

// A trial is one run of one fuzzer on one package.
type trial struct {
	Suite   string  `json:"suite"`
	Kind    string  `json:"kind,omitempty"`
	Package string  `json:"package"`
	Tool    string  `json:"tool"`
	Seconds float64 `json:"seconds"`
	Number  int     `json:"number"`

	Rate     float64   `json:"rate"`               // inputs a second
	Coverage []float64 `json:"coverage,omitempty"` // percent of statements, at evenly spaced moments
	Failure  float64   `json:"failure,omitempty"`  // seconds until the first
}

// results are trials, kept in a file with one on each line if path is set.
type results struct {
	mu     sync.Mutex
	path   string
	Trials []trial
}

func loadResults(path string) (*results, error) {
	r := &results{path: path}
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for line := range strings.Lines(string(data)) {
		var t trial
		if err := json.Unmarshal([]byte(line), &t); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		r.Trials = append(r.Trials, t)
	}
	return r, nil
}

func (r *results) has(t trial) bool {
	return slices.ContainsFunc(r.Trials, func(old trial) bool {
		return old.Suite == t.Suite && old.Package == t.Package && old.column() == t.column() && old.Number == t.Number
	})
}

func (r *results) add(t trial) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	t.Rate, t.Failure = math.Round(t.Rate), math.Ceil(t.Failure*1000)/1000
	if r.Trials = append(r.Trials, t); r.path == "" {
		return nil
	}
	f, err := os.OpenFile(r.path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o666)
	if err != nil {
		return err
	}
	return errors.Join(json.NewEncoder(f).Encode(t), f.Close())
}

func (t trial) column() string { return fmt.Sprintf("%s, %g s", t.Tool, t.Seconds) }

// A table shows one measure, with a row for each package and a column for each fuzzer and length of trial.
type table struct {
	title  string
	shows  func(trial) bool
	ratio  bool // it ends with each column's geometric mean, relative to the first's
	format string
	value  func(trial) float64
}

var coverageSuites = []string{"libraries", "holdout"}

func ofCoverage(t trial) bool { return !isTimed(t.Suite) }

var tables = []table{
	{"Thousands of inputs a second", ofCoverage, true, "%.1f", func(t trial) float64 { return t.Rate / 1000 }},
	{"Percent of statements reached", ofCoverage, false, "%.1f", func(t trial) float64 { return t.Coverage[len(t.Coverage)-1] }},
	{"Seconds to the first panic", func(t trial) bool { return t.Kind == panicKind }, true, "%.2f", trial.wait},
	{"Seconds to a bug of another kind", func(t trial) bool { return t.Kind != "" && t.Kind != panicKind }, false, "%.1f", trial.wait},
	{"Seconds to pass the hurdle", func(t trial) bool { return isHurdle(t.Suite) }, false, "%.2f", trial.wait},
}

// shortestWait is a few ticks of the clock that stamps files.
const shortestWait = 0.02

// wait returns the time until the first failure. A trial without one counts as its whole length.
func (t trial) wait() float64 { return max(shortestWait, cmp.Or(t.Failure, t.Seconds)) }

// printTables prints medians with their ranges, in Markdown.
func printTables(w io.Writer, trials []trial) {
	for _, tab := range tables {
		own := slices.DeleteFunc(slices.Clone(trials), func(t trial) bool { return !tab.shows(t) })
		if len(own) > 0 {
			tab.print(w, own)
		}
	}
}

func (tab table) print(w io.Writer, trials []trial) {
	rows, columns := distinct(trials, func(t trial) string { return t.Package }), distinct(trials, trial.column)
	fmt.Fprintf(w, "%s:\n\n| | %s |\n|---%s|\n", tab.title, strings.Join(columns, " | "), strings.Repeat("|---", len(columns)))
	logRatios := make([][]float64, len(columns))
	for _, row := range rows {
		fmt.Fprintf(w, "| %s ", row)
		var first float64
		for i, column := range columns {
			values := valuesOf(trials, func(t trial) bool { return t.Package == row && t.column() == column }, tab.value)
			fmt.Fprintf(w, "| %s ", tab.cell(values))
			if len(values) > 0 && i == 0 {
				first = median(values)
			}
			if len(values) > 0 && first > 0 {
				logRatios[i] = append(logRatios[i], math.Log(median(values)/first))
			}
		}
		fmt.Fprintln(w, "|")
	}
	if tab.ratio {
		fmt.Fprint(w, "| geometric mean, relative ")
		for _, logs := range logRatios {
			var sum float64
			for _, x := range logs {
				sum += x
			}
			fmt.Fprintf(w, "| %.3g ", math.Exp(sum/float64(len(logs))))
		}
		fmt.Fprintln(w, "|")
	}
	fmt.Fprintln(w)
}

func (tab table) cell(sorted []float64) string {
	switch len(sorted) {
	case 0:
		return ""
	case 1:
		return fmt.Sprintf(tab.format, sorted[0])
	}
	return fmt.Sprintf(tab.format+" ("+tab.format+"–"+tab.format+")", median(sorted), sorted[0], sorted[len(sorted)-1])
}

// valuesOf returns, sorted, a value of each trial that matches.
func valuesOf(trials []trial, match func(trial) bool, value func(trial) float64) []float64 {
	var values []float64
	for _, t := range trials {
		if match(t) {
			values = append(values, value(t))
		}
	}
	slices.Sort(values)
	return values
}

func median(sorted []float64) float64 { return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2 }

// distinct returns the keys of the trials, ordered by suite, then length, then fuzzer.
func distinct(trials []trial, key func(trial) string) []string {
	var keys []string
	for _, t := range slices.SortedStableFunc(slices.Values(trials), func(a, b trial) int {
		return cmp.Or(cmp.Compare(b.Suite, a.Suite), cmp.Compare(a.Package, b.Package), cmp.Compare(a.Seconds, b.Seconds), toolIndex(a.Tool)-toolIndex(b.Tool))
	}) {
		if !slices.Contains(keys, key(t)) {
			keys = append(keys, key(t))
		}
	}
	return keys
}
