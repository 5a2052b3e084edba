package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gnaw-fuzz/gnaw/corpus"
)

const trials = 5

// timeStartUp prints how long gnaw takes to load corpora of several sizes, run each of their inputs, and end.
func (t target) timeStartUp(source string) error {
	fmt.Println("| Corpus files | Seconds |\n|---|---|")
	for _, size := range []int{1_000, 10_000, 100_000} {
		var seconds []float64
		for range trials {
			// A run may prune its store, so each gets a new one.
			store := source + "-grown"
			if err := cmp.Or(os.RemoveAll(store), grow(source, store, size)); err != nil {
				return err
			}
			began := time.Now()
			if err := finish(t.command(store, fmt.Sprint(size+1, "x"))); err != nil {
				return err
			}
			seconds = append(seconds, time.Since(began).Seconds())
		}
		slices.Sort(seconds)
		fmt.Printf("| %d | %.2f (%.2f–%.2f) |\n", size, seconds[trials/2], seconds[0], seconds[trials-1])
	}
	return nil
}

// grow makes a store of size inputs. Each is one of the source's, with a number after it to make it distinct.
func grow(source, store string, size int) error {
	files := corpusFiles(source)
	if len(files) == 0 {
		return errors.New("the run stored no corpus")
	}
	dir := store + strings.TrimPrefix(filepath.Dir(files[0]), source)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	for i := range size {
		e, err := corpus.ReadFile(files[i%len(files)])
		if err != nil {
			return err
		}
		e = corpus.Entry{corpus.ValueOf(fmt.Append(e.Raw(), i))}
		if err := os.WriteFile(filepath.Join(dir, e.Name()), e.Marshal(), 0o666); err != nil {
			return err
		}
	}
	return nil
}
