package build

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/testrun"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain"
)

// guardTags keep the standard library from resolving names in C, which would connect behind the guard's back.
var guardTags = []string{"netgo", "osusergo"}

const (
	// armSource arms the guard. An external test is initialized after all that it imports.
	armSource = "package %s_test\n\nimport (\n\tgnawsyscall \"syscall\"\n\n\t_ %q\n)\n\nfunc init() { gnawsyscall.GnawArm() }\n"
	// runtimeSource lets the runtime ask the guard before a call into C, whose system calls it would not see.
	runtimeSource = "package runtime\n\nimport _ \"unsafe\"\n\n//go:linkname gnawRefuses syscall.gnawRefuses\nfunc gnawRefuses(string) bool\n"
	checkCall     = " if gnawRefuses(gnawAction(trap, a2, a3, a4)) { return ^uintptr(0), 0, EPERM };"
)

// ParentEnv names the variable that lets a guarded process start others, for a test that runs its input in a child.
const ParentEnv = "GNAW_PARENT"

// readableEnv names the variable that lists what an input may read under the guard, one path on each line. The first is
// the working directory.
const readableEnv = "GNAW_READABLE"

// readable returns the setting of that variable for a process in dir: the code's own files, and the tables that the
// standard library loads. Any other file could hold a secret, or make a finding depend on the machine.
func (b *Builder) readable(dir string) string {
	system := []string{
		"/dev/null", "/dev/urandom", "/etc/localtime", "/usr/share/zoneinfo", "/etc/mime.types", "/usr/share/mime", "/etc/ssl/certs",
	}
	return readableEnv + "=" + strings.Join(slices.Concat([]string{dir, b.dir, b.Tool.Root, b.Tool.GOROOT, b.Tool.ModCache}, b.Tool.Modules, system), "\n")
}

// CheckGuard returns why the guard cannot hold with a toolchain, or nil.
func CheckGuard(tool *toolchain.Tool) error {
	switch {
	case runtime.GOOS != "linux" || runtime.GOARCH != "amd64" && runtime.GOARCH != "arm64":
		return unguarded(fmt.Sprintf("on %s/%s", runtime.GOOS, runtime.GOARCH))
	case !tool.AtLeast(oldestForWorker):
		return unguarded("before Go 1.25")
	}
	return nil
}

func unguarded(where string) error {
	return errors.New("left out: a generated target runs only under gnaw's guard, which cannot hold " + where)
}

// generatedOverlay returns what a generated target's binary needs: the guard of glue/guard.go.txt, and for a draft its
// files in place of the package's tests, whose TestMain must not run and which need not compile.
func (b *Builder) generatedOverlay(ctx context.Context, t target.Target, armed bool) (Overlay, error) {
	if err := CheckGuard(b.Tool); err != nil {
		return nil, err
	}
	args := []string{"-deps", "-test", "--", t.Package}
	if t.Draft != nil {
		args = append([]string{"-deps", "--", t.Package}, t.Draft.Imports...)
	}
	linked, err := b.Tool.List(ctx, args...)
	if err != nil {
		return nil, err
	}
	linksC := slices.ContainsFunc(linked, func(p toolchain.Package) bool {
		return !p.Standard && len(p.CgoFiles) > 0 || p.ImportPath == "plugin"
	})
	if linksC && !armed {
		return nil, unguarded("for tests that call C")
	}
	overlay, err := b.guardOverlay(linksC)
	if err != nil {
		return nil, err
	}
	for _, p := range linked {
		if p.ImportPath == t.Package && armed {
			overlay[filepath.Join(t.Dir, "gnaw_guard_test.go")] = fmt.Appendf(nil, armSource, p.Name, t.Package)
		}
		if p.ImportPath == t.Package && t.Draft != nil {
			for _, path := range p.TestPaths() {
				overlay[path] = nil
			}
			maps.Copy(overlay, t.Draft.Overlay)
			for name, source := range t.Draft.Files {
				overlay[filepath.Join(t.Dir, name)] = source
			}
		}
	}
	return overlay, nil
}

func (b *Builder) guardOverlay(linksC bool) (Overlay, error) {
	constants := strings.NewReplacer(
		"STOP_MARK", testrun.StopMark, "OWN_MODE", fmt.Sprint(target.OwnFileMode),
		"READABLE_ENV", readableEnv, "CORPUS_ENV", CorpusDirEnv, "PARENT_ENV", ParentEnv,
	)
	overlay := Overlay{b.stdPath("syscall/gnaw.go"): []byte(constants.Replace(string(glueFile("guard"))))}
	patches := map[string]filePatch{
		"syscall/syscall_linux.go": {prepend: map[string]string{
			"RawSyscall6": checkCall, "AllThreadsSyscall6": checkCall, "Open": " if gnawHides(path) { return -1, ENOENT };",
		}},
		"syscall/exec_unix.go": {prepend: map[string]string{"forkExec": ` if gnawRefuses("start a process") { return 0, EPERM };`}},
	}
	if linksC { // Patching the runtime means compiling every package again.
		patches["runtime/cgocall.go"] = filePatch{prepend: map[string]string{"cgocall": ` gnawRefuses("call C");`}}
		overlay[b.stdPath("runtime/gnaw.go")] = []byte(runtimeSource)
	}
	return overlay, b.patchAll(overlay, patches)
}
