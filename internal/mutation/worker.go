package mutation

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gnaw-fuzz/gnaw/internal/git"
	"github.com/gnaw-fuzz/gnaw/internal/mutation/switches"
	"github.com/gnaw-fuzz/gnaw/internal/mutation/treecopy"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain/build"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain/proc"
)

// A worker builds and runs one variant at a time, in a copy of the user's files that no other worker uses.
type worker struct {
	copy    *treecopy.Copy
	user    *toolchain.Tool   // works in the originals
	modules map[string][]byte // the go.mod and go.work files that differ in the copy
	env     []string          // the variables that differ in the copy
	current *variant          // the one whose files the copy has

	checkTime time.Duration // how long it takes to look at all of the copy
}

// takeWorkers returns n workers, and makes those that the run lacks.
func (r *run) takeWorkers(n int) ([]*worker, error) {
	for len(r.pool) < n {
		tool := r.ws.Tool
		files, err := treecopy.New(r.ws.Store.Dir, tool.GOROOT, tool.ModCache, tool.BuildCache)
		if err != nil {
			return nil, fmt.Errorf("mutants run in a copy of your files, which cannot be made: %w", err)
		}
		w := &worker{copy: files, user: tool}
		files.Add(git.Root(tool.Root))
		if err := w.addModules(); err != nil {
			return nil, errors.Join(err, files.Close())
		}
		w.env = w.envInCopy()
		r.pool = append(r.pool, w)
	}
	return r.pool[:n], nil
}

func (r *run) closeWorkers() {
	for _, w := range r.pool {
		if err := w.copy.Close(); err != nil {
			r.warn(err.Error())
		}
	}
}

// envInCopy returns the variables that name a path among the user's files, such as $GITHUB_WORKSPACE, with its copy's.
func (w *worker) envInCopy() (env []string) {
	for _, variable := range os.Environ() {
		if pathInCopy := w.pathInCopy(variable); pathInCopy != variable && !strings.HasPrefix(variable, "PWD=") {
			env = append(env, pathInCopy)
		}
	}
	// These are not copied, even where they lie in the repository.
	for name, dir := range map[string]string{"GOROOT": w.user.GOROOT, "GOMODCACHE": w.user.ModCache, "GOCACHE": w.user.BuildCache} {
		if w.copy.Holds(dir) {
			env = append(env, name+"="+dir)
		}
	}
	if os.Getenv("GOWORK") != "" && w.user.Work != "" {
		env = append(env, "GOWORK="+w.copy.Path(w.user.Work))
	}
	return env
}

// pathInCopy returns a path, or a name=path, with the path's copy if it has one.
func (w *worker) pathInCopy(text string) string {
	if w.copy.Holds(text) {
		return w.copy.Path(text)
	}
	if name, path, _ := strings.Cut(text, "="); w.copy.Holds(path) {
		return name + "=" + w.copy.Path(path)
	}
	return text
}

// settings are what package switches is told about a process. See [switches.SettingsFile].
type settings struct {
	mutant int
	steps  int64
	traced int
}

// variantInCopy returns a variant as the worker builds and runs it.
func (w *worker) variantInCopy(v *variant, set settings) build.Variant {
	inCopy := v.Variant
	inCopy.Name += " in " + w.copy.Dir
	inCopy.Tool = w.tool(v)
	inCopy.BeforeBuild = func() error { return w.install(v) }
	inCopy.BeforeRun = func(spec *proc.Spec) error {
		spec.Path = w.copy.Program(spec.Path)
		spec.Env = slices.Concat(spec.Env, w.env, []string{w.goflags(v)})
		for _, name := range []string{"TMPDIR", "TMP", "TEMP", "GOTMPDIR"} {
			spec.Env = append(spec.Env, name+"="+w.copy.TempDir())
		}
		return errors.Join(w.install(v), w.writeSettings(set))
	}
	return inCopy
}

// args returns the user's arguments for a test binary in the copy.
func (w *worker) args(given []string) (args []string) {
	for _, arg := range given {
		args = append(args, w.pathInCopy(arg))
	}
	return args
}

// install leaves the copy with the files of v.
func (w *worker) install(v *variant) error {
	if w.current == v {
		return w.copy.Restore()
	}
	files := v.contents(w.copy.Dir)
	maps.Copy(files, w.modules)
	if err := w.copy.Replace(files); err != nil {
		return err
	}
	w.current = v
	_, err := build.Overlay{}.Write(w.copy.Dir, w.overlay(v))
	return err
}

// tool returns the go command as it works on v in the copy.
func (w *worker) tool(v *variant) *toolchain.Tool {
	tool := w.user.WithEnv(w.env...).WithEnv(w.goflags(v))
	tool.Dir, tool.Root, tool.Overlay = w.copy.Path(tool.Dir), w.copy.Path(tool.Root), w.overlay(v)
	return tool
}

// overlay returns the user's overlay for the copy. It leaves out the files that were replaced, which were made from it.
func (w *worker) overlay(v *variant) map[string]string {
	overlay := maps.Clone(w.user.Overlay) // for what is not copied, such as the standard library
	for path, replacement := range w.user.Overlay {
		if v.files[path] == "" && w.modules[path] == nil {
			overlay[w.copy.Path(path)] = replacement
		}
	}
	return overlay
}

// goflags returns the GOFLAGS under which any go command builds v in the copy.
func (w *worker) goflags(v *variant) string {
	flags := append([]string{w.user.Flags}, v.Flags()...)
	if w.user.Overlay != nil {
		flag := "-overlay=" + filepath.Join(w.copy.Dir, build.OverlayFile)
		if strings.Contains(flag, " ") {
			flag = `"` + flag + `"`
		}
		flags = append(flags, flag)
	}
	return "GOFLAGS=" + strings.TrimSpace(strings.Join(flags, " "))
}

func (w *worker) writeSettings(set settings) error {
	// The numbers have a fixed width, because emptying the file first makes some file systems write it to the disk.
	file, err := os.OpenFile(filepath.Join(w.copy.Dir, switches.SettingsFile), os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(file, "%20d %20d %20d\n", set.mutant, set.steps, set.traced)
	return errors.Join(err, file.Close())
}

// traced returns the switches that were reached while run ran, and the most steps that a process took.
func (w *worker) traced(run func() error) (reached map[int]bool, steps int64, err error) {
	path := filepath.Join(w.copy.Dir, switches.TraceFile)
	if err := os.WriteFile(path, nil, 0o600); err != nil {
		return nil, 0, err
	}
	defer os.Remove(path)
	if err := run(); err != nil {
		return nil, 0, err
	}
	text, err := os.ReadFile(path)
	reached = map[int]bool{}
	for field := range strings.FieldsSeq(string(text)) {
		if n, _ := strconv.ParseInt(field, 10, 64); n > 0 {
			reached[int(n)] = true
		} else {
			steps = max(steps, -n)
		}
	}
	return reached, steps, err
}
