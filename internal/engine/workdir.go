package engine

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync/atomic"

	"github.com/gnaw-fuzz/gnaw/corpus"
	"github.com/gnaw-fuzz/gnaw/internal/ci/ossfuzz"
	"github.com/gnaw-fuzz/gnaw/internal/finding"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain/proc"
	"github.com/gnaw-fuzz/gnaw/internal/worker/arg"
)

// A workdir is where another fuzzer keeps a target's corpus as raw files. The processes of concurrent turns share it.
// It has all the methods of a [Fuzzer] but Fuzz.
type workdir struct {
	external
	dir       string
	signature arg.Signature
	inputs    ossfuzz.RawInputs // that the corpus started with
	turns     atomic.Uint64     // begun
}

// open makes the directory, with all the seeds and the stored inputs as its corpus.
func (w *workdir) open(d ossfuzz.Description) (err error) {
	w.inputs = d.Inputs(w.files(), w.Warn)
	w.signature, w.stats.Corpus = d.Signature, len(w.inputs)
	if w.dir, err = os.MkdirTemp(w.Workspace.Scratch, "workdir-"); err == nil {
		err = w.inputs.Write(w.corpusDir())
	}
	return w.Workspace.Store.Unusable(err)
}

func (w *workdir) corpusDir() string { return filepath.Join(w.dir, "corpus") }

// runBaseline runs the baseline if no turn has yet. With added, that includes values of f.Add that are not among
// the inputs.
func (w *workdir) runBaseline(ctx context.Context, added bool) ([]finding.Sighting, error) {
	return w.ensureBaseline(func() ([]finding.Sighting, error) {
		var entries []corpus.Entry
		for _, name := range slices.Sorted(maps.Keys(w.inputs)) {
			entries = append(entries, decode(w.signature, w.inputs[name]))
		}
		failures, _, err := w.runPlain(ctx, entries, added)
		for _, f := range failures {
			err = cmp.Or(err, w.drop(f.Input.Raw()))
		}
		return failures, err
	})
}

// drop takes an input that fails out of the corpus, if it is there. It would end every turn.
func (w *workdir) drop(raw []byte) error {
	if err := os.Remove(filepath.Join(w.corpusDir(), ossfuzz.RawName(raw))); !errors.Is(err, fs.ErrNotExist) {
		return w.Workspace.Store.Unusable(err)
	}
	return nil
}

// begin returns the number of a new turn, counting from 0.
func (w *workdir) begin() uint64 { return w.turns.Add(1) - 1 }

func (w *workdir) Stats() Stats {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.stats
}

func (w *workdir) Corpus() []corpus.Entry {
	var entries []corpus.Entry
	// A running fuzzer removes the files that smaller ones replace.
	files, _ := os.ReadDir(w.corpusDir())
	for _, file := range files {
		if raw, err := os.ReadFile(filepath.Join(w.corpusDir(), file.Name())); err == nil {
			entries = append(entries, decode(w.signature, raw))
		}
	}
	return entries
}

func (w *workdir) Close() error { return os.RemoveAll(w.dir) }

// runByLine runs a process and calls line with each line that it prints, until it ends or ctx is done.
func runByLine(ctx context.Context, spec proc.Spec, line func(string)) (proc.Result, error) {
	spec.Tee = &lineWriter{line: line}
	p, err := proc.Start(ctx, spec)
	if err != nil {
		return proc.Result{}, err
	}
	return p.Wait(), nil
}

// longestLine is longer than any line of progress, and bounds what a target that prints no newline can pile up.
const longestLine = 1 << 10

type lineWriter struct {
	line    func(string)
	partial []byte
}

func (w *lineWriter) Write(p []byte) (int, error) {
	for _, c := range p {
		if c == '\n' {
			w.line(string(w.partial))
			w.partial = w.partial[:0]
		} else if len(w.partial) < longestLine {
			w.partial = append(w.partial, c)
		}
	}
	return len(p), nil
}

// number reads digits that a regular expression has matched, and takes none for 0.
func number(digits string) uint64 {
	n, _ := strconv.ParseUint(digits, 10, 64)
	return n
}
