// Engines measures gnaw beside other fuzzers for Go: the same targets, the same seed and the same core.
//
// It needs Linux, and for the peers clang with libFuzzer, AFL++, go-fuzz and go-fuzz-build. Run it through
// scripts/bench-engines.sh; docs/benchmarks.md has the method.
package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

type options struct {
	suites, tools, only []string
	cores               []string
	trials              int
	length              time.Duration
	results, plot       string
}

func main() {
	log.SetFlags(log.Ltime)
	o := options{suites: coverageSuites, cores: []string{"0"}}
	for _, t := range tools {
		if t.name != twoWorkers && t.name != firstRelease {
			o.tools = append(o.tools, t.name)
		}
	}
	list := func(name string, value *[]string, usage string) {
		flag.Func(name, fmt.Sprintf("%s (default %s)", usage, cmp.Or(strings.Join(*value, ","), "all")), func(s string) error {
			*value = strings.Split(s, ",")
			return nil
		})
	}
	list("suites", &o.suites, "comma-separated `modules`: libraries and holdout for coverage, oldbugs, fixes, hurdles and layers for the time to a failure")
	list("tools", &o.tools, "comma-separated `fuzzers`; "+twoWorkers+" is gnaw with two workers, for -cores 0-1, and "+firstRelease+" is gnaw at that commit")
	list("only", &o.only, "comma-separated `packages` of those modules")
	list("cores", &o.cores, "comma-separated `cores` or ranges of them; each runs one trial at a time")
	flag.IntVar(&o.trials, "trials", 5, "trials of each fuzzer on each package; 0 only prints the results")
	flag.DurationVar(&o.length, "time", 20*time.Second, "length of a trial")
	flag.StringVar(&o.results, "results", "", "add the trials to this JSON `file`, skip those that it has, and print them all")
	flag.StringVar(&o.plot, "plot", "", "draw coverage over time into this SVG `file`")
	quick := flag.Bool("quick", false, "one trial of gnaw and of go-nomin on each package")
	flag.Parse()
	if *quick {
		o.trials, o.tools = 1, []string{"gnaw", "go-nomin"}
	}
	if err := run(o); err != nil {
		log.Fatal(err)
	}
}

func run(o options) error {
	results, err := loadResults(o.results)
	if err != nil {
		return err
	}
	work, err := os.MkdirTemp("", "engines-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(work)
	jobs, err := prepare(o, work, results)
	if err != nil {
		return err
	}

	queue := make(chan job, len(jobs))
	for _, j := range jobs {
		queue <- j
	}
	close(queue)
	failures := make([]error, len(o.cores))
	var cores sync.WaitGroup
	for i, core := range o.cores {
		cores.Go(func() {
			for j := range queue {
				failures[i] = errors.Join(failures[i], j.run(core, results))
			}
		})
	}
	cores.Wait()

	printTables(os.Stdout, results.Trials)
	if o.plot != "" {
		failures = append(failures, os.WriteFile(o.plot, plot(results.Trials, o.length), 0o666))
	}
	return errors.Join(failures...)
}

// A job is one trial that has yet to run.
type job struct {
	trial
	subject *subject
	tool    tool
	binary  string
}

// prepare builds all that the missing trials need, so that no build disturbs one. The fuzzers take turns within each
// round of trials, so that a machine that slows down does so for all.
func prepare(o options, work string, results *results) ([]job, error) {
	subjects, err := copySubjects(o.suites, o.only, work)
	if err != nil {
		return nil, err
	}
	binaries := map[string]string{}
	var jobs []job
	for number := 1; number <= o.trials; number++ {
		for _, s := range subjects {
			for _, t := range tools {
				j := job{trial: trial{Suite: s.suite, Kind: s.kind, Package: s.name, Tool: t.name, Seconds: o.length.Seconds(), Number: number}, subject: s, tool: t}
				if !slices.Contains(o.tools, t.name) || !t.runs(s) || results.has(j.trial) {
					continue
				}
				path := filepath.Join(work, s.suite+"-"+s.name+"-"+t.name)
				if binaries[path] == "" {
					log.Printf("building %s for %s", s.name, t.name)
					if err := cmp.Or(s.buildReplayer(), t.build(s, path)); err != nil {
						return nil, err
					}
					binaries[path] = path
				}
				j.binary = path
				jobs = append(jobs, j)
			}
		}
	}
	return jobs, nil
}

func (j job) run(core string, results *results) error {
	dir := j.binary + ".trial" + strconv.Itoa(j.Number)
	if err := os.Mkdir(dir, 0o777); err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	s := session{
		subject: j.subject, binary: j.binary, dir: dir, core: core, seed: j.Number,
		length: time.Duration(j.Seconds * float64(time.Second)), untilFailure: isTimed(j.Suite),
	}
	o, err := j.tool.fuzz(s)
	if err != nil {
		return fmt.Errorf("%s on %s: %w", j.Tool, j.Package, err)
	}
	j.Rate, j.Failure = float64(o.executions)/o.seconds, o.wait()
	if !s.untilFailure {
		if j.Coverage, err = j.subject.coverage(s, o); err != nil {
			return err
		}
	}
	log.Printf("%s %s #%d: %.0f/s, coverage %.1f, failure after %.2fs", j.Package, j.Tool, j.Number, j.Rate, j.Coverage, j.Failure)
	return results.add(j.trial)
}
