// Package archives makes the smallest archives that an unpacker accepts. Each holds one short file.
//
// They are written to memory, which does not fail.
package archives

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
)

const content = "a"

// Zip returns a zip archive.
func Zip(name string) []byte {
	var b bytes.Buffer
	w := zip.NewWriter(&b)
	header := &zip.FileHeader{Name: name}
	header.SetMode(0o644)
	file, _ := w.CreateHeader(header)
	_, _ = file.Write([]byte(content))
	_ = w.Close()
	return b.Bytes()
}

// Tar returns a tar archive.
func Tar(name string) []byte {
	var b bytes.Buffer
	w := tar.NewWriter(&b)
	_ = w.WriteHeader(&tar.Header{Typeflag: tar.TypeReg, Name: name, Mode: 0o644, Size: int64(len(content))})
	_, _ = w.Write([]byte(content))
	_ = w.Close()
	return b.Bytes()
}

// Gzip returns data compressed.
func Gzip(data []byte) []byte {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	_, _ = w.Write(data)
	_ = w.Close()
	return b.Bytes()
}
