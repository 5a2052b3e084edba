package build

import (
	"context"
	"debug/buildinfo"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/gnaw-fuzz/gnaw/internal/gosrc"
	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain/proc"
)

const (
	goFuzzModule = "github.com/dvyukov/go-fuzz"
	// goFuzzVersion builds with Go 1.26. The module has no tags, and @latest can give a far older one.
	goFuzzVersion = "v0.0.0-20240924070022-e577bee5275c"
)

// GoFuzzTool returns the path of go-fuzz or go-fuzz-build, or the command that installs both.
func GoFuzzTool(name string) (string, error) {
	path, err := exec.LookPath(name)
	if err != nil {
		return "", fmt.Errorf("%s is not on PATH: `go install %s/go-fuzz@%[3]s %[2]s/go-fuzz-build@%[3]s` installs it",
			name, goFuzzModule, goFuzzVersion)
	}
	return path, nil
}

// GoFuzz returns the archive that go-fuzz-build makes of the target's package.
func (b *Builder) GoFuzz(ctx context.Context, t target.Target) (string, error) {
	key := binaryKey{Options: b.Tool.Options, recipe: "go-fuzz-build", pkg: t.Package}
	return b.once(key, func() (string, error) { return b.goFuzzBuild(ctx, t) })
}

func (b *Builder) goFuzzBuild(ctx context.Context, t target.Target) (string, error) {
	tool, err := GoFuzzTool("go-fuzz-build")
	if err != nil {
		return "", err
	}
	if len(b.Tool.Overlay) > 0 {
		return "", errors.New("go-fuzz-build reads the files on disk, and would ignore the -overlay in GOFLAGS: use another engine")
	}
	dir, err := os.MkdirTemp(b.dir, "gofuzz-")
	if err != nil {
		return "", err
	}
	env, err := b.goFuzzWorkspace(ctx, tool, dir)
	if err != nil {
		return "", fmt.Errorf("getting go-fuzz's own packages: %w", err)
	}
	archive := filepath.Join(dir, "fuzz.zip")
	cmd := proc.Command(ctx, tool, "-o="+archive, "-tags="+strings.Join(b.Tool.TagList(), " "), t.Package)
	cmd.Dir = b.Tool.Dir
	// It builds outside any module, where the go command on PATH would not switch to the module's toolchain.
	cmd.Env = slices.Concat(cmd.Environ(), env, []string{b.pathEnv(), "TMPDIR=" + dir})
	if output, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("go-fuzz-build: %w\n%s", err, output)
	}
	return archive, nil
}

// goFuzzWorkspace returns an environment in which the user's modules can import the packages that go-fuzz-build adds.
// A go.work in dir brings those in, so no go.mod or go.sum changes.
func (b *Builder) goFuzzWorkspace(ctx context.Context, tool, dir string) ([]string, error) {
	version := goFuzzVersion
	if info, err := buildinfo.ReadFile(tool); err == nil && strings.HasPrefix(info.Main.Version, "v") {
		version = info.Main.Version
	}
	own := filepath.Join(dir, "go-fuzz")
	inside := b.Tool.WithEnv("GOWORK="+filepath.Join(dir, "go.work"), "GOFLAGS=-mod=readonly")
	if err := errors.Join(os.Mkdir(own, 0o777), os.WriteFile(filepath.Join(own, "go.mod"), []byte("module "+goFuzzModule+"\n"), 0o666)); err != nil {
		return nil, err
	}
	if _, err := inside.Output(ctx, append([]string{"work", "init", own}, b.Tool.Modules...)...); err != nil {
		return nil, err
	}
	if replaces, err := b.workReplaces(); err != nil {
		return nil, err
	} else if _, err := inside.Output(ctx, append([]string{"work", "edit", "-fmt"}, replaces...)...); err != nil {
		return nil, err
	}

	outside := b.Tool.WithEnv("GOWORK=off", "GO111MODULE=on", "GOFLAGS=-mod=mod")
	outside.Dir = b.Tool.GOROOT // No module of the user's is here, whose go.sum the download could touch.
	out, err := outside.Output(ctx, "mod", "download", "-json", goFuzzModule+"@"+version)
	if err != nil {
		return nil, err
	}
	var download struct{ Dir string }
	err = json.Unmarshal(out, &download)
	for _, pkg := range []string{"go-fuzz-dep", "go-fuzz-defs"} {
		err = errors.Join(err, os.CopyFS(filepath.Join(own, pkg), os.DirFS(filepath.Join(download.Dir, pkg))))
	}
	return inside.Env, err
}

// workReplaces returns the replace lines of the user's go.work, if there is one, as flags of `go work edit`.
func (b *Builder) workReplaces() ([]string, error) {
	path := b.Tool.Work
	if path == "" {
		return nil, nil
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	work, err := modfile.ParseWork(path, data, nil)
	if err != nil {
		return nil, err
	}
	var flags []string
	for _, r := range work.Replace {
		if r.New.Version == "" {
			r.New.Path = toolchain.Abs(filepath.Dir(path), r.New.Path)
		}
		flags = append(flags, "-replace="+r.Old.String()+"="+r.New.String())
	}
	return flags, nil
}

// adapterSource is a native target with the name of the function that it calls, which is why it is in the external
// test package. Like go-fuzz, it leaves the input no spare capacity. Package detect skips frames named gnawWrap.
const adapterSource = `package %s_test

import (
	gnawtesting "testing"

	gnawfuzzed %q
)

func %[3]s(f *gnawtesting.F) { f.Fuzz(gnawWrapGoFuzz) }

func gnawWrapGoFuzz(_ *gnawtesting.T, b []byte) { gnawfuzzed.%[3]s(b[:len(b):len(b)]) }
`

// goFuzzAdapter returns a plain test binary in which a go-fuzz function is a native target.
func (b *Builder) goFuzzAdapter(ctx context.Context, t target.Target) (string, error) {
	return b.Build(ctx, t, Recipe{Name: "gofuzz-" + t.Name, Tags: []string{target.GoFuzzTag}, Overlay: func() (Overlay, error) {
		f, err := gosrc.Read(b.Tool, t.File)
		if err != nil {
			return nil, err
		}
		return Overlay{filepath.Join(t.Dir, "gnaw_gofuzz_test.go"): fmt.Appendf(nil, adapterSource, f.Syntax.Name.Name, t.Package, t.Name)}, nil
	}})
}
