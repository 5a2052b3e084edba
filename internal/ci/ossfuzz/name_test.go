package ossfuzz

import (
	"path/filepath"
	"regexp"
	"testing"

	"github.com/gnaw-fuzz/gnaw/internal/target"
)

func TestName(t *testing.T) {
	seen := map[string]bool{}
	for _, c := range []struct{ dir, name, want string }{
		{".", "FuzzParse", `FuzzParse`},
		{"net/url", "FuzzParse", `net-url-FuzzParse`},
		{"net_url", "FuzzParse", `net_url-FuzzParse`},
		{"net-url", "FuzzParse", `net_url-FuzzParse-[0-9a-f]{6}`},
		{"net.url", "FuzzParse", `net_url-FuzzParse-[0-9a-f]{6}`},
		{".", "FuzzÄ", `Fuzz_-[0-9a-f]{6}`},
		{".", "FuzzÖ", `Fuzz_-[0-9a-f]{6}`},
	} {
		in := func(root string) string {
			return Name(target.Target{Key: target.Key{Name: c.name}, Dir: filepath.Join(root, c.dir), ModuleDir: root})
		}
		got := in(t.TempDir())
		if !regexp.MustCompile("^"+c.want+"$").MatchString(got) || seen[got] || got != in(t.TempDir()) {
			t.Errorf("%s in %s: got %s, want %s wherever the module is, and for no other target", c.name, c.dir, got, c.want)
		}
		seen[got] = true
	}
}
