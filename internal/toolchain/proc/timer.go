package proc

import (
	"sync"
	"time"
)

// A timer counts in steps of at most longestStep, and in at least minSteps of them.
const (
	longestStep = 250 * time.Millisecond
	minSteps    = 4
	// A step that ends later than this was held up by a pause, and not by a busy machine.
	shortestPause = 500 * time.Millisecond
)

// A Timer is a [time.Timer] that counts only the time in which a process could run. However long the machine or the
// process is paused, that costs one step, so a pause is never taken for a hang.
type Timer struct {
	C <-chan struct{}

	process *Process
	expired chan struct{}

	mu         sync.Mutex
	next       *time.Timer // nil when it is not counting
	left, step time.Duration
	due        time.Time // the end of this step
	paused     time.Duration
}

// NewTimer returns a timer that expires after d.
func (p *Process) NewTimer(d time.Duration) *Timer {
	t := &Timer{process: p, expired: make(chan struct{}, 1)}
	t.C = t.expired
	t.Reset(d)
	return t
}

// Reset starts the count again.
func (t *Timer) Reset(d time.Duration) {
	t.Stop()
	t.mu.Lock()
	defer t.mu.Unlock()
	t.left, t.step = d, min(longestStep, d/minSteps+1)
	t.wait()
}

// Stop ends the count, and takes back an expiry that has not been received.
func (t *Timer) Stop() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.next != nil {
		t.next.Stop()
		t.next = nil
	}
	select {
	case <-t.expired:
	default:
	}
}

// Paused returns for how long the timer has stood still, in all its counts.
func (t *Timer) Paused() time.Duration {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.next == nil {
		return t.paused
	}
	return t.paused + t.late() // The process may have ended just as the pause did.
}

func (t *Timer) late() time.Duration {
	if late := time.Since(t.due); late > shortestPause {
		return late
	}
	return 0
}

// wait counts one more step. The caller holds t.mu.
func (t *Timer) wait() {
	var this *time.Timer
	t.due = time.Now().Add(min(t.step, t.left))
	this = time.AfterFunc(min(t.step, t.left), func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		if t.next != this {
			return
		}
		if t.paused += t.late(); isStopped(t.process.cmd.Process) {
			t.paused += t.step
		} else {
			t.left -= t.step
		}
		if t.left > 0 {
			t.wait()
		} else {
			t.next = nil
			t.expired <- struct{}{}
		}
	})
	t.next = this
}
