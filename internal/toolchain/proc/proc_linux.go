package proc

import (
	"bytes"
	"fmt"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// LimitsMemory reports whether [Spec.Memory] is enforced on this system.
const LimitsMemory = true

func attributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}

// limitMemory caps the process's writable private mappings. Unlike watching its resident size, this stops the
// very allocation that goes too far, touched or not, and Go's runtime then prints the stack that asked for it.
func limitMemory(p *os.Process, bytes int64) {
	// The runtime maps this much for its own tables before the program allocates anything.
	const runtimeTables = 64 << 20
	limit := uint64(bytes + runtimeTables)
	// It fails only when the process has gone, or when a lower limit already holds.
	_ = unix.Prlimit(p.Pid, unix.RLIMIT_DATA, &unix.Rlimit{Cur: limit, Max: limit}, nil)
}

// isStopped reports whether a signal or a debugger holds the process.
func isStopped(p *os.Process) bool {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", p.Pid)) // One that has gone is not stopped.
	// The state follows the command's name, which is in parentheses.
	state := stat[bytes.LastIndexByte(stat, ')')+1:]
	return bytes.HasPrefix(bytes.ToUpper(state), []byte(" T"))
}
