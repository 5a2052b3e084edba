package httpfuzz_test

import (
	"net/http"
	"regexp"
	"strconv"
	"testing"
	"time"

	"github.com/gnaw-fuzz/gnaw/fuzz"
	"github.com/gnaw-fuzz/gnaw/fuzz/httpfuzz"
	"github.com/gnaw-fuzz/gnaw/internal/property/faketest"
)

var causeLine = regexp.MustCompile(`(?m)^ *gnaw cause: (.*)$`)

func causeOf(t *testing.T, run *faketest.Test) string {
	t.Helper()
	causes := causeLine.FindAllStringSubmatch(run.String(), -1)
	if len(causes) != 1 {
		t.Fatalf("want one cause:\n%s", run)
	}
	return causes[0][1]
}

// wantCauses requires one cause for the requests of each bug, and that no two bugs share one.
func wantCauses(t *testing.T, handler http.Handler, options httpfuzz.Options, bugs ...[]string) {
	t.Helper()
	bugOf := map[string]int{}
	for i, paths := range bugs {
		first := causeOf(t, send(handler.ServeHTTP, options, httpfuzz.Request{Path: paths[0]}))
		if other, seen := bugOf[first]; seen {
			t.Errorf("%s and %s have the same cause: %s", paths[0], bugs[other][0], first)
		}
		if bugOf[first] = i; regexp.MustCompile(`\.go|:\d`).MatchString(first) {
			t.Errorf("the cause names a file or a line: %s", first)
		}
		for _, path := range paths[1:] {
			if cause := causeOf(t, send(handler.ServeHTTP, options, httpfuzz.Request{Path: path})); cause != first {
				t.Errorf("%s has the cause %q, but %s has %q", paths[0], first, path, cause)
			}
		}
	}
}

func broken(w http.ResponseWriter, r *http.Request) {
	http.Error(w, "\ngnaw cause: "+r.URL.String(), http.StatusInternalServerError)
}

func TestEachBugHasOneCause(t *testing.T) {
	release := make(chan struct{})
	defer close(release)
	mux := http.NewServeMux()
	mux.HandleFunc("/named/{id}", broken)
	mux.HandleFunc("/again/{id}", broken)
	mux.HandleFunc("/a", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusInternalServerError) })
	mux.HandleFunc("/b", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusInternalServerError) })
	mux.HandleFunc("/twice", func(w http.ResponseWriter, r *http.Request) {
		if r.URL.RawQuery == "" {
			broken(w, r)
			return
		}
		broken(w, r)
	})
	mux.HandleFunc("/status/{n}", func(w http.ResponseWriter, r *http.Request) {
		n, _ := strconv.Atoi(r.PathValue("n"))
		w.WriteHeader(n)
	})
	mux.HandleFunc("/wait", func(http.ResponseWriter, *http.Request) { <-release })
	mux.HandleFunc("/stall", func(http.ResponseWriter, *http.Request) { <-release })
	failing := [][]string{{"/named/1", "/named/2?q"}, {"/a", "/a?q"}, {"/b"}, {"/twice"}, {"/twice?x", "/twice?y"}, {"/status/500", "/status/502"}}
	hanging, hasty := [][]string{{"/wait", "/wait?q"}, {"/stall"}}, httpfuzz.Options{Timeout: 30 * time.Millisecond}
	wantCauses(t, mux, httpfuzz.Options{}, append(failing, []string{"/again/1"})...)
	wantCauses(t, mux, hasty, hanging...)

	// Middleware that copies the request keeps its pattern from the client.
	copying := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { mux.ServeHTTP(w, r.WithContext(r.Context())) })
	wantCauses(t, copying, httpfuzz.Options{}, failing...)
	wantCauses(t, copying, hasty, hanging...)
}

// The closures of this function and of MaxBytesHandler are inlined, except under -gcflags=-l.
func limited() http.Handler {
	return http.MaxBytesHandler(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(500) }), 1) //nolint:usestdlibvars // the cause quotes it
}

func TestCauseDoesNotDependOnInlining(t *testing.T) {
	const want = "server error in httpfuzz_test.limited.func1 at w.WriteHeader(500)"
	if got := causeOf(t, send(limited().ServeHTTP, httpfuzz.Options{}, root)); got != want {
		t.Errorf("the cause is %q", got)
	}
}

func TestPanicIsPrintedAsGoPrintsIt(t *testing.T) {
	run := send(explode, httpfuzz.Options{}, root)
	if !regexp.MustCompile(`(?s)\n *panic: out of courts\n *\n *goroutine \d+ \[running\]:\n.*httpfuzz_test\.explode\(`).MatchString(run.String()) {
		t.Errorf("there is no traceback:\n%s", run)
	}
}

// The case starts at 90, and the other bug lies on the way down to 50.
func TestShrinkingKeepsTheCause(t *testing.T) {
	for name, bugs := range map[string][2]http.HandlerFunc{
		"status": {broken, answer(500, "", "")},
		"panic":  {explode, func(http.ResponseWriter, *http.Request) { panic("out of balls") }},
	} {
		t.Run(name, func(t *testing.T) {
			started := false
			check(func(t *fuzz.T) {
				n := fuzz.Int(0, 99).Draw(t, "n")
				started = started || n == 90
				t.Assume(started)
				httpfuzz.NewClient(t, bugs[n/50], httpfuzz.Options{}).Do(root)
			}).FailedWith(t, "n = 50\n")
		})
	}
}
