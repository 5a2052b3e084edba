package httpfuzz

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"reflect"
	"runtime"
	"strings"
	"time"
)

// maxReplyLen stops a handler that writes without end before it fills the memory.
const maxReplyLen = 64 << 20

var errTooLong = fmt.Errorf("the handler wrote more than %d MiB", maxReplyLen>>20)

// serve calls the handler on a goroutine of its own, which is left behind if it hangs.
func serve(handler http.Handler, request *http.Request, timeout time.Duration) (Reply, error) {
	w, head := &recorder{recorded: httptest.NewRecorder()}, request.Method == http.MethodHead
	done := make(chan error, 1)
	go call(handler, w, request, done)
	timer := time.NewTimer(timeout)
	defer timer.Stop()
	select {
	case <-timer.C:
		return Reply{}, fmt.Errorf("the handler hung: it did not return within %v", timeout)
	case err := <-done:
		if err != nil {
			return Reply{}, err
		}
	}
	if w.overflowed {
		return Reply{}, errTooLong
	}
	result := w.recorded.Result()
	defer result.Body.Close()
	reply := Reply{Status: result.StatusCode, Header: result.Header}
	if !head {
		reply.Body = w.recorded.Body.Bytes()
	}
	return reply, nil
}

func call(handler http.Handler, w http.ResponseWriter, request *http.Request, done chan<- error) {
	err := errors.New("the handler ended its goroutine")
	defer func() {
		if value := recover(); value != nil {
			err = newPanicError(value)
		}
		done <- err
	}()
	handler.ServeHTTP(w, request)
	err = nil
}

// recorder differs from httptest's in that it has a limit, and passes over interim replies as a client does.
type recorder struct {
	recorded   *httptest.ResponseRecorder
	overflowed bool
}

func (w *recorder) Header() http.Header { return w.recorded.Header() }

func (w *recorder) Flush() { w.recorded.Flush() }

func (w *recorder) WriteHeader(status int) {
	if status/100 != 1 || status == http.StatusSwitchingProtocols {
		w.recorded.WriteHeader(status)
	}
}

func (w *recorder) Write(p []byte) (int, error) {
	if w.recorded.Body.Len()+len(p) > maxReplyLen {
		w.overflowed = true
		return 0, io.ErrShortWrite
	}
	return w.recorded.Write(p)
}

type panicError struct {
	value any
	stack []uintptr
}

// newPanicError must be called by a deferred function, while the panic's frames are still there.
func newPanicError(value any) *panicError {
	const skip, depth = 3, 64 // Callers, this function and the deferred one
	stack := make([]uintptr, depth)
	return &panicError{value, stack[:runtime.Callers(skip, stack)]}
}

func (e *panicError) Error() string {
	var text strings.Builder
	text.WriteString("the handler panicked: " + printable(fmt.Sprint(e.value)))
	bottom := runtime.FuncForPC(reflect.ValueOf(call).Pointer()).Name()
	frames := runtime.CallersFrames(e.stack)
	for frame, more := frames.Next(); more && frame.Function != bottom; frame, more = frames.Next() {
		if !strings.HasPrefix(frame.Function, "runtime.") {
			fmt.Fprintf(&text, "\n    %s\n        %s:%d", frame.Function, frame.File, frame.Line)
		}
	}
	return text.String()
}
