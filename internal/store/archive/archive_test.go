package archive

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

type member struct {
	name, contents string
	mode           fs.FileMode
}

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// pack returns an archive in the format of the given extension.
func pack(tb testing.TB, ext string, members ...member) []byte {
	var b bytes.Buffer
	switch ext {
	case ".zip":
		w := zip.NewWriter(&b)
		for _, m := range members {
			header := &zip.FileHeader{Name: m.name, Method: zip.Deflate}
			header.SetMode(m.mode)
			file, err := w.CreateHeader(header)
			check(tb, err)
			_, err = file.Write([]byte(m.contents))
			check(tb, err)
		}
		check(tb, w.Close())
	case ".tar":
		w := tar.NewWriter(&b)
		for _, m := range members {
			header := &tar.Header{Name: m.name, Size: int64(len(m.contents))}
			if m.mode == fs.ModeSymlink {
				header.Typeflag = tar.TypeSymlink
			}
			check(tb, w.WriteHeader(header))
			_, err := w.Write([]byte(m.contents))
			check(tb, err)
		}
		check(tb, w.Close())
	default:
		w := gzip.NewWriter(&b)
		_, err := w.Write(pack(tb, ".tar", members...))
		check(tb, err)
		check(tb, w.Close())
	}
	return b.Bytes()
}

const limit = 100

// unpack unpacks within a small budget, into a directory that has nothing beside it but the archive.
func unpack(tb testing.TB, ext string, data []byte) (dir string, err error) {
	parent := tb.TempDir()
	path, dir := filepath.Join(parent, "a"+ext), filepath.Join(parent, "out")
	check(tb, os.WriteFile(path, data, 0o666))
	check(tb, os.Mkdir(dir, 0o777))
	err = (&Budget{Bytes: limit, Files: 3}).Unpack(path, dir)
	if beside, _ := os.ReadDir(parent); len(beside) != 2 {
		tb.Fatalf("the archive's directory now holds %v", beside)
	}
	return dir, err
}

var formats = []string{".zip", ".tar", ".tar.gz"}

func TestUnpack(t *testing.T) {
	for _, ext := range formats {
		dir, err := unpack(t, ext, pack(t, ext, member{name: "./a/b", contents: "one"}, member{name: `c\d`, contents: strings.Repeat("x", limit-3)}))
		check(t, err)
		one, _ := os.ReadFile(filepath.Join(dir, "a", "b"))
		two, _ := os.ReadFile(filepath.Join(dir, "c", "d"))
		if string(one) != "one" || len(two) != limit-3 {
			t.Errorf("%s: the files hold %q and %q", ext, one, two)
		}
	}
}

func TestRefusals(t *testing.T) {
	half := strings.Repeat("x", limit/2+1)
	for _, c := range []struct {
		want    string
		members []member
	}{
		{"outside its root", []member{{name: "../beside"}}},
		{"outside its root", []member{{name: `a\..\..\beside`}}},
		{"outside its root", []member{{name: filepath.Join(t.TempDir(), "absolute")}}},
		{"a link", []member{{name: "link", mode: fs.ModeSymlink}}},
		{"limit of 100 B", []member{{name: "a", contents: half}, {name: "b", contents: half}}},
		{"limit of 3 files", []member{{name: "a"}, {name: "b"}, {name: "c"}, {name: "d"}}},
	} {
		for _, ext := range formats {
			if _, err := unpack(t, ext, pack(t, ext, c.members...)); err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("%s of %v: got %v, want an error with %q", ext, c.members, err, c.want)
			}
		}
	}
}

// FuzzUnpack checks that no archive writes outside its directory, or more than its budget.
func FuzzUnpack(f *testing.F) {
	for i, ext := range formats {
		f.Add(uint8(i), pack(f, ext, member{name: "a/b", contents: "one"}))
	}
	f.Fuzz(func(t *testing.T, format uint8, data []byte) {
		dir, _ := unpack(t, formats[int(format)%len(formats)], data)
		var total int64
		check(t, filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
			if err == nil && !info.IsDir() {
				if total += info.Size(); !info.Mode().IsRegular() || total > limit {
					t.Fatalf("%s has mode %v, and brings the total to %d bytes", path, info.Mode(), total)
				}
			}
			return err
		}))
	})
}
