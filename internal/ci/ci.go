// Package ci writes the files with which a repository fuzzes each night, on ClusterFuzzLite and on gnaw's own engine.
package ci

import (
	"bytes"
	"cmp"
	"context"
	"embed"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"github.com/kballard/go-shellquote"
	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"github.com/gnaw-fuzz/gnaw/internal/git"
	"github.com/gnaw-fuzz/gnaw/internal/store"
	"github.com/gnaw-fuzz/gnaw/internal/target/auto"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain"
)

//go:embed templates
var templates embed.FS

// destinations gives the place of each directory of templates in a repository.
var destinations = [][2]string{{"clusterfuzzlite", ".clusterfuzzlite"}, {"workflows", ".github/workflows"}, {"scripts", "scripts"}}

const (
	// goVersion is the first release of Go with which gnaw finds every kind of bug.
	goVersion = "1.26"
	// maxShards is how many machines a night starts with. GitHub's free plan runs 20 jobs at once.
	maxShards = 4
)

// Config describes a repository.
type Config struct {
	Project string // its name, under which ClusterFuzzLite looks for the sources
	Module  string // the module's directory in it, with slashes
	Source  Source
	Targets int
	Auto    bool     // generated targets are fuzzed too
	Only    []string // some of [Jobs], or nil for all
}

// Jobs are the names of what CI can do. Each works without the others.
var Jobs = []string{"pr", "nightly", "clusterfuzzlite"}

// jobOf returns the job that needs a file, or "" if all do.
func jobOf(path string) string {
	switch {
	case strings.Contains(path, "cflite") || strings.Contains(path, "clusterfuzzlite"):
		return "clusterfuzzlite"
	case strings.Contains(path, "nightly"):
		return "nightly"
	case strings.HasSuffix(path, "-pr.yml"):
		return "pr"
	}
	return ""
}

// A File is one of the generated files.
type File struct {
	Path     string `json:"path"` // from the repository's root, with slashes
	State    State  `json:"state"`
	Contents []byte `json:"-"`
}

// A State is what [Init] did about a file.
type State string

// The states.
const (
	Written   State = "written"
	Same      State = "same"      // it was there already
	Different State = "different" // another file has its name, and was left alone
)

// values are what the templates use.
type values struct {
	Config
	Store, Shards, GoVersion string
}

// Files returns the files for a repository.
func Files(c Config) ([]File, error) {
	var shards []string
	for i := range min(max(c.Targets, 1), maxShards) {
		shards = append(shards, strconv.Itoa(i+1))
	}
	v := values{Config: c, Store: path.Join(c.Module, store.DefaultName), Shards: strings.Join(shards, ", "), GoVersion: goVersion}
	// The workflows and the scripts have their own uses for braces and brackets.
	all, err := template.New("").Delims("<%", "%>").
		Funcs(template.FuncMap{"quote": shellquote.Join, "yaml": strconv.Quote}).
		ParseFS(templates, "templates/*.tmpl", "templates/*/*")
	if err != nil {
		return nil, err
	}
	var files []File
	for _, d := range destinations {
		entries, err := templates.ReadDir("templates/" + d[0])
		for _, e := range entries {
			var contents bytes.Buffer
			err = errors.Join(err, all.ExecuteTemplate(&contents, e.Name(), v))
			files = append(files, File{Path: d[1] + "/" + e.Name(), Contents: contents.Bytes()})
		}
		if err != nil {
			return nil, err
		}
	}
	return slices.DeleteFunc(files, func(f File) bool {
		return c.Only != nil && jobOf(f.Path) != "" && !slices.Contains(c.Only, jobOf(f.Path))
	}), nil
}

// Init writes the files for the tool's module into its repository, except those whose names are taken. It fills in
// what the module tells of the configuration.
func Init(ctx context.Context, tool *toolchain.Tool, c Config, warn func(string)) ([]File, error) {
	root := git.Root(tool.Root)
	dir, _ := toolchain.Inside(root, tool.Root) // The repository holds the module.
	listing, err := auto.Searcher(c.Auto)(ctx, tool, tool.AllPackages())
	if err != nil {
		return nil, err
	}
	if len(listing.Targets) == 0 {
		warn("the module has no fuzz target yet, and the workflows will fail until it has one: `gnaw init --auto` needs none")
	}
	c.Module, c.Targets = dir, len(listing.Targets)
	goMod, _ := os.ReadFile(filepath.Join(tool.Root, "go.mod")) // A workspace has none, and gets its directory's name.
	c.Project = projectName(cmp.Or(modfile.ModulePath(goMod), filepath.Base(root)), c.Module)
	files, err := Files(c)
	if err != nil {
		return nil, err
	}
	return files, write(root, files)
}

var unsafeInName = regexp.MustCompile(`[^\w.-]`)

// projectName returns the last element of a repository's path, given those of a module in it.
func projectName(modulePath, dir string) string {
	unversioned, _, _ := module.SplitPathVersion(modulePath)
	return unsafeInName.ReplaceAllString(path.Base(strings.TrimSuffix(unversioned, "/"+dir)), "_")
}

// write sets the State of each file.
func write(root string, files []File) error {
	for i, f := range files {
		name := filepath.Join(root, filepath.FromSlash(f.Path))
		switch err := create(name, f.Contents); {
		case err == nil:
			files[i].State = Written
		case !errors.Is(err, fs.ErrExist):
			return err
		default:
			files[i].State = Different
			// Git may have checked the file out with other line ends.
			if old, _ := os.ReadFile(name); bytes.Equal(bytes.ReplaceAll(old, []byte("\r\n"), []byte("\n")), f.Contents) {
				files[i].State = Same
			}
		}
	}
	return nil
}

func create(name string, contents []byte) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	mode := fs.FileMode(0o666)
	if filepath.Ext(name) == ".sh" {
		mode = 0o777
	}
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = file.Write(contents)
	if err = errors.Join(err, file.Close()); err != nil {
		_ = os.Remove(name) // The next try would take a part of the file for the user's own.
	}
	return err
}
