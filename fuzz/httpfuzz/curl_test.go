//go:build integration

package httpfuzz

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"strings"
	"testing"

	"github.com/gnaw-fuzz/gnaw/fuzz"
)

// A real shell and a real curl must deliver the request to a server of the test's own.
func TestCurlSendsTheSameRequest(t *testing.T) {
	const key = `k3y 'and" $more`
	arrivals := make(chan Request, 1)
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if got := r.Header.Get("X-Key"); got != key {
			t.Errorf("the key arrived as %q", got)
		}
		arrivals <- Request{r.Method, r.RequestURI, http.Header{"X-Note": r.Header["X-Note"]}, string(body)}
	}))
	defer server.Close()

	texts := fuzz.Either(fuzz.StringOf("'\"\\$`!%@-;#* a\n", 0, 8), fuzz.String(0, 20))
	requests := fuzz.Custom(func(t *fuzz.T) Request {
		r := Requests(fuzz.OneOf("/a", "/a/../[1-2]'$b").Draw(t, "path"),
			Method(fuzz.OneOf("GET", "POST", "HEAD", "A|B")), Query("q", texts), Header("X-Note", texts)).Draw(t, "request")
		if r.Method != http.MethodHead {
			r.Body = fuzz.Either(texts, fuzz.Map(fuzz.Bytes(0, 20), func(b []byte) string { return string(b) })).Draw(t, "body")
		}
		return r
	})
	t.Setenv("HEADER_X_KEY", key)
	common, hide := http.Header{"X-Key": {key}}, strings.NewReplacer(key, "hidden").Replace
	fuzz.Check(t, func(t *fuzz.T) {
		request := requests.Draw(t, "request")
		command := strings.Replace(curl(request.complete(common), secretsOf(common), hide), "http://"+host, server.URL, 1)
		if !isPrintable(command) || strings.Contains(command, "k3y") {
			t.Fatalf("the command could disturb a terminal, or holds the key: %q", command)
		}
		if output, err := exec.Command("sh", "-c", command+" --noproxy '*'").CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", command, err, output)
		}
		fuzz.Equal(t, <-arrivals, request)
	}, fuzz.Seed(1), fuzz.Cases(150))
}
