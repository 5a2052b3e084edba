package proc

import (
	"syscall"
	"testing"
	"time"
)

func TestTimerStandsStillWithItsProcess(t *testing.T) {
	p, err := Start(t.Context(), Spec{Path: "sleep", Args: []string{"1000"}})
	if err != nil {
		t.Fatal(err)
	}
	defer p.Kill()
	signal := func(s syscall.Signal) {
		if err := p.cmd.Process.Signal(s); err != nil {
			t.Fatal(err)
		}
	}
	for signal(syscall.SIGSTOP); !isStopped(p.cmd.Process); {
		time.Sleep(time.Millisecond)
	}
	timer := p.NewTimer(time.Millisecond)
	defer timer.Stop()
	select {
	case <-timer.C:
		t.Fatal("it expired while the process was stopped")
	case <-time.After(50 * time.Millisecond):
	}
	signal(syscall.SIGCONT)
	<-timer.C
}
