//go:build unix

package treecopy

import "golang.org/x/sys/unix"

// A stamp differs once a file has been changed or replaced. That of a missing file is zero.
type stamp struct {
	mode              uint32
	size              int64
	inode             uint64
	modified, changed unix.Timespec // no program can set the second back
}

func stampOf(path string) stamp {
	var s unix.Stat_t
	if unix.Lstat(path, &s) != nil {
		return stamp{}
	}
	return stamp{uint32(s.Mode), s.Size, s.Ino, s.Mtim, s.Ctim} //nolint:unconvert // The mode is narrower on macOS.
}
