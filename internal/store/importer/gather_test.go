package importer

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
)

func TestGather(t *testing.T) {
	tree := func(names ...string) fstest.MapFS {
		files := fstest.MapFS{}
		for _, name := range names {
			files[name] = &fstest.MapFile{Data: []byte(name)}
		}
		return files
	}
	// ClusterFuzzLite puts a corpus into a tar file, and GitHub puts that into a zip file.
	var inner, outer bytes.Buffer
	tw, zw := tar.NewWriter(&inner), zip.NewWriter(&outer)
	err := errors.Join(tw.AddFS(tree("one")), tw.Close())
	err = errors.Join(err, zw.AddFS(fstest.MapFS{"cifuzz-corpus-a.tar": {Data: inner.Bytes()}}), zw.Close())

	sum := strings.Repeat("0", 40)
	files := tree(
		"crashes-a/address/timeout-1", "crashes-a/address/timeout-1.summary", "crashes-a/address/tmp2", "crashes-a/address/tmp2.summary",
		"libfuzzer/slow-unit-3", "libfuzzer/input.zip", "libfuzzer/.DS_Store", "libfuzzer/fuzz-0.log",
		"work/corpus/4", "work/crashers/"+sum, "work/crashers/"+sum+".output", "work/suppressions/5", "work/p.go", "work/p-fuzz.zip",
	)
	files["cifuzz-corpus-a.zip"] = &fstest.MapFile{Data: outer.Bytes()}
	dir := t.TempDir()
	if err := errors.Join(err, os.CopyFS(dir, files)); err != nil {
		t.Fatal(err)
	}

	g, err := gather([]string{dir}, t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	got := map[string]string{}
	for _, b := range g.batches {
		for role, places := range map[string][]place{"crasher": b.crashers, "input": b.inputs} {
			if b.goFuzz {
				role = "go-fuzz " + role
			}
			for _, p := range places {
				got[strings.TrimPrefix(p.fullName, filepath.ToSlash(dir)+"/")] = role
			}
		}
	}
	want := map[string]string{
		"cifuzz-corpus-a/cifuzz-corpus-a/one": "input",
		"crashes-a/address/timeout-1":         "crasher",
		"crashes-a/address/tmp2":              "crasher",
		"libfuzzer/input.zip":                 "input",
		"libfuzzer/slow-unit-3":               "input",
		"work/corpus/4":                       "go-fuzz input",
		"work/crashers/" + sum:                "go-fuzz crasher",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}
