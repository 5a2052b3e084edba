// Package archive unpacks zip and tar files that nobody has checked, within a limit and never outside a directory.
package archive

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/dustin/go-humanize"
)

// A Budget is what may still be unpacked. Archives inside archives draw on the same one.
type Budget struct {
	Bytes, Files int64 // the limits
	bytes, files int64 // used
}

// Stem returns a file's name without the extension of an archive, and whether it has one.
func Stem(name string) (string, bool) {
	for _, ext := range []string{".zip", ".tar", ".tar.gz", ".tgz"} {
		if strings.HasSuffix(strings.ToLower(name), ext) {
			return name[:len(name)-len(ext)], true
		}
	}
	return name, false
}

// Unpack unpacks the archive at path into dir. It refuses one that holds a link, a path outside its root, or more than
// the budget has left. What it has written by then stays in dir.
func (b *Budget) Unpack(path, dir string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	switch strings.ToLower(filepath.Ext(path)) {
	case ".zip":
		return b.unzip(file, dir)
	case ".tar":
		return b.untar(file, dir)
	}
	r, err := gzip.NewReader(file)
	if err != nil {
		return err
	}
	return b.untar(r, dir)
}

func (b *Budget) unzip(file *os.File, dir string) error {
	info, err := file.Stat()
	if err != nil {
		return err
	}
	r, err := zip.NewReader(file, info.Size())
	if err != nil {
		return err
	}
	// The reader holds each file to the size that it declares, so all can be refused before any is written.
	for _, f := range r.File {
		if err := b.admit(f.Name, f.FileInfo()); err != nil {
			return err
		}
	}
	for _, f := range r.File {
		contents, err := f.Open()
		if err != nil {
			return err
		}
		if err := errors.Join(write(dir, f.Name, f.FileInfo(), contents), contents.Close()); err != nil {
			return err
		}
	}
	return nil
}

func (b *Budget) untar(stream io.Reader, dir string) error {
	for r := tar.NewReader(stream); ; {
		header, err := r.Next()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case header.Typeflag == tar.TypeXGlobalHeader:
			continue
		case header.Typeflag == tar.TypeLink:
			header.Typeflag = tar.TypeSymlink // A hard link would pass for an empty file.
		}
		if err := b.admit(header.Name, header.FileInfo()); err != nil {
			return err
		}
		if err := write(dir, header.Name, header.FileInfo(), r); err != nil {
			return err
		}
	}
}

func (b *Budget) admit(name string, info fs.FileInfo) error {
	switch size := info.Size(); {
	case !filepath.IsLocal(local(name)):
		return fmt.Errorf("it holds %q, which lies outside its root", name)
	case !info.IsDir() && !info.Mode().IsRegular():
		return fmt.Errorf("it holds %q, which is a link or another special file", name)
	case size < 0 || size > b.Bytes-b.bytes:
		return fmt.Errorf("it unpacks to more than the limit of %s", humanize.IBytes(uint64(b.Bytes)))
	case b.files >= b.Files:
		return fmt.Errorf("it unpacks to more than the limit of %s files", humanize.Comma(b.Files))
	default:
		b.bytes, b.files = b.bytes+size, b.files+1
		return nil
	}
}

// local returns a name as a path. Some of Windows's tools separate names with backslashes.
func local(name string) string { return filepath.FromSlash(strings.ReplaceAll(name, `\`, "/")) }

func write(dir, name string, info fs.FileInfo, contents io.Reader) error {
	path := filepath.Join(dir, local(name))
	if info.IsDir() || strings.HasSuffix(name, `\`) {
		return os.MkdirAll(path, 0o777)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, contents)
	return errors.Join(err, file.Close())
}
