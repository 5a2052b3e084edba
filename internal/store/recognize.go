package store

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// resultPath matches the paths of a store's inputs, findings and histories, which no other program gives its files.
var resultPath = regexp.MustCompile(`^(corpus/.+/Fuzz[^/]*/[0-9a-f]{16}|findings/[0-9a-f]{12}\.json|history/.+/Fuzz[^/]*\.json)$`)

// Exists reports whether dir holds a store. Many directories have a file named version, so that alone does not tell.
// A store may have gained stray files, and a copy of one may have lost its hidden files.
func Exists(dir string) bool {
	version, err := os.Stat(filepath.Join(dir, "version"))
	if err != nil || !version.Mode().IsRegular() {
		return false
	}
	return !holdsOtherFiles(dir) || wasCreated(dir) || holdsResult(dir)
}

// wasCreated reports whether dir has the files that every command leaves that writes to a store.
func wasCreated(dir string) bool {
	ignore, _ := os.ReadFile(filepath.Join(dir, ".gitignore")) // One that is missing ignores nothing.
	return strings.TrimSpace(string(ignore)) == "*" && hasLock(filepath.Join(dir, "tmp"))
}

func holdsResult(dir string) (found bool) {
	for _, root := range []string{"findings", "history", "corpus"} {
		// What cannot be read is no evidence.
		_ = fs.WalkDir(os.DirFS(dir), root, func(name string, _ fs.DirEntry, _ error) error {
			if found = found || resultPath.MatchString(name); found {
				return fs.SkipAll
			}
			return nil
		})
	}
	return found
}

// holdsOtherFiles reports whether dir has more than a store without results would, apart from hidden files.
func holdsOtherFiles(dir string) bool {
	entries, _ := os.ReadDir(dir) // Create reports a directory that cannot be used.
	versioned := slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == "version" })
	return slices.ContainsFunc(entries, func(e fs.DirEntry) bool {
		switch e.Name() {
		case "version", "lock", "holder", "mutation.json":
			return !versioned || e.IsDir()
		case "corpus": // It may have been restored alone.
			return false
		case "tmp":
			return !versioned || !holdsOnlyScratch(filepath.Join(dir, "tmp"))
		}
		return e.IsDir() || e.Name()[0] != '.'
	})
}

func holdsOnlyScratch(tmp string) bool {
	entries, err := os.ReadDir(tmp)
	return err == nil && !slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() != "lock" && !isScratch(tmp, e) })
}

// isScratch reports whether [Store.Scratch] made an entry of tmp: a directory with a number for a name, and a lock.
func isScratch(tmp string, e fs.DirEntry) bool {
	return e.IsDir() && strings.Trim(e.Name(), "0123456789") == "" && hasLock(filepath.Join(tmp, e.Name()))
}

// hasLock reports whether dir has a lock file such as gnaw's, which is empty.
func hasLock(dir string) bool {
	info, err := os.Lstat(filepath.Join(dir, "lock"))
	return err == nil && info.Mode().IsRegular() && info.Size() == 0
}
