package importer

import (
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gnaw-fuzz/gnaw/internal/target"
)

func TestByName(t *testing.T) {
	var targets []target.Target
	for _, name := range []string{"url/FuzzParse", "mail/FuzzParse", "mail/FuzzHeader", "FuzzRoot"} {
		targets = append(targets, target.Target{
			Key:       target.Key{Package: path.Join("example.com/m", path.Dir(name)), Name: path.Base(name)},
			Dir:       filepath.Join("/", "fuzz-root", path.Dir(name)),
			ModuleDir: filepath.FromSlash("/fuzz-root"),
		})
	}
	for _, c := range []struct {
		dir, want string
		origin    origin
	}{
		{"/in/crashes-url-FuzzParse/address", "example.com/m/url.FuzzParse", own},
		{"/in/crashes-url-FuzzParse (2)", "example.com/m/url.FuzzParse", own},
		{"/in/mail-FuzzParse_seed_corpus", "example.com/m/mail.FuzzParse", own},
		{"/in/corpus/FuzzRoot", "example.com/m.FuzzRoot", own},
		{"/cache/fuzz/example.com/m/mail/FuzzParse", "example.com/m/mail.FuzzParse", own},
		{"/fuzz-root/url/testdata/fuzz/FuzzParse", "example.com/m/url.FuzzParse", own},
		{"/in/cifuzz-corpus-header_fuzzer", "example.com/m/mail.FuzzHeader", foreign},
		{"/in/crashes-fuzz_url_parse", "example.com/m/url.FuzzParse", foreign},
		{"/in/crashes-fuzz_parse", "", unnamed}, // There are two.
		{"/cache/fuzz/example.com/other/FuzzRoot", "", unnamed},
		{"/home/header/crashes", "", unnamed},
		{"/fuzz-root/crashes", "", unnamed},
	} {
		got, o := byName(targets, &batch{place: place{path: filepath.FromSlash(c.dir), fullName: c.dir}, cached: strings.HasPrefix(c.dir, "/cache")})
		if got.String() != c.want || o != c.origin {
			t.Errorf("%s: got %q of origin %d, want %q of origin %d", c.dir, got.Key, o, c.want, c.origin)
		}
	}
}
