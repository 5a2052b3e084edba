package httpfuzz_test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/gnaw-fuzz/gnaw/fuzz"
	"github.com/gnaw-fuzz/gnaw/fuzz/httpfuzz"
)

// Each secret starts and ends in a way that no escape changes, so that any form of it can be looked for.
const (
	bearer   = `zq7x<a+b/c="d">zq7x`
	session  = "zq7xcookie"
	password = "zq7x!"
)

var credentials = http.Header{
	"authorization":       {"Bearer " + bearer},
	"Cookie":              {"session=" + session + "; lang=es"},
	"Proxy-Authorization": {"Basic " + base64.StdEncoding.EncodeToString([]byte("ana:"+password))},
	"X-Pin":               {"§"},
}

func wantNoSecret(t *testing.T, output string) {
	t.Helper()
	if strings.Contains(strings.ToLower(output), "zq7x") || strings.Contains(output, "§") {
		t.Errorf("a secret was printed:\n%s", output)
	}
}

func TestHeaderValuesAreNeverPrinted(t *testing.T) {
	echo := func(write func(token string) string) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			text := write(strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "))
			w.Header().Set("X-Seen", text)
			http.Error(w, text, http.StatusInternalServerError)
		}
	}
	for name, handler := range map[string]http.HandlerFunc{
		"plain":      echo(func(token string) string { return token }),
		"quoted":     echo(func(token string) string { return fmt.Sprintf("%q", token) }),
		"in a URL":   echo(url.QueryEscape),
		"upper case": echo(strings.ToUpper),
		"cut short":  echo(func(token string) string { return token[:14] + "..." }),
		"as JSON":    echo(func(token string) string { text, _ := json.Marshal(token); return string(text) }),
		"cookie":     echo(func(string) string { return `{"code":"` + session + `"}` }),
		"password":   echo(func(string) string { return "wrong password " + password }),
		"panic":      func(_ http.ResponseWriter, r *http.Request) { panic(r.Header.Get("Authorization")) },
		"at the cut": func(w http.ResponseWriter, _ *http.Request) {
			http.Error(w, strings.Repeat(".", 1995)+bearer, http.StatusInternalServerError)
		},
	} {
		t.Run(name, func(t *testing.T) {
			run := send(handler, httpfuzz.Options{Header: credentials}, root)
			run.FailedWith(t, "> Authorization: $HEADER_AUTHORIZATION\n", `-H 'Authorization: '"$HEADER_AUTHORIZATION"`)
			wantNoSecret(t, run.String())
		})
	}
}

func TestHeaderValuesStayOutOfThePropertysOwnOutput(t *testing.T) {
	for name, end := range map[string]func(*fuzz.T, httpfuzz.Reply){
		"assertion": func(t *fuzz.T, r httpfuzz.Reply) { t.Errorf("got %s", r.Body) },
		"diff":      func(t *fuzz.T, r httpfuzz.Reply) { fuzz.Equal(t, string(r.Body), "") },
		"panic":     func(_ *fuzz.T, r httpfuzz.Reply) { panic(string(r.Body)) },
		"label":     func(t *fuzz.T, r httpfuzz.Reply) { t.Label(string(r.Body)) },
	} {
		run := check(func(t *fuzz.T) {
			request := httpfuzz.Requests("/", httpfuzz.Query("key", fuzz.OneOf(bearer))).Draw(t, "request")
			end(t, httpfuzz.NewClient(t, answer(200, "text/plain", bearer), httpfuzz.Options{Header: credentials}).Do(request))
		})
		if wantNoSecret(t, run.String()); !strings.Contains(run.String(), "$HEADER_AUTHORIZATION") {
			t.Errorf("the %s has no placeholder:\n%s", name, run)
		}
	}
	run := send(explode, httpfuzz.Options{Header: http.Header{"X-Key": {session + "\n"}}}, root)
	run.FailedWith(t, `the header "X-Key" holds a control character`)
	wantNoSecret(t, run.String())
}
