package fuzz

import (
	"fmt"
	"iter"
	"net/url"
	"path"
	"reflect"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
)

// event is a message, with the stack that says whose it is. Frames are looked
// up only for the few events that are reported.
type event struct {
	text     string
	stack    []uintptr
	panicked reflect.Type // the type of the panic's value, if it was one
	final    bool         // a failure that is reported at once, without shrinking
	verbatim bool         // text is already free of secrets

	// An extension may say what tells its failure from others at the same line.
	cause  string
	origin line
}

// maxFrames reaches the user's code from within any assertion library.
const maxFrames = 64

func newEvent(text string) *event {
	var pcs [maxFrames]uintptr
	return &event{text: text, stack: slices.Clone(pcs[:runtime.Callers(2, pcs[:])])}
}

// panicEvent must be called by a deferred function, while the panic's frames are still there.
func (t *T) panicEvent(value any) *event {
	e := newEvent("")
	e.text, e.panicked, e.verbatim = "panic: "+t.secrets.hide(fmt.Sprint(value))+"\n", reflect.TypeOf(value), true
	if t.letPanic {
		e.text += "\n" + string(debug.Stack()) // the gnaw command expects what the runtime would have printed
		return e
	}
	for frame := range e.frames() {
		if !inLibrary(frame) && !strings.HasPrefix(frame.Function, "runtime.") {
			e.text += fmt.Sprintf("%s\n\t%s:%d\n", frame.Function, frame.File, frame.Line)
		}
	}
	return e
}

// frames yields the stack from the innermost call down to the property or, outside one, the test.
// What lies below differs between a case's first run and its runs in the shrinker.
func (e *event) frames() iter.Seq[runtime.Frame] {
	return func(yield func(runtime.Frame) bool) {
		frames := runtime.CallersFrames(e.stack)
		for more := len(e.stack) > 0; more; {
			var frame runtime.Frame
			frame, more = frames.Next()
			bottom := strings.HasPrefix(frame.Function, "testing.") || inLibrary(frame) && strings.HasSuffix(frame.Function, ".guard")
			if bottom || !yield(frame) {
				return
			}
		}
	}
}

// Frames are told apart by file, since an inlined closure takes the name of its caller.
var (
	libraryDir = path.Dir(frameOf(reflect.ValueOf(newEvent).Pointer()).File) + "/"
	stdDir     = strings.TrimSuffix(frameOf(reflect.ValueOf(url.Parse).Pointer()).File, "net/url/url.go")
)

func frameOf(pc uintptr) runtime.Frame {
	frame, _ := runtime.CallersFrames([]uintptr{pc + 1}).Next()
	return frame
}

// inLibrary reports whether a frame is in this package or one below it.
func inLibrary(frame runtime.Frame) bool {
	return strings.HasPrefix(frame.File, libraryDir) && !strings.HasSuffix(frame.File, "_test.go")
}

// inStd reports whether a frame is in the standard library. Under -trimpath such a file's path
// is relative, and starts with no domain name.
func inStd(frame runtime.Frame) bool {
	if stdDir != "" {
		return strings.HasPrefix(frame.File, stdDir)
	}
	root, _, _ := strings.Cut(frame.File, "/")
	return slices.Contains([]string{"runtime", "reflect", "internal"}, root)
}

// isMisuse reports whether the event is the library's complaint about how it is used, which starts with the name of
// one of its packages.
func (e *event) isMisuse() bool {
	for frame := range e.frames() {
		if frame.File != libraryDir+"t.go" {
			return inLibrary(frame) && (strings.HasPrefix(e.text, "fuzz: ") || strings.HasPrefix(e.text, "httpfuzz: "))
		}
	}
	return false
}

// line is a place in the source.
type line struct {
	file   string
	number int
}

// userLine is the innermost line of the event that is the user's and not a helper's.
func (t *T) userLine(e *event) line {
	helpers := map[string]bool{}
	if e.panicked == nil {
		t.mu.Lock()
		for pc := range t.helpers {
			helpers[frameOf(pc-1).Function] = true
		}
		t.mu.Unlock()
	}
	found := t.site
	for frame := range e.frames() {
		if inLibrary(frame) || inStd(frame) {
			continue
		}
		if found = (line{frame.File, frame.Line}); !helpers[frame.Function] {
			break
		}
	}
	return found
}

// identity tells one failure from another, whatever values their messages hold.
type identity struct {
	user     line
	origin   line // the assertion within a helper or an oracle, or the panic within a library
	panicked reflect.Type
	cause    string
}

// identity returns that of the case's failure, or the zero value if it did not fail.
func (t *T) identity() identity {
	if t.failure == nil {
		return identity{}
	}
	id := identity{user: t.userLine(t.failure), origin: t.failure.origin, panicked: t.failure.panicked, cause: t.failure.cause}
	if id.cause != "" {
		return id
	}
	for frame := range t.failure.frames() {
		if frame.File != libraryDir+"t.go" && frame.File != libraryDir+"event.go" && !strings.HasPrefix(frame.Function, "runtime.") {
			id.origin = line{frame.File, frame.Line}
			break
		}
	}
	return id
}

// testPackage returns the import path of the package whose test function is running.
func (e *event) testPackage() string {
	var function string
	for frame := range e.frames() {
		if !inStd(frame) {
			function = frame.Function
		}
	}
	return packageOf(function)
}

// packageOf returns the import path in a function's full name.
func packageOf(function string) string {
	dir, name := path.Split(function)
	name, _, _ = strings.Cut(name, ".")
	return dir + strings.ReplaceAll(name, "%2e", ".") // the linker's escape, as in yaml%2ev3
}
