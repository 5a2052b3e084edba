// Package libfuzzer runs a target inside a binary that another tool drives: libFuzzer, or OSS-Fuzz's coverage runner.
//
// Like package worker, it is compiled into the standard library for one build.
package libfuzzer

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gnaw-fuzz/gnaw/internal/worker"
)

// RunCorpus runs each file under dir as a raw input. It goes on after one that fails, so that the others' coverage counts,
// and returns an error at the end.
func RunCorpus(target worker.Target, dir string) error {
	var paths []string
	err := filepath.WalkDir(dir, func(path string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() {
			paths = append(paths, path)
		}
		return err
	})
	var path string
	var input []byte
	next := func() ([]byte, bool) {
		if err != nil || len(paths) == 0 {
			return nil, false
		}
		path, paths = paths[0], paths[1:]
		input, err = os.ReadFile(path)
		return input, err == nil
	}
	failed := 0
	worker.Feed(target, next, func(v worker.Verdict) {
		if v.Failure != "" {
			fmt.Fprintf(os.Stderr, "%s fails:\n%s\n", path, v.Failure)
			failed++
		}
	})
	if err == nil && failed > 0 {
		err = fmt.Errorf("%d of the inputs failed", failed)
	}
	return err
}
