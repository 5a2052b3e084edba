package httpfuzz_test

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/gnaw-fuzz/gnaw/fuzz"
	"github.com/gnaw-fuzz/gnaw/fuzz/httpfuzz"
	"github.com/gnaw-fuzz/gnaw/internal/property/faketest"
)

func check(property func(*fuzz.T), options ...fuzz.Option) *faketest.Test {
	return faketest.Run(func(tb testing.TB) { fuzz.Check(tb, property, append(options, fuzz.Seed(1))...) })
}

// send runs a property that makes these requests.
func send(handler http.HandlerFunc, options httpfuzz.Options, requests ...httpfuzz.Request) *faketest.Test {
	return check(func(t *fuzz.T) {
		client := httpfuzz.NewClient(t, handler, options)
		for _, request := range requests {
			client.Do(request)
		}
	})
}

func answer(status int, contentType, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

const jsonType = "application/json"

var root = httpfuzz.Request{Path: "/"}

func TestServerErrorShrinks(t *testing.T) {
	handler := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var order struct{ Count int }
		if json.NewDecoder(r.Body).Decode(&order) == nil && order.Count > 40 {
			http.Error(w, "too\x1b many", http.StatusBadGateway)
		}
	})
	requests := httpfuzz.Requests("PUT /orders", httpfuzz.Field("count", fuzz.Int(0, 100)), httpfuzz.Query("q", fuzz.String(0, 5)))
	check(func(t *fuzz.T) {
		httpfuzz.NewClient(t, handler, httpfuzz.Options{}).Do(requests.Draw(t, "request"))
	}).FailedWith(t,
		`request = httpfuzz.Request{Method: "PUT", Path: "/orders?q=", Body: "{\"count\":41}"}`,
		"client_test.go:", "the handler answered 502", "> PUT /orders?q=", `> {"count":41}`, "< 502 Bad Gateway", `< "too\x1b many"`,
		`curl -i -X PUT 'http://localhost:8080/orders?q=' -H 'Content-Type: application/json' --data-raw '{"count":41}'`)
}

func explode(http.ResponseWriter, *http.Request) { panic("out of courts") }

func TestHandlerThatDoesNotAnswer(t *testing.T) {
	send(explode, httpfuzz.Options{}, root).FailedWith(t, "the handler panicked: out of courts", "httpfuzz_test.explode", "> GET /", "curl")
	send(func(http.ResponseWriter, *http.Request) { runtime.Goexit() }, httpfuzz.Options{}, root).FailedWith(t, "ended its goroutine")

	release := make(chan struct{})
	defer close(release)
	hang := func(http.ResponseWriter, *http.Request) { <-release }
	send(hang, httpfuzz.Options{Timeout: time.Millisecond}, root).FailedWith(t, "the handler hung", "within 1ms", "curl")

	block := make([]byte, 33<<20)
	endless := func(w http.ResponseWriter, _ *http.Request) {
		for err := error(nil); err == nil; {
			_, err = w.Write(block)
		}
	}
	send(endless, httpfuzz.Options{Timeout: time.Minute}, root).FailedWith(t, "more than 64 MiB")
}

func TestInterimReplyHidesNoError(t *testing.T) {
	send(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusEarlyHints)
		w.WriteHeader(http.StatusInternalServerError)
	}, httpfuzz.Options{}, root).FailedWith(t, "answered 500")
}

func TestErrorCodesAreLabels(t *testing.T) {
	for body, label := range map[string]string{
		`{"code":"TAKEN"}`:            "409 TAKEN",
		`{"error":{"code":1062}}`:     "409 1062",
		`{"error":"slot_taken"}`:      "409 slot_taken",
		`{"error":"hour 7 is taken"}`: "409",
		`["code"]`:                    "409",
		"<h1>Taken</h1>":              "409",
		"":                            "409",
	} {
		send(answer(409, jsonType, body), httpfuzz.Options{}, root).Passed(t, "# "+label+"\n")
	}
	own := httpfuzz.Options{Code: func(r httpfuzz.Reply) string { return string(r.Body) }}
	send(answer(200, "text/plain", "fine"), own, root).Passed(t, "# 200 fine\n")
}

func TestStuckAtValidation(t *testing.T) {
	for _, status := range []int{301, 400, 401, 404, 405, 422} {
		send(answer(status, jsonType, "{}"), httpfuzz.Options{}, root).FailedWith(t, `stuck at validation" never occurred`)
	}
	send(explode, httpfuzz.Options{}).FailedWith(t, `stuck at validation" never occurred`)
	notFound := httpfuzz.Options{PastValidation: func(r httpfuzz.Reply) bool { return r.Status == 404 }}
	send(http.NotFound, notFound, root).Passed(t)
}

func TestOwnAssertionShowsTheRequests(t *testing.T) {
	check(func(t *fuzz.T) {
		var n int
		httpfuzz.NewClient(t, answer(200, "text/html", "<p>"), httpfuzz.Options{}).Do(root).Decode(t, &n)
	}).FailedWith(t, "the requests were:", "< <p>", "curl -i 'http://localhost:8080/'", "does not decode into a *int")
}

func TestRequestThatNoServerWouldPass(t *testing.T) {
	for want, request := range map[string]httpfuzz.Request{
		`the path "" must`:        {},
		`the path "/a b" must`:    {Path: "/a b"},
		`the path "/%zz" must`:    {Path: "/%zz"},
		`the path "http://a/"`:    {Path: "http://a/"},
		"invalid method":          {Method: "A B", Path: "/"},
		"holds a control charact": {Path: "/", Header: http.Header{"A": {"b\r\nC: d"}}},
	} {
		send(explode, httpfuzz.Options{}, request).FailedWith(t, want)
	}
}

func TestPartsArriveAsDrawn(t *testing.T) {
	type seen struct{ Method, Param, Query, Header, Token, Body string }
	mux := http.NewServeMux()
	mux.HandleFunc("/a/{p}/b", func(w http.ResponseWriter, r *http.Request) {
		s := seen{r.Method, r.PathValue("p"), r.URL.Query().Get("q &"), r.Header.Get("X"), r.Header.Get("Token"), ""}
		_ = json.NewDecoder(r.Body).Decode(&s.Body)
		_ = json.NewEncoder(w).Encode(s)
	})
	fuzz.Check(t, func(t *fuzz.T) {
		text := "a" + fuzz.String(0, 20).Draw(t, "text")
		request := httpfuzz.Requests("/a/{p}/b?fixed=1",
			httpfuzz.Method(fuzz.OneOf("PATCH")), httpfuzz.Param("p", fuzz.OneOf(text)), httpfuzz.Query("q &", fuzz.OneOf(text)),
			httpfuzz.Header("x", fuzz.OneOf(" b\r\nc ")), httpfuzz.Body(fuzz.OneOf(text)),
		).Draw(t, "request")
		var got seen
		httpfuzz.NewClient(t, mux, httpfuzz.Options{Header: http.Header{"token": {"k"}}}).Do(request).Decode(t, &got)
		fuzz.Equal(t, got, seen{"PATCH", text, text, "bc", "k", text})

		echo := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { _, _ = io.WriteString(w, r.URL.Path) })
		request = httpfuzz.Requests("/", httpfuzz.Path(fuzz.OneOf(text))).Draw(t, "any path")
		fuzz.Equal(t, string(httpfuzz.NewClient(t, echo, httpfuzz.Options{}).Do(request).Body), "/"+text)
	}, fuzz.Seed(1))
}

func TestMisusedParts(t *testing.T) {
	one := fuzz.OneOf(1)
	for want, requests := range map[string]fuzz.Gen[httpfuzz.Request]{
		"needs a Param":           httpfuzz.Requests("/a/{id}"),
		"has no {id}":             httpfuzz.Requests("/a", httpfuzz.Param("id", one)),
		"either a Body or Fields": httpfuzz.Requests("/a", httpfuzz.Body(one), httpfuzz.Field("a", one)),
		"is not JSON":             httpfuzz.Requests("/a", httpfuzz.Body(fuzz.OneOf(1i))),
	} {
		check(func(t *fuzz.T) { requests.Draw(t, "request") }).FailedWith(t, want)
	}
}

// notes makes a new random ID each time, and fails to delete a note that exists.
func notes() http.Handler {
	mux, exists := http.NewServeMux(), map[string]bool{}
	mux.HandleFunc("POST /notes", func(w http.ResponseWriter, _ *http.Request) {
		id := rand.Text()
		exists[id] = true
		fmt.Fprintf(w, `{"data":{"id":%q}}`, id)
	})
	mux.HandleFunc("DELETE /notes/{id}", func(w http.ResponseWriter, r *http.Request) {
		if exists[r.PathValue("id")] {
			w.WriteHeader(http.StatusInternalServerError)
		}
	})
	return mux
}

func TestReferencesOutliveRandomIDs(t *testing.T) {
	property := func(t *fuzz.T) {
		client := httpfuzz.NewClient(t, notes(), httpfuzz.Options{})
		deletions := httpfuzz.Requests("DELETE /notes/{id}", httpfuzz.Param("id", client.Earlier("noteId", fuzz.OneOf("none"))))
		fuzz.Machine{Commands: []fuzz.Command{
			{Name: "create", Run: func(*fuzz.T) { client.Do(httpfuzz.Request{Method: "POST", Path: "/notes"}) }},
			{Name: "delete", Run: func(t *fuzz.T) { client.Do(deletions.Draw(t, "request")) }},
		}}.Run(t)
	}
	check(property).FailedWith(t, "step 1 = create()", `step 2 = delete(request: httpfuzz.Request{Method: "DELETE", Path: "/notes/{{1.data.id}}"})`+"\n    replay")

	deletion := fuzz.Step("delete", fuzz.Value("request", httpfuzz.Request{Method: "DELETE", Path: "/notes/{{1.data.id}}"}))
	check(property, fuzz.Example(fuzz.Step("create"), deletion), fuzz.Cases(0)).FailedWith(t, "answered 500")
	check(property, fuzz.Example(deletion), fuzz.Cases(0)).FailedWith(t, "no earlier reply holds {{1.data.id}}", "no longer fits")
}

func TestReferencesKeepTheirValues(t *testing.T) {
	var got []string
	send(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		got = []string{r.RequestURI, r.Header.Get("Authorization"), string(body)}
		w.Header().Set("Location", "/things/t7")
		_, _ = io.WriteString(w, `{"id":9007199254740993,"tags":["a \"b\"/c"]}`)
	}, httpfuzz.Options{}, root, httpfuzz.Request{
		Path:   "/{{1.Location}}?tag={{1.tags.0}}",
		Header: http.Header{"Authorization": {"Bearer {{1.id}}"}},
		Body:   `["{{1.id}}","{{1.tags.0}}","<{{1.tags.0}}>"]`,
	}).Passed(t)
	const want = `/t7?tag=a%20%22b%22%2Fc | Bearer 9007199254740993 | [9007199254740993,"a \"b\"/c","<a \"b\"/c>"]`
	if got := strings.Join(got, " | "); got != want {
		t.Errorf("the handler got %s", got)
	}
}

// Each request waits in the handler for the other, so the client must let both in at once.
func TestRequestsFromTwoGoroutines(t *testing.T) {
	meet := func(second int) *faketest.Test {
		both := make(chan struct{})
		handler := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			select {
			case both <- struct{}{}:
			case <-both:
				w.WriteHeader(second)
			}
		})
		return check(func(t *fuzz.T) {
			client := httpfuzz.NewClient(t, handler, httpfuzz.Options{})
			fuzz.Machine{
				Commands: []fuzz.Command{{Name: "get", Call: func(*fuzz.T) fuzz.Call {
					return fuzz.Both(func() int { return client.Do(root).Status }, func() int { return http.StatusOK })
				}}},
				Goroutines: 2,
				Save:       func() func() { return func() {} },
			}.Run(t)
		}, fuzz.Example(fuzz.Step("get", fuzz.Value("goroutine", 1)), fuzz.Step("get", fuzz.Value("goroutine", 2))), fuzz.Cases(0))
	}
	meet(http.StatusOK).Passed(t)
	meet(http.StatusBadGateway).FailedWith(t, "the handler answered 502", "< 502 Bad Gateway")
}
