package layer

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"encoding/base64"
	"io"
	"maps"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/gnaw-fuzz/gnaw/internal/worker/trace"
)

func call(f trace.Format, source, alphabet string, padded bool) *trace.Unwrapping {
	trace.Start()
	trace.Unwrap(f, []byte(source), []byte(alphabet), padded)
	return &trace.Stop().Unwrappings[0]
}

func TestEncodings(t *testing.T) {
	const letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"
	long := base64.StdEncoding.EncodeToString(bytes.Repeat([]byte("abc"), 30))
	for _, tt := range []struct {
		format                 trace.Format
		source, alphabet       string
		padded                 bool
		content, withTwoOthers string
	}{
		{trace.Base64, "Zm9v", letters + "+/", true, "foo", "//8="},
		{trace.Base64, "Zm9v", letters + "-_", false, "foo", "__8"},
		{trace.Base64, long, letters + "+/", true, strings.Repeat("abc", 30), "//8="},
		{trace.Base32, "MZXW6===", letters[:26] + "234567", true, "foo", "777Q===="},
		{trace.Hex, "6869zz", "", false, "hi", "ffff"},
	} {
		l := Find([]byte("key "+tt.source+"."), call(tt.format, tt.source, tt.alphabet, tt.padded), nil)
		if got, want := string(l.Wrap([]byte(">"), []byte{255, 255})), ">key "+tt.withTwoOthers+"."; string(l.Content) != tt.content || got != want {
			t.Errorf("%s holds %q and becomes %q, want %q and %q", tt.source, l.Content, got, tt.content, want)
		}
	}
	if l := Find([]byte("Zm9v"), call(trace.Base64, "Zm9v", letters+"=.", true), nil); l != nil {
		t.Errorf("an encoding with its own padding holds %q", l.Content)
	}
	if l := Find([]byte("6"), call(trace.Hex, "6869", "", false), nil); l != nil {
		t.Errorf("a text without the source holds %q", l.Content)
	}
}

func TestStreams(t *testing.T) {
	for format, open := range map[trace.Format]func(io.Reader) (io.Reader, error){
		trace.Gzip: func(r io.Reader) (io.Reader, error) { return gzip.NewReader(r) },
		trace.Zlib: func(r io.Reader) (io.Reader, error) { return zlib.NewReader(r) },
	} {
		text := append(Around(nil, format).Wrap([]byte("xx"), []byte("old")), "yy"...)
		l := Find(text, call(format, "", "", false), nil)
		stream, before := bytes.CutPrefix(l.Wrap(nil, []byte("newer")), []byte("xx"))
		stream, after := bytes.CutSuffix(stream, []byte("yy"))
		r, err := open(bytes.NewReader(stream))
		if err != nil {
			t.Fatal(err)
		}
		if got, err := io.ReadAll(r); string(l.Content) != "old" || string(got) != "newer" || err != nil || !before || !after {
			t.Errorf("format %d held %q, and then %q with the error %v", format, l.Content, got, err)
		}
	}
}

// files reads an archive as the standard library does.
func files(t *testing.T, format trace.Format, archive []byte) map[string]string {
	t.Helper()
	all := map[string]string{}
	add := func(name string, r io.Reader, err error) {
		var content []byte
		if err == nil {
			content, err = io.ReadAll(r)
		}
		if all[name] = string(content); err != nil {
			t.Fatal(err)
		}
	}
	if format == trace.Tar {
		for r := tar.NewReader(bytes.NewReader(archive)); ; {
			h, err := r.Next()
			if err != nil {
				return all
			}
			add(h.Name, r, nil)
		}
	}
	r, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range r.File {
		opened, err := f.Open()
		add(f.Name, opened, err)
	}
	return all
}

func TestArchives(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for _, format := range []trace.Format{trace.Zip, trace.Tar} {
		archive := Around(nil, format).Wrap(nil, []byte("old"))
		if got := files(t, format, archive); !maps.Equal(got, map[string]string{"a": "old"}) {
			t.Fatalf("format %d starts as %q", format, got)
		}
		seen := map[string]bool{}
		for range 100 {
			l := Find(archive, call(format, "", "", false), r)
			for _, other := range []string{"newer", "../out", "/out"} {
				for name, content := range files(t, format, l.Wrap(nil, []byte(other))) {
					seen[name+"="+content] = true
				}
			}
		}
		want := map[string]bool{"a=old": true, "a=newer": true, "a=../out": true, "a=/out": true, "newer=old": true}
		if !maps.Equal(seen, want) {
			t.Errorf("format %d became %v, want %v", format, seen, want)
		}
	}
}
