// Soak measures how gnaw bears a long run: its memory over time, and then its start-up on ever larger corpora.
//
// It needs Linux. Run it through scripts/bench-soak.sh; docs/benchmarks.md has the method.
package main

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

func main() {
	log.SetFlags(0)
	dir := flag.String("package", "holdout/dns", "`directory` under bench of a package with one target, which should never kill a worker")
	length := flag.Duration("time", time.Hour, "length of the run")
	flag.Parse()
	if err := run(filepath.Join("..", *dir), *length); err != nil {
		log.Fatal(err)
	}
}

func run(dir string, length time.Duration) error {
	work, err := os.MkdirTemp("", "soak-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(work)
	t := target{gnaw: filepath.Join(work, "gnaw"), dir: dir}
	if out, err := exec.Command("go", "build", "-C", "../..", "-o", t.gnaw, "./cmd/gnaw").CombinedOutput(); err != nil {
		return fmt.Errorf("building gnaw: %w\n%s", err, out)
	}
	store := filepath.Join(work, "store")
	if err := t.watchMemory(store, length); err != nil {
		return err
	}
	return t.timeStartUp(store)
}

// A target is the fuzz target of the package in dir, with the command that runs it.
type target struct{ gnaw, dir string }

func (t target) command(store, limit string) *exec.Cmd {
	cmd := exec.Command(t.gnaw, "run", "--json", "--workers=1", "--seed=1", "--dir="+store, "--time="+limit)
	cmd.Dir = t.dir
	return cmd
}

// A result is what gnaw says of its target.
type result struct{ Executions int }

// start starts gnaw, and returns a function that waits for its end.
func start(cmd *exec.Cmd) (wait func() (result, error), err error) {
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	return func() (result, error) {
		// A finding makes the exit code 1, and is no error here.
		err := cmd.Wait()
		var document struct{ Targets []result }
		if json.Unmarshal(stdout.Bytes(), &document) != nil || len(document.Targets) != 1 {
			return result{}, fmt.Errorf("%s gave no result for one target: %w\n%s", cmd, err, &stderr)
		}
		return document.Targets[0], nil
	}, cmd.Start()
}

func finish(cmd *exec.Cmd) error {
	wait, err := start(cmd)
	if err == nil {
		_, err = wait()
	}
	return err
}

func corpusFiles(store string) []string {
	// The packages under bench all have an import path of three elements.
	files, _ := filepath.Glob(filepath.Join(store, "corpus", "*", "*", "*", "Fuzz*", "*"))
	return files
}
