//go:build !unix

package treecopy

import (
	"io/fs"
	"os"
)

// A stamp differs once a file has been changed or replaced. That of a missing file is zero.
type stamp struct {
	mode           fs.FileMode
	size, modified int64
}

func stampOf(path string) stamp {
	info, err := os.Lstat(path)
	if err != nil {
		return stamp{}
	}
	return stamp{info.Mode(), info.Size(), info.ModTime().UnixNano()}
}
