//go:build unix

package wire

import (
	"os"
	"syscall"
)

// CanShare reports whether [Map] works on this system.
const CanShare = true

// Map maps the whole of a file into memory that other processes share.
func Map(f *os.File) (mem []byte, unmap func() error, err error) {
	info, err := f.Stat()
	if err != nil {
		return nil, nil, err
	}
	mem, err = syscall.Mmap(int(f.Fd()), 0, int(info.Size()), syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_SHARED)
	return mem, func() error { return syscall.Munmap(mem) }, os.NewSyscallError("mmap", err)
}
