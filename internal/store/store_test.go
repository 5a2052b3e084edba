package store

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/gnaw-fuzz/gnaw/corpus"
	"github.com/gnaw-fuzz/gnaw/internal/target"
)

var key = target.Key{Package: "example.com/p", Name: "FuzzX"}

// filesIn lists all that is not a directory.
func filesIn(t *testing.T, dir string) []string {
	t.Helper()
	var names []string
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() {
			names = append(names, name)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return names
}

func TestOpen(t *testing.T) {
	tests := []struct{ file, text, dir, want string }{
		{"other", "", "new", ""},
		{"s/version", "\ufeff1\r\n", "s", ""},
		{"s/corpus/restored", "", "s", ""},
		{".gnaw/findings/restored", "", ".gnaw", ""},
		{"s/version", "2\n", "s", "has format 2, and this gnaw knows only 1"},
		{"s/version", "one", "s", "does not hold a format version"},
		{"s/mutation.json", "", "s", "holds other files"},
		{"s/main.go", "", "s", "holds other files"},
		{"s/.git/HEAD", "", "s", "holds other files"},
	}
	for _, tt := range tests {
		root := t.TempDir()
		if err := os.CopyFS(root, fstest.MapFS{tt.file: {Data: []byte(tt.text)}}); err != nil {
			t.Fatal(err)
		}
		_, err := Open(filepath.Join(root, tt.dir))
		if (err == nil) != (tt.want == "") || err != nil && !strings.Contains(err.Error(), tt.want) {
			t.Errorf("beside %s: error %v, want %q", tt.file, err, tt.want)
		}
		if got := filesIn(t, root); !slices.Equal(got, []string{tt.file}) {
			t.Errorf("opening left %q", got)
		}
	}
}

func TestOpenTellsAStoreFromOtherDirectories(t *testing.T) {
	const input = "corpus/example.com/p/FuzzX/0123456789abcdef"
	tests := []struct {
		beside  string // the files besides version
		isStore bool
	}{
		{".gitignore lock tmp/lock notes.txt", true},
		{"lock holder tmp/lock tmp/123456/lock tmp/123456/p.test", true},
		{input + " night/summary.md tmp/notes.txt", true},
		{"findings/0123456789ab.json README", true},
		{"history/example.com/p/FuzzX.json Thumbs.db", true},
		{"mutation.json .DS_Store", true},

		{"tmp/draft/notes.txt", false},
		{"tmp/2024/notes.txt", false},
		{"tmp/lock tmp/job/lock", false},
		{"main.go", false},
		{".git/HEAD", false},
		{".gitignore tmp/notes.txt", false},
		{"corpus/english.txt main.go", false},
		{"history/2024.json", false},
		{"findings/audit.json", false},
	}
	for _, tt := range tests {
		dir, files := t.TempDir(), fstest.MapFS{"version": {Data: []byte("1\n")}}
		for name := range strings.FieldsSeq(tt.beside) {
			if files[name] = new(fstest.MapFile); name == ".gitignore" {
				files[name].Data = []byte("*\n")
			}
		}
		if err := os.CopyFS(dir, files); err != nil {
			t.Fatal(err)
		}
		_, err := Open(dir)
		if Exists(dir) != tt.isStore || (err == nil) != tt.isStore || err != nil && !strings.Contains(err.Error(), "holds other files") {
			t.Errorf("with %s: Exists is %t, and Open gives %v; want a store: %t", tt.beside, Exists(dir), err, tt.isStore)
		}
	}
}

func TestLock(t *testing.T) {
	s := &Store{Dir: t.TempDir()}
	unlock, err := s.Lock("run")
	if err != nil {
		t.Fatal(err)
	}
	if _, err := s.Lock("import"); err == nil || !strings.Contains(err.Error(), "is in use by `gnaw run` (process ") {
		t.Errorf("a second lock gives %v", err)
	}
	if err := unlock(); err != nil {
		t.Fatal(err)
	}
	if unlock, err = s.Lock("import"); err != nil || unlock() != nil {
		t.Errorf("the lock stays held: %v", err)
	}
}

func TestScratchSweepsOnlyWhatIsAbandoned(t *testing.T) {
	s := &Store{Dir: t.TempDir()}
	live, remove, err := s.Scratch()
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = remove() }()
	others := []string{"2024/notes.txt", "draft/notes.txt", "job/lock", "notes.txt"}
	for _, name := range append([]string{"123456/lock", "123456/p.test"}, others...) {
		if err := s.Write("tmp/"+name, nil); err != nil {
			t.Fatal(err)
		}
	}
	if _, remove, err := s.Scratch(); err != nil || remove() != nil {
		t.Fatal(err)
	}
	want := slices.Sorted(slices.Values(append(others, filepath.Base(live)+"/lock", "lock")))
	if got := filesIn(t, s.Path("tmp")); !slices.Equal(got, want) {
		t.Errorf("tmp holds %q, want %q", got, want)
	}
}

func TestAddEntry(t *testing.T) {
	s, e := &Store{Dir: t.TempDir()}, corpus.Entry{corpus.ValueOf("a")}
	name := "corpus/example.com/p/FuzzX/" + e.Name()
	if err := s.Write(name, nil); err != nil { // as a power cut leaves it
		t.Fatal(err)
	}
	for _, want := range []bool{true, false} {
		if added, err := s.AddEntry(key, e); err != nil || added != want {
			t.Errorf("AddEntry = %t, %v; want %t", added, err, want)
		}
	}
	if got, err := corpus.ReadFile(s.Path(name)); err != nil || !slices.Equal(got, e) {
		t.Errorf("stored %v, %v", got, err)
	}
	for range 2 {
		if err := s.RemoveEntry(key, e.Name()); err != nil || len(filesIn(t, s.Dir)) > 0 {
			t.Errorf("RemoveEntry left %q, %v", filesIn(t, s.Dir), err)
		}
	}
}
