// Package proc runs child processes that are bounded in output, time and memory, and that never outlive gnaw.
package proc

import (
	"context"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// grace is how long a process gets to print its stacks or save its work before it is killed.
const grace = 3 * time.Second

// A Spec describes a process to start.
type Spec struct {
	Path   string
	Args   []string
	Dir    string
	Env    []string   // added to this process's environment
	Files  []*os.File // inherited as descriptors 3 and up
	Memory int64      // the most bytes it may take from the system; 0 means no limit; see [LimitsMemory]

	StderrOnly bool      // discard standard output
	Tee        io.Writer // if not nil, sees all captured output as it comes

	// Prepare, if not nil, is called just before each start, and may change the rest.
	Prepare func(*Spec) error
}

// A Result is how a process ended.
type Result struct {
	Output   string // the last [MaxOutput] bytes
	Code     int    // -1 when a signal ended it
	Signal   string // that signal's name, such as "killed"
	TimedOut bool   // it was ended by [Process.Quit]
}

// FromOutside reports whether a signal that no bug raises ended the process.
func (r Result) FromOutside() bool {
	quit := r.Code == 2 && strings.Contains(r.Output, "SIGQUIT: quit\nPC=")
	return !r.TimedOut && (quit || slices.Contains([]string{"killed", "terminated", "interrupt", "hangup"}, r.Signal))
}

// A Process is a started child, in a process group of its own so that Ctrl-C reaches gnaw alone.
type Process struct {
	cmd    *exec.Cmd
	output tail
	done   chan struct{}
}

// Command is [exec.CommandContext] for a child whose own children end with it.
func Command(ctx context.Context, path string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, path, args...)
	cmd.SysProcAttr = attributes()
	cmd.Cancel = func() error { return killGroup(cmd.Process) }
	// A grandchild may hold the output pipe open long after the child has gone.
	cmd.WaitDelay = 200 * time.Millisecond
	return cmd
}

// Start starts a process. Cancelling ctx kills it.
func Start(ctx context.Context, s Spec) (*Process, error) {
	if s.Prepare != nil {
		if err := s.Prepare(&s); err != nil {
			return nil, err
		}
	}
	p := &Process{cmd: Command(ctx, s.Path, s.Args...), done: make(chan struct{})}
	p.cmd.Dir = s.Dir
	p.cmd.Env = append(p.cmd.Environ(), s.Env...)
	p.cmd.ExtraFiles = s.Files
	p.cmd.Stderr = &p.output
	if s.Tee != nil {
		p.cmd.Stderr = io.MultiWriter(&p.output, s.Tee)
	}
	if !s.StderrOnly {
		p.cmd.Stdout = p.cmd.Stderr
	}
	if err := p.cmd.Start(); err != nil {
		return nil, err
	}
	if s.Memory > 0 {
		limitMemory(p.cmd.Process, s.Memory)
	}
	go func() {
		_ = p.cmd.Wait() // ProcessState says the same.
		_ = killGroup(p.cmd.Process)
		close(p.done)
	}()
	return p, nil
}

// Done is closed once the process has ended.
func (p *Process) Done() <-chan struct{} { return p.done }

// Wait waits for the process to end.
func (p *Process) Wait() Result {
	<-p.done
	state := p.cmd.ProcessState
	return Result{Output: p.output.String(), Code: state.ExitCode(), Signal: signalName(state)}
}

// WaitFor waits for the process to end, and quits it after timeout.
func (p *Process) WaitFor(timeout time.Duration) Result {
	timer := p.NewTimer(timeout)
	defer timer.Stop()
	select {
	case <-p.done:
		return p.Wait()
	case <-timer.C:
		return p.Quit()
	}
}

// Quit ends a Go program so that it prints its goroutines' stacks.
func (p *Process) Quit() Result {
	r := p.end(quitSignal)
	r.TimedOut = true
	return r
}

// Interrupt asks the process to stop, as Ctrl-C would.
func (p *Process) Interrupt() Result { return p.end(os.Interrupt) }

// Kill ends the process at once.
func (p *Process) Kill() Result { return p.end(os.Kill) }

func (p *Process) end(sig os.Signal) Result {
	if p.cmd.Process.Signal(sig) == nil {
		select {
		case <-p.done:
			return p.Wait()
		case <-time.After(grace):
		}
	}
	_ = p.cmd.Process.Kill() // It may have ended by itself.
	return p.Wait()
}
