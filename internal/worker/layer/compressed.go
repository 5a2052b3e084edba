package layer

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"io"
	"sync"
)

// A compression is a format that holds one stream.
type compression struct {
	magic string
	read  func(io.Reader) (io.Reader, error)
	// The writer only stores, which is many times faster. There is one, since it takes a megabyte.
	writer func() resettable
}

type resettable interface {
	io.WriteCloser
	Reset(io.Writer)
}

var gzipped = compression{
	magic: "\x1f\x8b\x08",
	read: func(r io.Reader) (io.Reader, error) {
		z, err := gzip.NewReader(r)
		if err == nil {
			z.Multistream(false)
		}
		return z, err
	},
	writer: sync.OnceValue(func() resettable { w, _ := gzip.NewWriterLevel(nil, gzip.NoCompression); return w }),
}

var zlibbed = compression{
	magic:  "\x78",
	read:   func(r io.Reader) (io.Reader, error) { return zlib.NewReader(r) },
	writer: sync.OnceValue(func() resettable { w, _ := zlib.NewWriterLevel(nil, zlib.NoCompression); return w }),
}

// find returns the first stream in a text, as far as it can be read.
func (c compression) find(text []byte) *Layer {
	for from := range text {
		if !bytes.HasPrefix(text[from:], []byte(c.magic)) {
			continue
		}
		rest := bytes.NewBuffer(text[from:])
		r, err := c.read(rest)
		if err != nil {
			continue
		}
		content, err := io.ReadAll(io.LimitReader(r, maxContent))
		if err != nil || len(content) == maxContent {
			rest.Reset() // Where it ends is not known.
		}
		return between(text[:from], content, rest.Bytes(), c.wrap)
	}
	return nil
}

func (c compression) wrap(dst, content []byte) []byte {
	w, out := c.writer(), bytes.NewBuffer(dst)
	w.Reset(out)
	_, _ = w.Write(content) // A buffer takes all.
	_ = w.Close()
	return out.Bytes()
}
