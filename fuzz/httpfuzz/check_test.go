package httpfuzz_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/gnaw-fuzz/gnaw/fuzz"
	"github.com/gnaw-fuzz/gnaw/fuzz/httpfuzz"
	"github.com/gnaw-fuzz/gnaw/internal/property/faketest"
)

const bankPaths = `security: [{bearer: []}]
paths:
  /health: {get: {security: []}}
  /accounts: {post: {}}
  /accounts/{accountId}:
    parameters: &id [{name: accountId, in: path, required: true, schema: {type: string}}]
    get: {}
    delete: {}
  /accounts/{accountId}/restore: {parameters: *id, post: {}}
  /accounts/{accountId}/withdrawals:
    parameters: *id
    post:
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [amount, currency]
              properties: {amount: {type: integer, minimum: 1}, currency: {type: string, enum: [PEN, USD]}, note: {type: string}}
`

// bank is correct, but for the bug that it is given.
func bank(bug string) http.Handler {
	mux, open := http.NewServeMux(), map[string]bool{}
	handle := func(pattern string, status func(w http.ResponseWriter, r *http.Request, id string) int) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			id := r.PathValue("id")
			_, known := open[id]
			switch {
			case r.Header.Get("Authorization") != "Bearer token" && (bug != "no credentials" || r.Method != http.MethodDelete):
				w.WriteHeader(http.StatusUnauthorized)
			case id != "" && !open[id] && (!known || !strings.HasSuffix(pattern, "restore")):
				w.WriteHeader(http.StatusNotFound)
			default:
				w.WriteHeader(status(w, r, id))
			}
		})
	}
	mux.HandleFunc("GET /health", func(http.ResponseWriter, *http.Request) {})
	handle("POST /accounts", func(w http.ResponseWriter, _ *http.Request, _ string) int {
		id := fmt.Sprint("n", len(open))
		open[id] = bug != "not stored"
		w.WriteHeader(http.StatusCreated)
		fmt.Fprintf(w, `{"id":%q}`, id)
		return http.StatusCreated
	})
	handle("GET /accounts/{id}", func(http.ResponseWriter, *http.Request, string) int { return http.StatusOK })
	setOpen := func(to bool) func(http.ResponseWriter, *http.Request, string) int {
		return func(_ http.ResponseWriter, _ *http.Request, id string) int {
			open[id] = to
			return http.StatusNoContent
		}
	}
	handle("DELETE /accounts/{id}", setOpen(bug == "not deleted"))
	handle("POST /accounts/{id}/restore", setOpen(true))
	handle("POST /accounts/{id}/withdrawals", func(_ http.ResponseWriter, r *http.Request, _ string) int {
		var order struct {
			Amount         int64
			Currency, Note string
		}
		if json.NewDecoder(r.Body).Decode(&order) != nil || order.Amount == 0 || order.Amount < 0 && bug != "negative" ||
			len(order.Currency) != 3 || order.Currency != "PEN" && order.Currency != "USD" && bug != "any currency" {
			return http.StatusBadRequest
		}
		return http.StatusOK
	})
	return mux
}

func TestChecksFindTheirBugs(t *testing.T) {
	spec := specOf(t, "3.1.0", bankPaths)
	run := func(bug string, seed uint64, skip ...httpfuzz.Check) *faketest.Test {
		return faketest.Run(func(tb testing.TB) {
			fuzz.Check(tb, func(t *fuzz.T) {
				options := httpfuzz.Options{Spec: spec, Header: http.Header{"Authorization": {"Bearer token"}}, Skip: skip}
				fuzz.Machine{Commands: httpfuzz.NewClient(t, bank(bug), options).Commands()}.Run(t)
			}, fuzz.Seed(seed), fuzz.ShrinkTime(0))
		})
	}
	for _, c := range []struct {
		bug   string
		check httpfuzz.Check
		cause string
	}{
		{"negative", httpfuzz.InvalidIsRefused, "POST /accounts/{accountId}/withdrawals: InvalidIsRefused: the body breaks minimum of amount"},
		{"any currency", httpfuzz.InvalidIsRefused, "POST /accounts/{accountId}/withdrawals: InvalidIsRefused: the body breaks enum of currency"},
		{"no credentials", httpfuzz.AnonymousIsRefused, "DELETE /accounts/{accountId}: AnonymousIsRefused: no credentials"},
		{"not deleted", httpfuzz.DeletedIsGone, "GET /accounts/{accountId}: DeletedIsGone: after DELETE /accounts/{accountId}"},
		{"not stored", httpfuzz.CreatedIsFound, "GET /accounts/{accountId}: CreatedIsFound: after POST /accounts"},
	} {
		t.Run(c.bug, func(t *testing.T) {
			found := 0
			for seed := range uint64(5) {
				if strings.Contains(run(c.bug, seed).String(), "gnaw cause: "+c.cause+"\n") {
					found++
				}
			}
			if found < 4 {
				t.Errorf("%d of 5 runs found it", found)
			}
			run(c.bug, 1, c.check).Passed(t)
		})
	}
	for seed := range uint64(2) {
		if correct := run("", seed); strings.Contains(correct.String(), "warning") {
			t.Error(correct)
		} else {
			correct.Passed(t)
		}
	}
	run("", 1, "Other").FailedWith(t, `there is no check "Other"`, "DeletedIsGone")
}

func TestWhichRequestsAreInvalid(t *testing.T) {
	const order = `{schema: {type: object, required: [n], properties: {n: {type: integer, minimum: 1}, mail: {type: string, format: email}}}}`
	options := httpfuzz.Options{Spec: specOf(t, "3.1.0", `paths:
  /json: {post: {requestBody: {required: true, content: {application/json: `+order+`}}}}
  /form: {post: {requestBody: {content: {application/x-www-form-urlencoded: `+order+`}}}}
  /login: {post: {requestBody: {content: {application/json: {schema: `+ref("Login")+`}}}}}
  /{name}.{type}:
    get: {parameters: [{name: name, in: path, required: true, schema: {}}, {name: type, in: path, required: true, schema: {enum: [tar.gz]}}]}
  /get/{id}:
    get:
      parameters:
        - {name: id, in: path, required: true, schema: {type: integer}}
        - {name: on, in: query, schema: {type: boolean}}
        - {name: text, in: query, schema: {type: string, maxLength: 2}}
        - {name: list, in: query, schema: {type: array, maxItems: 2, items: {type: integer}}}
        - {name: deep, in: query, style: deepObject, explode: true, schema: {type: object, properties: {n: {type: integer}}}}
        - {name: X-N, in: header, schema: {type: integer}}
        - {name: n, in: cookie, schema: {type: integer}}`)}
	post := func(path, body string) httpfuzz.Request {
		return httpfuzz.Request{Method: "POST", Path: path, Body: body}
	}
	form := func(body string) httpfuzz.Request {
		return httpfuzz.Request{Method: "POST", Path: "/form", Body: body, Header: http.Header{"Content-Type": {"application/x-www-form-urlencoded"}}}
	}
	get := func(path string) httpfuzz.Request { return httpfuzz.Request{Path: "/get/" + path} }
	with := func(name, value string) httpfuzz.Request {
		return httpfuzz.Request{Path: "/get/1", Header: http.Header{name: {value}}}
	}

	send(answer(200, "", ""), options,
		post("/json", `{"n":1,"mail":null,"more":1}`), post("/json", `{"n":1,"mail":"a"}`), post("/login", `{"pin":"1"}`), post("/login", `{"id":"a","pin":"1"}`),
		post("/login", ""), form("n=%2B1"), form(""), get("01?on=1&text=12&list=1&list=2"), get("1?on=&text=%C3%B1%C3%B1&list=1,2&deep[n]=1"),
		httpfuzz.Request{Path: "/a.tar.gz"}, with("X-N", "1"), with("Cookie", "a=b; n=1"),
	).Passed(t)
	for _, invalid := range []httpfuzz.Request{
		post("/json", ""), post("/json", "{"), post("/json", "null"), post("/json", `{"n":null}`), post("/json", `{"n":"1"}`), post("/json", `{"n":0}`),
		post("/login", "{}"), form("n=0"), form("mail=a"), get("a"), get("1.5"), get("1?on=maybe"), get("1?text=abc"), get("1?list=1&list=a"),
		get("1?list=1&list=2&list=3"), get("1?deep%5Bn%5D=a"), with("X-N", "a"), with("Cookie", "a=1; n=b"),
	} {
		send(answer(200, "", ""), options, invalid).FailedWith(t, "to an invalid request")
		send(answer(303, "", ""), options, invalid).Passed(t)
	}
}

func TestEachKindOfCredentialsIsTakenOut(t *testing.T) {
	header := http.Header{"Authorization": {"Bearer b"}, "X-Key": {"k"}, "X-Tenant": {"t"}, "Cookie": {"session=s; lang=es"}}
	request := httpfuzz.Request{Path: "/?key=k&page=1"}
	const with, without = "/?key=k&page=1 4 session=s; lang=es", "/?page=1 2 lang=es"
	for security, want := range map[string][]string{
		"[{bearer: []}, {header: [], query: []}, {cookie: []}]": {without, with, with},
		"[{bearer: []}, {}]": {with, with},
	} {
		var got []string
		send(func(w http.ResponseWriter, r *http.Request) {
			if got = append(got, fmt.Sprint(r.URL, " ", len(r.Header), " ", r.Header.Get("Cookie"))); r.Header.Get("X-Key") == "" {
				w.WriteHeader(http.StatusUnauthorized) // which the spec need not list
			}
		}, httpfuzz.Options{Header: header, Spec: specOf(t, "3.0.3", "security: "+security+"\n"+`paths: {/: {get: {responses: {"200": {description: d}}}}}`)},
			request, request).Passed(t)
		if !slices.Equal(got, want) {
			t.Errorf("with %s, the handler got %q", security, got)
		}
	}
	secured := httpfuzz.Options{Spec: specOf(t, "3.1.0", "paths: {/: {get: {security: [{bearer: []}]}}}")}
	send(answer(200, "", ""), secured, root).FailedWith(t, "answered 200 to a request with no credentials")
}

func TestWhenAResourceMayRightlyDiffer(t *testing.T) {
	options := httpfuzz.Options{Spec: specOf(t, "3.1.0", `paths:
  /a: {post: {}, delete: {}, get: {}}
  /a/{id}: {parameters: [{name: id, in: path, required: true, schema: {}}], get: {}, delete: {}, put: {}}
  /b: {post: {}}
  /b/{name}: {parameters: [{name: name, in: path, required: true, schema: {}}], get: {}}`)}
	// Each is a request, and the status that it gets.
	run := func(between func(*fuzz.T), exchanges ...string) *faketest.Test {
		return check(func(t *fuzz.T) {
			var r httpfuzz.Request
			var status int
			client := httpfuzz.NewClient(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { answer(status, jsonType, `{"id":1}`)(w, r) }), options)
			for _, e := range exchanges {
				_, _ = fmt.Sscan(e, &r.Method, &r.Path, &status)
				client.Do(r)
				between(t)
			}
		})
	}
	nothing := func(*fuzz.T) {}
	run(nothing, "DELETE /a/1 204", "PUT /a/1 400", "GET /a 200", "GET /a/1 200").FailedWith(t, "/a/1 is still there")
	run(nothing, "POST /a 200", "GET /a/1 404").FailedWith(t, "/a/1 is not there after POST /a answered 200")
	run(nothing, "PUT /a/2 201", "GET /a/2 410").FailedWith(t, "/a/2 is not there")
	for _, exchanges := range [][]string{
		{"DELETE /a/1 202", "GET /a/1 200"},
		{"DELETE /a/1?dry=1 200", "GET /a/1 200"},
		{"DELETE /a/1 204", "GET /a/1?deleted=1 200"},
		{"DELETE /a/1 204", "POST /b 204", "GET /a/1 200"},
		{"DELETE /a 204", "GET /a 200"},
		{"POST /a 202", "GET /a/1 404"},
		{"POST /a 201", "GET /a/2 404"},
		{"POST /a 201", "DELETE /a 204", "GET /a/1 404"},
		{"POST /a 201", "GET /a/1 200", "GET /a/1 410"},
		{"POST /b 201", "GET /b/1 404"},
	} {
		run(nothing, exchanges...).Passed(t)
	}
	otherClient := func(t *fuzz.T) { httpfuzz.NewClient(t, answer(200, "", ""), httpfuzz.Options{}).Do(root) }
	run(otherClient, "POST /a 201", "GET /a/1 404").Passed(t)

	check(func(t *fuzz.T) {
		status := http.StatusCreated
		client := httpfuzz.NewClient(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { answer(status, jsonType, `{"id":1}`)(w, r) }), options)
		fuzz.Machine{Commands: []fuzz.Command{
			{Name: "create", Run: func(*fuzz.T) { client.Do(httpfuzz.Request{Method: "POST", Path: "/a"}) }},
			{Name: "expire", Run: func(*fuzz.T) { status = http.StatusNotFound }},
			{Name: "fetch", Run: func(*fuzz.T) { client.Do(httpfuzz.Request{Path: "/a/1"}) }},
		}}.Run(t)
	}).Passed(t)
}

func TestHardlyTestedOperationsAreSaid(t *testing.T) {
	spec := specOf(t, "3.1.0", `paths:
  /open: {get: {}}
  /admin: {get: {parameters: [{name: n, in: query, schema: {type: integer}}]}}
  /picky: {get: {}}
  /odd: {get: {parameters: [{name: n, in: query, required: true, schema: {type: integer, not: {maximum: 1e30}}}]}}`)
	mux := http.NewServeMux()
	mux.Handle("/open", answer(200, "", ""))
	mux.Handle("/", answer(400, "", ""))
	mux.HandleFunc("/admin", func(w http.ResponseWriter, r *http.Request) {
		if strings.Trim(r.FormValue("n"), "-0123456789") != "" {
			w.WriteHeader(http.StatusBadRequest)
		}
		w.WriteHeader(http.StatusForbidden)
	})
	run := check(func(t *fuzz.T) {
		fuzz.Machine{Commands: httpfuzz.NewClient(t, mux, httpfuzz.Options{Spec: spec}).Commands()}.Run(t)
	})
	run.Passed(t, "warning: GET /admin: no request got past 401, 403 or 404",
		"warning: GET /odd: few requests were valid by the spec (", "warning: GET /picky: few requests were valid to the handler (0 of ")
	if strings.Contains(run.String(), "warning: GET /open") {
		t.Error(run)
	}
}
