package proc

// MaxOutput is how much of a process's output is kept. It holds the stacks of about a thousand goroutines.
const MaxOutput = 1 << 20

// A tail keeps the last MaxOutput bytes written to it.
type tail struct{ buf []byte }

func (t *tail) Write(p []byte) (int, error) {
	// Sliding only at twice the size moves each byte at most once.
	if len(t.buf) > 2*MaxOutput {
		t.buf = t.buf[:copy(t.buf, t.buf[len(t.buf)-MaxOutput:])]
	}
	t.buf = append(t.buf, p...)
	return len(p), nil
}

func (t *tail) String() string {
	return string(t.buf[max(0, len(t.buf)-MaxOutput):])
}
