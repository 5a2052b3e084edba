package escape

import (
	"bytes"
	"compress/gzip"
	"io"

	"github.com/gnaw-fuzz/gnaw/internal/target/archives"
)

// archiveLike returns what makes an archive of the same format as data, with one file of a given name. It returns nil
// if data is none. Changing a name in place would break a length or a checksum.
func archiveLike(data []byte) func(name string) []byte {
	const tarMark = 257
	switch {
	case bytes.HasPrefix(data, []byte("PK\x03\x04")):
		return archives.Zip
	case len(data) > tarMark && bytes.HasPrefix(data[tarMark:], []byte("ustar")):
		return archives.Tar
	}
	r, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil
	}
	inner, _ := io.ReadAll(io.LimitReader(r, 2*tarMark)) // Its start will do.
	pack := archiveLike(inner)
	if pack == nil {
		return nil
	}
	return func(name string) []byte { return archives.Gzip(pack(name)) }
}
