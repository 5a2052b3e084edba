//go:build !unix

package wire

import (
	"errors"
	"os"
)

// CanShare reports whether [Map] works on this system.
const CanShare = false

// Map maps the whole of a file into memory that other processes share.
func Map(*os.File) (mem []byte, unmap func() error, err error) {
	return nil, nil, errors.ErrUnsupported
}
