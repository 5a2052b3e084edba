package mutation

import (
	"os"
	"path/filepath"

	"golang.org/x/mod/modfile"

	"github.com/gnaw-fuzz/gnaw/internal/toolchain"
)

// addModules adds to the copy every directory that the go command builds from, wherever it lies.
func (w *worker) addModules() error {
	w.modules = map[string][]byte{}
	path := w.user.Work
	if path == "" {
		return w.addModule(w.user.Root)
	}
	for _, name := range []string{path, path + ".sum", filepath.Join(filepath.Dir(path), "vendor")} {
		w.copy.Add(name)
	}
	text, err := w.user.ReadFile(path)
	if err != nil {
		return err
	}
	work, err := modfile.ParseWork(path, text, nil)
	if err != nil {
		return err
	}
	for _, use := range work.Use {
		if err := w.addModule(w.addNamed(work.Syntax, use.Syntax, use.Path)); err != nil {
			return err
		}
	}
	w.addReplacements(work.Syntax, work.Replace)
	return nil
}

func (w *worker) addModule(dir string) error {
	w.copy.Add(dir)
	path := filepath.Join(dir, "go.mod")
	text, err := w.user.ReadFile(path)
	if err != nil {
		return err
	}
	module, err := modfile.Parse(path, text, nil)
	if err == nil {
		w.addReplacements(module.Syntax, module.Replace)
	}
	return err
}

func (w *worker) addReplacements(file *modfile.FileSyntax, replacements []*modfile.Replace) {
	top := w.user.Root
	if w.user.Work != "" {
		top = filepath.Dir(w.user.Work)
	}
	if _, err := os.Stat(filepath.Join(top, "vendor", "modules.txt")); err == nil {
		return // The code is there, and the list must keep agreeing with the file.
	}
	for _, r := range replacements {
		if r.New.Version == "" {
			w.addNamed(file, r.Syntax, r.New.Path)
		}
	}
}

// addNamed adds and returns the directory with which a line ends. An absolute path is changed to its copy's.
func (w *worker) addNamed(file *modfile.FileSyntax, line *modfile.Line, dir string) string {
	if filepath.IsAbs(dir) {
		line.Token[len(line.Token)-1] = modfile.AutoQuote(w.copy.Path(dir))
		w.modules[file.Name] = modfile.Format(file)
	}
	dir = toolchain.Abs(filepath.Dir(file.Name), dir)
	w.copy.Add(dir)
	return dir
}
