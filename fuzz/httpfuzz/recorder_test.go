package httpfuzz_test

import (
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/gnaw-fuzz/gnaw/fuzz"
	"github.com/gnaw-fuzz/gnaw/fuzz/httpfuzz"
)

// A realServer runs one handler after another behind net/http's own server and client.
type realServer struct {
	*httptest.Server
	handlers chan http.Handler
}

func newRealServer(t *testing.T) realServer {
	s := realServer{handlers: make(chan http.Handler, 1)}
	s.Server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { (<-s.handlers).ServeHTTP(w, r) }))
	s.Config.ErrorLog = log.New(io.Discard, "", 0)
	s.Start()
	t.Cleanup(s.Close)
	s.Client().Transport.(*http.Transport).DisableCompression = true
	return s
}

func (s realServer) do(handler http.Handler, r httpfuzz.Request) (httpfuzz.Reply, error) {
	request, err := http.NewRequest(r.Method, s.URL+r.Path, strings.NewReader(r.Body))
	if err != nil {
		return httpfuzz.Reply{}, err
	}
	done := make(chan struct{})
	s.handlers <- http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		defer close(done)
		handler.ServeHTTP(w, r)
	})
	request.Host, request.Header = "localhost:8080", r.Header
	// A connection that a handler has broken must not be the next one's.
	defer s.Client().CloseIdleConnections()
	defer func() { <-done }()
	response, err := s.Client().Do(request)
	if err != nil {
		return httpfuzz.Reply{}, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	response.Header.Del("Date")
	return httpfuzz.Reply{Status: response.StatusCode, Header: response.Header, Body: body}, err
}

func TestHandlerSeesTheRequestOfARealServer(t *testing.T) {
	type seen struct {
		Method, Proto, Host, RequestURI, URL, Path, Body string
		Header                                           http.Header
		Length                                           int64
		NoBody, GetBody, Server, LocalAddr               bool
	}
	server := newRealServer(t)
	fuzz.Check(t, func(t *fuzz.T) {
		request := httpfuzz.Request{
			Method: fuzz.OneOf("GET", "POST", "PUT", "DELETE", "HEAD").Draw(t, "method"),
			Path:   fuzz.OneOf("/", "/café/ñu", "/caf%c3%a9", "/a%2Fb?q=a+b&q=%20", "//a/../b?").Draw(t, "path"),
			Header: http.Header{"User-Agent": {"test"}, "Content-Type": {"text/plain"}},
			Body:   fuzz.String(0, 3).Draw(t, "body"),
		}
		request.Header[fuzz.OneOf("x-note", "Pragma", "Content-Length").Draw(t, "name")] = fuzz.Slice(fuzz.OneOf("", " a ", "no-cache", "ñ"), 1, 2).Draw(t, "values")
		var got, want seen
		record := func(into *seen) http.HandlerFunc {
			return func(_ http.ResponseWriter, r *http.Request) {
				body, _ := io.ReadAll(r.Body)
				*into = seen{
					r.Method, r.Proto, r.Host, r.RequestURI, r.URL.String(), r.URL.Path, string(body), r.Header, r.ContentLength,
					r.Body == http.NoBody, r.GetBody != nil, r.Context().Value(http.ServerContextKey) != nil, r.Context().Value(http.LocalAddrContextKey) != nil,
				}
			}
		}
		httpfuzz.NewClient(t, record(&got), httpfuzz.Options{}).Do(request)
		if _, err := server.do(record(&want), request); err != nil {
			t.Fatal(err)
		}
		fuzz.Equal(t, got, want)
	}, fuzz.Seed(1), fuzz.Cases(200))
}

// act does one thing that a handler can do with its writer, and returns what it was told.
func act(w http.ResponseWriter, action string) string {
	verb, argument, _ := strings.Cut(action, " ")
	var status int
	switch _, _ = fmt.Sscan(argument, &status); verb {
	case "status":
		w.WriteHeader(status)
	case "write":
		return fmt.Sprint(io.WriteString(w, argument))
	case "fill":
		return fmt.Sprint(io.WriteString(w, strings.Repeat("a", status)))
	case "flush":
		return fmt.Sprint(http.NewResponseController(w).Flush())
	case "deadline":
		return fmt.Sprint(http.NewResponseController(w).SetWriteDeadline(time.Time{}))
	case "unset":
		w.Header()[argument] = nil
	default:
		w.Header()[verb] = []string{argument}
	}
	return ""
}

func TestClientGetsTheReplyOfARealServer(t *testing.T) {
	server, actions := newRealServer(t), fuzz.OneOf(
		"status 201", "status 204", "status 304", "status 103", "status 404",
		"write ", "write <ht", "write ml>", "write <html>", "write \x89PNG\r\n\x1a\n", "fill 2048", "flush", "deadline",
		"Content-Type a/b", "Content-Type ", "unset Content-Type", "Content-Length 6", "Content-Encoding br",
		"x-note  a\nb ", "Trailer X-Sum", "Connection close", "Transfer-Encoding chunked",
	)
	fuzz.Check(t, func(t *fuzz.T) {
		request := httpfuzz.Request{Method: fuzz.OneOf("GET", "HEAD").Draw(t, "method"), Path: "/", Header: http.Header{}}
		script := fuzz.Slice(actions, 0, 5).Draw(t, "script")
		var got, want []string
		play := func(told *[]string) http.HandlerFunc {
			return func(w http.ResponseWriter, _ *http.Request) {
				for _, action := range script {
					*told = append(*told, act(w, action))
				}
			}
		}
		reply, err := server.do(play(&want), request)
		t.Cover(0, "a broken reply", err != nil)
		if err != nil {
			send(play(&got), httpfuzz.Options{}, request).FailedWith(t, "Content-Length")
			return
		}
		fuzz.Equal(t, httpfuzz.NewClient(t, play(&got), httpfuzz.Options{}).Do(request), reply)
		fuzz.Equal(t, got, want)
	}, fuzz.Seed(1), fuzz.Cases(600))
}
