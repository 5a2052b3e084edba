package seeds

import (
	"context"
	_ "embed"
	"encoding/hex"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gnaw-fuzz/gnaw/internal/gosrc"
	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/testrun"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain/build"
	"github.com/gnaw-fuzz/gnaw/internal/workspace"
)

const (
	// maxCalls is how many calls of one function are looked at. A helper may be called millions of times.
	maxCalls = 5000
	// testTime bounds a package's tests. Those that take longer have mostly passed their arguments by then.
	testTime = 5 * time.Second
	// maxRestarts is how many tests may end the process, as one does that cannot start its server.
	maxRestarts = 10
)

//go:embed recorder.go.txt
var recorderSource string

// A recording holds the values that each argument had. Those of one function have the same index for one call.
type recording map[target.Argument][]string

// A recordedFunc is a function with the parameters that are written down.
type recordedFunc struct {
	target.Call
	names []string
}

// record runs the tests of a draft's package under the guard, and returns what they pass to the functions that its
// drafts call.
func record(ctx context.Context, ws *workspace.Workspace, t target.Target) (recording, error) {
	var funcs []recordedFunc
	for _, a := range t.Draft.Arguments {
		if _, own := toolchain.Inside(t.ModuleDir, a.File); !own {
			continue
		}
		i := slices.IndexFunc(funcs, func(f recordedFunc) bool { return f.Call == a.Call })
		if i < 0 {
			i, funcs = len(funcs), append(funcs, recordedFunc{Call: a.Call})
		}
		funcs[i].names = append(funcs[i].names, a.Name)
	}
	t.Draft = nil // The binary has the package's own tests.
	recipe := build.Recipe{Name: "recorder", Unarmed: true, Overlay: func() (build.Overlay, error) { return recorderOverlay(ws.Tool, funcs) }}
	binary, err := ws.Builder.Build(ctx, t, recipe)
	if err != nil {
		return nil, err
	}
	defer ws.Builder.Remove(t.Package, recipe.Name)
	log, err := os.CreateTemp(ws.Scratch, "calls-")
	if err != nil {
		return nil, ws.Store.Unusable(err)
	}
	defer os.Remove(log.Name())
	defer log.Close()
	if err := runTests(ctx, ws, t, binary, log); err != nil {
		return nil, err
	}
	lines, err := os.ReadFile(log.Name())
	return parse(string(lines), funcs), err
}

// recorderOverlay makes each function start by calling gnawRecord.
func recorderOverlay(tool *toolchain.Tool, funcs []recordedFunc) (build.Overlay, error) {
	limits := strings.NewReplacer("MAX_CALLS", strconv.Itoa(maxCalls), "MAX_SIZE", strconv.Itoa(maxSize))
	overlay := build.Overlay{}
	for _, first := range funcs {
		if overlay[first.File] != nil {
			continue
		}
		file, err := gosrc.Read(tool, first.File)
		if err != nil {
			return nil, err
		}
		var edits []gosrc.Edit
		for _, fn := range file.Funcs() {
			at := target.Call{File: file.Path, Line: file.Line(fn.Pos())}
			if i := slices.IndexFunc(funcs, func(f recordedFunc) bool { return f.Call == at }); i >= 0 && fn.Body != nil {
				edits = append(edits, file.Insert(fn.Body.Lbrace+1, fmt.Sprintf(" gnawRecord(%d, %s);", i, strings.Join(funcs[i].names, ", "))))
			}
		}
		overlay[file.Path] = []byte(gosrc.Apply(file.Source, edits...))
		overlay[filepath.Join(filepath.Dir(file.Path), "gnaw_recorder.go")] = []byte("package " + file.Syntax.Name.Name + "\n" + limits.Replace(recorderSource))
	}
	return overlay, nil
}

// runTests runs the tests and examples, whether they pass or not. After one that ends the process it goes on with the next.
func runTests(ctx context.Context, ws *workspace.Workspace, t target.Target, binary string, log *os.File) error {
	begun := map[string]bool{"": true}
	left := testTime
	for range maxRestarts {
		skip := "-test.skip=^(" + strings.Join(slices.Sorted(maps.Keys(begun)), "|") + ")$"
		spec := ws.Builder.Process(binary, t.Dir, target.DefaultLimits, "-test.v", "-test.short", skip)
		spec.Files = []*os.File{log}
		result, err := testrun.RunOnce(ctx, spec, testrun.Options{Timeout: left})
		before := len(begun)
		for _, name := range result.Tests {
			begun[name] = true
		}
		if left -= result.Took; err != nil || left <= 0 || len(begun) == before || result.Finished() {
			return err
		}
	}
	return nil
}

// parse reads the lines of gnawRecord. A test may write to that descriptor too, so a line that is not one is passed over.
func parse(lines string, funcs []recordedFunc) recording {
	r := recording{}
	for line := range strings.Lines(lines) {
		fields := strings.Split(strings.TrimSuffix(line, "\n"), ",")
		i, err := strconv.Atoi(fields[0])
		if err != nil || i < 0 || i >= len(funcs) || len(fields) != 1+len(funcs[i].names) {
			continue
		}
		for j, name := range funcs[i].names {
			text, _ := hex.DecodeString(fields[1+j]) // As much as decodes.
			arg := target.Argument{Call: funcs[i].Call, Name: name}
			r[arg] = append(r[arg], string(text))
		}
	}
	return r
}
