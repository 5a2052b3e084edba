//go:build !unix

package proc

import (
	"os"
	"syscall"
)

var quitSignal = os.Kill

func attributes() *syscall.SysProcAttr { return nil }

func killGroup(p *os.Process) error { return p.Kill() }

func signalName(*os.ProcessState) string { return "" }
