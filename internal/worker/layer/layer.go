// Package layer finds what a target unwraps in its input, so that it can be changed and wrapped again.
package layer

import (
	"bytes"
	"encoding/base32"
	"encoding/base64"
	"encoding/hex"
	"math/rand/v2"

	"github.com/gnaw-fuzz/gnaw/internal/worker/trace"
)

// maxContent bounds what is unpacked.
const maxContent = 64 << 10

// A Layer is content that a text holds in wrapped form.
type Layer struct {
	Content []byte
	// Wrap appends the whole text to dst, with other content.
	Wrap func(dst, content []byte) []byte
}

// Find returns a layer of a text that the call of a decoder may have unwrapped, or nil. It keeps the text.
func Find(text []byte, call *trace.Unwrapping, r *rand.Rand) *Layer {
	// Goroutines that race may have torn the record, and an alphabet may hold the usual padding. Neither is the target's fault.
	defer func() { _ = recover() }()
	start, alphabet := call.Source()
	padding := base64.NoPadding
	if call.Padded {
		padding = base64.StdPadding
	}
	switch call.Format {
	case trace.Base64:
		e := base64.NewEncoding(string(alphabet)).WithPadding(padding)
		return encoded(text, start, call.Size, e.AppendDecode, e.AppendEncode)
	case trace.Base32:
		e := base32.NewEncoding(string(alphabet)).WithPadding(padding)
		return encoded(text, start, call.Size, e.AppendDecode, e.AppendEncode)
	case trace.Hex:
		return encoded(text, start, call.Size, hex.AppendDecode, hex.AppendEncode)
	case trace.Gzip:
		return gzipped.find(text)
	case trace.Zlib:
		return zlibbed.find(text)
	case trace.Zip:
		return findInZip(text, r)
	}
	return findInTar(text, r)
}

// Around returns a layer of a format that has all of a text as its content, or nil for a format of text. It is for a
// target that has not yet been given the format that it wants.
func Around(text []byte, f trace.Format) *Layer {
	switch f {
	case trace.Gzip:
		return &Layer{text, gzipped.wrap}
	case trace.Zlib:
		return &Layer{text, zlibbed.wrap}
	case trace.Zip:
		return &Layer{text, func(dst, content []byte) []byte { return appendZip(dst, nil, 0, anyName, content) }}
	case trace.Tar:
		return &Layer{text, func(dst, content []byte) []byte { return appendMember(dst, newTarHeader(), anyName, content) }}
	}
	return nil
}

func encoded(text, start []byte, size int, decode func(dst, src []byte) ([]byte, error), encode func(dst, src []byte) []byte) *Layer {
	from := bytes.LastIndex(text[:max(0, len(text)-size+len(start))], start)
	if from < 0 {
		return nil
	}
	content, _ := decode(nil, text[from:from+size]) // What comes before an error will do.
	return between(text[:from], content, text[from+size:], encode)
}

func between(before, content, after []byte, wrap func(dst, content []byte) []byte) *Layer {
	return &Layer{content, func(dst, content []byte) []byte { return append(wrap(append(dst, before...), content), after...) }}
}
