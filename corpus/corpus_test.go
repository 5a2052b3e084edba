package corpus_test

import (
	"encoding/json"
	"errors"
	"io/fs"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gnaw-fuzz/gnaw/corpus"
)

var allTypes = strings.Fields("[]byte string bool float32 float64 int int8 int16 int32 int64 uint uint8 uint16 uint32 uint64")

// randomEntry favours the bytes that make NaNs, extremes and invalid text.
func randomEntry(t *testing.T, r *rand.Rand) corpus.Entry {
	types := make([]string, 1+r.IntN(8))
	for i := range types {
		types[i] = allTypes[r.IntN(len(allTypes))]
	}
	raw := make([]byte, r.IntN(80))
	for i := range raw {
		raw[i] = []byte{0, 0x7f, 0x80, 0xff, byte(r.Uint32())}[r.IntN(5)]
	}
	e, err := corpus.FromRaw(raw, types...)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func checkEncodings(t *testing.T, e corpus.Entry) {
	t.Helper()
	if got, err := corpus.FromRaw(e.Raw(), e.Types()...); err != nil || !slices.Equal(got, e) {
		t.Errorf("%v comes back from its raw encoding as %v, %v", e, got, err)
	}
	if got, err := corpus.Parse(e.Marshal()); err != nil || !slices.Equal(got, e) {
		t.Errorf("%v comes back from its file as %v, %v", e, got, err)
	}
	var got corpus.Entry
	if data, err := json.Marshal(e); err != nil || json.Unmarshal(data, &got) != nil || !slices.Equal(got, e) {
		t.Errorf("%v comes back from JSON as %v, %v", e, got, err)
	}
}

func TestEncodingsRoundTrip(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 2000 {
		checkEncodings(t, randomEntry(t, r))
	}
}

// Each byte of kinds picks a type.
func FuzzFromRaw(f *testing.F) {
	f.Fuzz(func(t *testing.T, kinds, raw []byte) {
		types := []string{"[]byte"}
		for _, k := range kinds[:min(len(kinds), 16)] {
			types = append(types, allTypes[int(k)%len(allTypes)])
		}
		e, err := corpus.FromRaw(raw, types...)
		if err != nil || !slices.Equal(e.Types(), types) {
			t.Fatalf("FromRaw(%q, %q) = %v, %v", raw, types, e, err)
		}
		checkEncodings(t, e)
	})
}

// The raw encoding is stored data: other tools' corpora and crashers are read by it.
func TestRaw(t *testing.T) {
	for want, e := range map[string]corpus.Entry{
		"lone":                             {corpus.ValueOf("lone")},
		"\xfe\xff\xff\xff\xff\xff\xff\xff": {corpus.ValueOf(-2)},
		"\x01\x02\x01text":                 {corpus.ValueOf("text"), corpus.ValueOf(true), corpus.ValueOf[uint16](0x0102)},
		"\x02\x00\x00\x00\x07abcde":        {corpus.ValueOf([]byte("ab")), corpus.ValueOf[int8](7), corpus.ValueOf("cde")},
		"\x00\x00\x80\x3f":                 {corpus.ValueOf[float32](1)},
	} {
		if got := string(e.Raw()); got != want {
			t.Errorf("%v is %q, want %q", e, got, want)
		}
	}
}

func TestFromRawTakesAnyBytes(t *testing.T) {
	for raw, want := range map[string]corpus.Entry{
		"":                    {corpus.ValueOf(""), corpus.ValueOf[int16](0), corpus.ValueOf([]byte{})},
		"\x05":                {corpus.ValueOf[uint32](5)},
		"\x02\x03":            {corpus.ValueOf(false), corpus.ValueOf(true)},
		"\x01too long":        {corpus.ValueOf[uint8](1)},
		"\x05\x00\x00\x00abc": {corpus.ValueOf("a"), corpus.ValueOf("bc")}, // 5 modulo 4
	} {
		if got, err := corpus.FromRaw([]byte(raw), want.Types()...); err != nil || !slices.Equal(got, want) {
			t.Errorf("FromRaw(%q) = %v, %v; want %v", raw, got, err, want)
		}
	}
	if _, err := corpus.FromRaw(nil, "complex128"); err == nil || !strings.Contains(err.Error(), `cannot take type "complex128"`) {
		t.Errorf("got %v, want an error that names the type", err)
	}
}

func TestAs(t *testing.T) {
	const signalling = 0x7f800001
	v := corpus.ValueOf(math.Float32frombits(signalling))
	if x, ok := corpus.As[float32](v); !ok || math.Float32bits(x) != signalling {
		t.Errorf("got the bits %#x, %t", math.Float32bits(x), ok)
	}
	if _, ok := corpus.As[uint32](v); ok || v.Type() != "float32" {
		t.Errorf("a float32 has the type %s, and is a uint32: %t", v.Type(), ok)
	}

	b := []byte("abc")
	v = corpus.ValueOf(b)
	out, _ := corpus.As[[]byte](v)
	b[0], out[1] = 'x', 'y'
	if v != corpus.ValueOf([]byte("abc")) {
		t.Errorf("writing to a slice changed the value to %v", v)
	}
}

func writeFile(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

func TestReadDir(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "FuzzX")
	if files, err := corpus.ReadDir(dir); err != nil || len(files) > 0 {
		t.Fatalf("a directory that is not there holds %v, %v", files, err)
	}
	e := corpus.Entry{corpus.ValueOf("a")}
	good, err := corpus.Write(dir, e)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := corpus.Write(filepath.Join(dir, "subdirectory"), e); err != nil {
		t.Fatal(err)
	}
	writeFile(t, filepath.Join(dir, ".DS_Store"), "\x00\x00\x00\x01Bud1")
	writeFile(t, filepath.Join(dir, "huge"), header)
	if err := os.Truncate(filepath.Join(dir, "huge"), corpus.MaxFileSize+1); err != nil {
		t.Fatal(err)
	}

	files, err := corpus.ReadDir(dir)
	if err != nil || len(files) != 3 {
		t.Fatalf("got %v, %v; want three files", files, err)
	}
	if f := files[1]; f.Path != good || f.Err != nil || !slices.Equal(f.Entry, e) {
		t.Errorf("got %+v, want the entry", f)
	}
	for i, cause := range map[int]string{0: "the first line", 2: "larger than the limit of 257 MiB"} {
		if f := files[i]; f.Err == nil || !strings.HasPrefix(f.Err.Error(), f.Path+": "+cause) {
			t.Errorf("got %+v, want an error that names the file and says %q", f, cause)
		}
	}
}

func TestPathsOfTheWrongSort(t *testing.T) {
	dir := t.TempDir()
	file := filepath.Join(dir, "file")
	if _, err := corpus.ReadFile(file); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("reading a file that is not there: %v", err)
	}
	if _, err := corpus.ReadFile(dir); err == nil || err.Error() != dir+": not a regular file" {
		t.Errorf("reading a directory as a file: %v", err)
	}
	writeFile(t, file, header)
	if files, err := corpus.ReadDir(file); err == nil {
		t.Errorf("a file is a directory that holds %v", files)
	}
	if path, err := corpus.Write(file, corpus.Entry{corpus.ValueOf(1)}); err == nil || path != "" {
		t.Errorf("writing into a file gives %q, %v", path, err)
	}
}

func TestUnmarshalTextRefuses(t *testing.T) {
	for line, want := range map[string]string{
		"7":       `want a type and one literal, such as string("a")`,
		"int(1":   `want a type and one literal, such as string("a")`,
		"int8(x)": `"x" is not a value of type "int8"`,
	} {
		if err := new(corpus.Value).UnmarshalText([]byte(line)); err == nil || err.Error() != want {
			t.Errorf("%s: got %v, want %s", line, err, want)
		}
	}
}
