package replay

import "bytes"

// A watch is a writer that notices when a text has been written to it.
type watch struct {
	text  string
	seen  chan struct{} // closed then
	found bool          // for reading once the writing has ended
	end   []byte        // of what has been written
}

func newWatch(text string) *watch { return &watch{text: text, seen: make(chan struct{})} }

func (w *watch) Write(p []byte) (int, error) {
	if !w.found {
		w.end = append(w.end[max(0, len(w.end)-len(w.text)):], p...)
		if w.found = bytes.Contains(w.end, []byte(w.text)); w.found {
			close(w.seen)
		}
	}
	return len(p), nil
}
