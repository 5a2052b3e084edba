package meter

import (
	"errors"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"sync"

	"github.com/gnaw-fuzz/gnaw/internal/worker/sink"
	"github.com/gnaw-fuzz/gnaw/internal/worker/wire"
)

// maxCalls keeps the calls within the output that gnaw keeps of a process.
const maxCalls = 64

// A Call is one that a sink saw.
type Call struct {
	Op    string
	Text  []byte
	Stack string
}

var errStopped = errors.New("gnaw stopped this call")

// watchSinks prints each call of a run at once, since what follows may end the process.
func watchSinks(run func() bool, order Order) (passed bool) {
	var mu sync.Mutex
	printed := map[string]bool{}
	*sink.Hook = func(op, text string) error {
		mu.Lock()
		defer mu.Unlock()
		key, _, _ := strings.Cut(text, "\x00")
		if op != sink.Wrap {
			key = op + text
		}
		if (op == sink.Wrap) == (order.Sign == wire.Overflow) && !printed[key] && (len(printed) < maxCalls || strings.Contains(text, sink.Marker)) {
			printed[key] = true
			printMarked(CallMark, Call{op, []byte(text), string(debug.Stack())})
		}
		if order.Steered && isStopped(op, text) {
			return errStopped
		}
		return nil
	}
	return run()
}

// isStopped says what a steered input must not do. The code may take its marker off, as in removing a file's directory,
// so it starts no process at all, and changes no file outside the temporary directory that gnaw has made for it.
func isStopped(op, text string) bool {
	switch {
	case strings.Contains(text, sink.Marker) || op == sink.Exec:
		return true
	case op == sink.SQL || op == sink.Open || op == sink.Wrap:
		return false
	}
	path, err := filepath.Abs(text)
	return err != nil || !strings.HasPrefix(path, os.TempDir()+string(filepath.Separator)) && !strings.HasPrefix(path, sink.Nowhere)
}
