package corpus

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// MaxFileSize is the size of the largest corpus file that is read. It fits 64 MiB of input with every byte escaped.
const MaxFileSize = 257 << 20

// A File is a file of a corpus directory: an entry, or the reason why it is none.
type File struct {
	Path  string
	Entry Entry
	Err   error // names the file
}

// ReadFile reads one `go test fuzz v1` file. Its errors name the file.
func ReadFile(path string) (Entry, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s: not a regular file", path)
	case info.Size() > MaxFileSize:
		return nil, fmt.Errorf("%s: larger than the limit of %d MiB", path, MaxFileSize>>20)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	e, err := Parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return e, nil
}

// ReadDir reads the files of a corpus directory in the order of their names, and leaves out subdirectories.
// A stray or damaged file is returned with its Err set, and does not keep the others from loading.
// A directory that does not exist is empty.
func ReadDir(dir string) ([]File, error) {
	names, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var files []File
	for _, name := range names {
		if !name.IsDir() {
			f := File{Path: filepath.Join(dir, name.Name())}
			f.Entry, f.Err = ReadFile(f.Path)
			files = append(files, f)
		}
	}
	return files, nil
}

// Write writes an entry into a corpus directory under its [Entry.Name], creates the directory if need be,
// and returns the file's path.
func Write(dir string, e Entry) (string, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return "", err
	}
	path := filepath.Join(dir, e.Name())
	return path, os.WriteFile(path, e.Marshal(), 0o666)
}
