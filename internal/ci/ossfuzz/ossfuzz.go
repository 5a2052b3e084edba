// Package ossfuzz fills an output directory as OSS-Fuzz and ClusterFuzzLite expect it: a libFuzzer binary for each
// target with its seeds, dictionary and options, or what their coverage runner needs.
package ossfuzz

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/store"
	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/target/dict"
	"github.com/gnaw-fuzz/gnaw/internal/target/seeds"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain/build"
	"github.com/gnaw-fuzz/gnaw/internal/workspace"
)

// Options say what to build, and where.
type Options struct {
	Out       string
	Sanitizer string   // address, none or coverage; "" is address
	Data      []string // files and directories that targets read, besides their testdata
	Warn      func(string)
}

// A Binary is what became of one target.
type Binary struct {
	target.Key
	File  string `json:"file"` // its name in the output directory
	Seeds int    `json:"seeds"`
	Error string `json:"error"`
}

type builder struct {
	Options
	ws     *workspace.Workspace
	linker *build.Linker // nil for coverage
	copied map[string]bool
}

// Build builds each target, and goes on after one that fails. An error means that none could be built.
func Build(ctx context.Context, ws *workspace.Workspace, targets []target.Target, o Options) ([]Binary, error) {
	b, err := newBuilder(ws, o)
	if err != nil {
		return nil, err
	}
	var binaries []Binary
	for _, t := range targets {
		binary := Binary{Key: t.Key, File: Name(t)}
		if i := slices.IndexFunc(binaries, func(other Binary) bool { return other.File == binary.File }); i >= 0 {
			binary.Error = fmt.Sprintf("%s has the same binary name: build each module into its own directory", binaries[i].Key)
		} else if err := b.build(ctx, t, &binary); err != nil {
			binary.Error = err.Error()
			_ = os.Remove(filepath.Join(b.Out, binary.File)) // It may not have been made.
		}
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		binaries = append(binaries, binary)
	}
	return binaries, nil
}

func newBuilder(ws *workspace.Workspace, o Options) (b *builder, err error) {
	b = &builder{Options: o, ws: ws, copied: map[string]bool{}}
	switch cmp.Or(o.Sanitizer, "address") {
	case "address":
		b.linker, err = build.NewLinker("-fsanitize=address")
	case "none":
		b.linker, err = build.NewLinker()
	case "coverage":
	default:
		err = fmt.Errorf("SANITIZER is %q, and Go code can be built only for address, coverage or none", o.Sanitizer)
	}
	if err != nil {
		return nil, err
	}
	b.Data = make([]string, len(o.Data))
	for i, path := range o.Data {
		if _, err := os.Stat(path); err != nil {
			return nil, fmt.Errorf("--data: %w", err)
		}
		if b.Data[i], err = filepath.Abs(path); err != nil {
			return nil, err
		}
	}
	if b.Out, err = filepath.Abs(o.Out); err != nil {
		return nil, err
	}
	return b, os.MkdirAll(b.Out, 0o777)
}

func (b *builder) build(ctx context.Context, t target.Target, binary *Binary) (err error) {
	var template build.Template
	if b.linker == nil {
		template, err = b.ws.Builder.Coverage(ctx, t, modulePath(t))
	} else {
		template, err = b.ws.Builder.LibFuzzer(ctx, t, b.linker)
	}
	if err != nil {
		return err
	}
	runDir, err := b.copyData(t)
	if err != nil {
		return err
	}
	path := filepath.Join(b.Out, binary.File)
	if err := template.Stamp(path, t.Name, runDir); err != nil {
		return err
	}
	if b.linker == nil {
		return b.writeCoverageFiles(t, path)
	}
	binary.Seeds, err = b.writeFuzzerFiles(ctx, t, path)
	return err
}

// writeFuzzerFiles writes what lies beside the binary at path, and returns the number of seeds.
func (b *builder) writeFuzzerFiles(ctx context.Context, t target.Target, path string) (int, error) {
	// ClusterFuzzLite turns off libFuzzer's slow growth of inputs, so gnaw's default length would slow every target.
	limits := target.Conditions{}.For(t).Limits
	limits.MaxLen = t.Limits.MaxLen
	d, err := Describe(ctx, b.ws, path, limits, nil)
	if err != nil {
		if strings.Contains(err.Error(), "no such file or directory") {
			err = fmt.Errorf("%w\nOnly testdata is copied beside the binary: name other files with --data.", err) //nolint:revive,staticcheck // A second line is a sentence.
		}
		return 0, err
	}
	files, err := store.Entries(t.SeedDir(), b.Warn)
	if err != nil {
		return 0, err
	}
	files = append(files, seeds.Files(ctx, b.ws, t, nil, b.Warn)...)
	tokens, err := dict.Of(t, b.Warn)
	if err != nil {
		return 0, err
	}
	dictionary, err := Dictionary(ctx, b.ws, t, tokens)
	if err != nil {
		return 0, err
	}
	inputs := d.Inputs(files, b.Warn)
	if len(inputs) == 0 {
		inputs.Add(make([]byte, d.Signature.Overhead())) // unzip fails on an archive with no file.
	}
	options := "[libfuzzer]\n" + strings.ReplaceAll(strings.Join(d.Flags(limits), "\n"), "=", " = ") + "\n"
	return len(inputs), errors.Join(
		writeZip(path+"_seed_corpus.zip", inputs),
		os.WriteFile(path+".dict", dictionary, 0o666),
		os.WriteFile(path+".options", []byte(options), 0o666),
	)
}

func writeZip(path string, inputs RawInputs) error {
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	for _, name := range slices.Sorted(maps.Keys(inputs)) {
		file, err := w.Create(name)
		if err != nil {
			return err
		}
		if _, err := file.Write(inputs[name]); err != nil {
			return err
		}
	}
	return errors.Join(w.Close(), os.WriteFile(path, archive.Bytes(), 0o666))
}

// writeCoverageFiles tells the runner which function the binary at path runs, and where the sources were.
func (b *builder) writeCoverageFiles(t target.Target, path string) error {
	// Other builds may have put their targets into the same directory.
	index, functions := filepath.Join(b.Out, "fuzzer_function_names.json"), map[string]string{}
	data, err := os.ReadFile(index)
	if len(data) > 0 {
		err = json.Unmarshal(data, &functions)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s: %w", index, err)
	}
	functions[filepath.Base(path)] = t.Name
	if data, err = json.MarshalIndent(functions, "", "  "); err != nil {
		return err
	}
	return errors.Join(
		os.WriteFile(index, append(data, '\n'), 0o666),
		os.WriteFile(path+".gocovpath", fmt.Appendf(nil, "s=%s=%s=\n", modulePath(t), t.ModuleDir), 0o666),
	)
}
