// Package toolchain runs the user's go command and knows the module it works in.
package toolchain

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/version"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/toolchain/proc"
)

// oldest is the first release with native fuzz targets.
const oldest = "go1.18"

// Options change what a package's code is. Their JSON form is stored data.
type Options struct {
	Tags string `json:"tags,omitempty"` // separated by commas
	Race bool   `json:"race,omitempty"`
	// Base is the commit whose code a build holds too, for `gnaw diff`. With ErrorText, the wording of errors is compared.
	Base      string `json:"base,omitempty"`
	ErrorText bool   `json:"error_text,omitempty"`
}

// Or fills in from other what o leaves unset.
func (o Options) Or(other Options) Options {
	return Options{cmp.Or(o.Tags, other.Tags), o.Race || other.Race, cmp.Or(o.Base, other.Base), o.ErrorText || other.ErrorText}
}

// A Tool is the go command as seen from one directory of a module.
type Tool struct {
	Path string   // the go executable
	Dir  string   // where it runs, and what relative patterns start from
	Env  []string // added to the environment of every command
	Options

	Root       string // the directory of go.mod, or of go.work outside any module
	Work       string // the go.work file, if one is in use
	Version    string // such as "go1.26.8"
	GOROOT     string
	ModCache   string
	BuildCache string
	Flags      string // GOFLAGS
	// Overlay is the -overlay of GOFLAGS: the file that stands for each absolute path, or "" for none.
	Overlay map[string]string

	Modules  []string // the directories of those in the go.work, or else Root alone
	inModule bool
}

// Find returns the go command on PATH, working in dir.
func Find(ctx context.Context, dir string) (*Tool, error) {
	path, err := exec.LookPath("go")
	if err != nil {
		return nil, errors.New("no go command on PATH: install Go 1.18 or later from https://go.dev/dl")
	}
	dir, err = filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	t := &Tool{Path: path, Dir: dir}
	out, err := t.Output(ctx, "env", "-json", "GOMOD", "GOWORK", "GOVERSION", "GOROOT", "GOMODCACHE", "GOCACHE", "GOFLAGS")
	if err != nil {
		return nil, err
	}
	var env struct{ GOMOD, GOWORK, GOVERSION, GOROOT, GOMODCACHE, GOCACHE, GOFLAGS string }
	if err := json.Unmarshal(out, &env); err != nil {
		return nil, fmt.Errorf("reading go env: %w", err)
	}
	if env.GOWORK != "off" {
		t.Work = env.GOWORK
	}
	t.Version, _, _ = strings.Cut(strings.TrimPrefix(env.GOVERSION, "devel "), " ")
	t.GOROOT, t.ModCache, t.BuildCache, t.Flags = env.GOROOT, env.GOMODCACHE, env.GOCACHE, env.GOFLAGS
	switch {
	case !t.AtLeast(oldest):
		return nil, fmt.Errorf("%s has no fuzz targets: install Go 1.18 or later", t.Version)
	case env.GOMOD != "" && env.GOMOD != os.DevNull:
		t.Root, t.inModule = filepath.Dir(env.GOMOD), true
	case t.Work != "":
		t.Root = filepath.Dir(env.GOWORK)
	default:
		return nil, fmt.Errorf("no go.mod in %s or above: run gnaw inside a module, or start one with `go mod init`", dir)
	}
	if t.Modules = []string{t.Root}; t.Work != "" {
		if out, err = t.Output(ctx, "list", "-m", "-f={{.Dir}}"); err != nil {
			return nil, err
		}
		t.Modules = strings.Split(strings.TrimSpace(string(out)), "\n")
	}
	return t, t.readOverlay()
}

// AtLeast reports whether the toolchain is the given release or a later one.
func (t *Tool) AtLeast(release string) bool {
	return version.Compare(version.Lang(t.Version), release) >= 0
}

// TagList returns the tool's build tags, or else those of GOFLAGS, and any extra ones.
// A -tags on the command line replaces the one in GOFLAGS, so an extra tag must bring those along.
func (t *Tool) TagList(extra ...string) []string {
	return append(strings.Fields(strings.ReplaceAll(cmp.Or(t.Tags, t.flag("tags")), ",", " ")), extra...)
}

// TagFlags returns the flags that select the tool's build tags and any extra ones.
func (t *Tool) TagFlags(extra ...string) []string {
	if t.Tags == "" && len(extra) == 0 {
		return nil
	}
	return []string{"-tags=" + strings.Join(t.TagList(extra...), ",")}
}

// WithEnv returns a copy of the tool with more variables in its environment.
func (t *Tool) WithEnv(env ...string) *Tool {
	other := *t
	other.Env = slices.Concat(t.Env, env)
	return &other
}

// Command prepares a go command. Cancelling ctx ends it with all its compilers.
func (t *Tool) Command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := proc.Command(ctx, t.Path, args...)
	cmd.Dir = t.Dir
	cmd.Env = append(cmd.Environ(), t.Env...)
	return cmd
}

// Output runs a go command and returns its standard output.
// When the command fails, the error's text is what it printed.
func (t *Tool) Output(ctx context.Context, args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	cmd := t.Command(ctx, args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	switch {
	case err == nil:
		return out, nil
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case stderr.Len() > 0:
		return nil, errors.New(strings.TrimSpace(stderr.String()))
	}
	return nil, fmt.Errorf("go %s: %w", args[0], err)
}

// Relative returns a path from the module's root, with slashes.
func (t *Tool) Relative(path string) string {
	if rel, err := filepath.Rel(t.Root, path); err == nil {
		path = rel
	}
	return filepath.ToSlash(path)
}

// Inside returns a path with slashes: from dir if it lies inside that, and otherwise whole.
func Inside(dir, path string) (_ string, inside bool) {
	if rel, err := filepath.Rel(dir, path); err == nil && filepath.IsLocal(rel) {
		return filepath.ToSlash(rel), true
	}
	return filepath.ToSlash(path), false
}

// Abs returns the absolute form of a path that starts at dir, unless it is absolute already.
func Abs(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}
