package httpfuzz

import (
	"fmt"
	"net/http"
	"runtime/debug"
	"time"
)

// An outcome is how a handler dealt with a request. It has a reply, a problem or a panic.
type outcome struct {
	reply   Reply
	writer  []uintptr // the stack that wrote a 5xx status
	problem *problem
	panic   *handlerPanic
}

type handlerPanic struct {
	value, traceback string
	stack            []uintptr
}

// serve calls the handler on a goroutine of its own, which is left behind if it hangs.
func serve(handler http.Handler, request *http.Request, timeout time.Duration) outcome {
	started, done := make(chan string, 1), make(chan outcome, 1)
	go func() {
		started <- goroutineName()
		call(handler, request, done)
	}()
	timer := time.NewTimer(timeout)
	defer timer.Stop()
	select {
	case o := <-done:
		return o
	case <-timer.C:
		return outcome{problem: &problem{
			text:  fmt.Sprintf("the handler hung: it did not return within %v", timeout),
			cause: "hang" + describeStack(handlersOf(<-started), false),
		}}
	}
}

func call(handler http.Handler, request *http.Request, done chan<- outcome) {
	w, returned := newRecorder(request.Method), false
	defer func() {
		switch value := recover(); {
		case value != nil:
			done <- outcome{panic: &handlerPanic{fmt.Sprint(value), string(debug.Stack()), callers()}}
		case !returned:
			const text = "the handler ended its goroutine"
			done <- outcome{problem: &problem{text, text + describeStack(framesOf(callers()), true)}}
		default:
			reply, problem := w.finish()
			done <- outcome{reply: reply, writer: w.writer, problem: problem}
		}
	}()
	handler.ServeHTTP(w, request)
	returned = true
}

// patternOf returns the pattern by which a ServeMux has routed a request. A handler that hangs
// gives nothing to synchronize with, but the pattern was set before that handler began.
//
//go:norace
func patternOf(request *http.Request) string { return request.Pattern }
