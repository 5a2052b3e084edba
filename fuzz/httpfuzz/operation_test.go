package httpfuzz_test

import (
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"

	"github.com/gnaw-fuzz/gnaw/fuzz"
	"github.com/gnaw-fuzz/gnaw/fuzz/httpfuzz"
)

const shopFile = "testdata/shop.yaml"

func load(t *testing.T, path string) *httpfuzz.Spec {
	t.Helper()
	spec, err := httpfuzz.LoadSpec(path)
	if err != nil {
		t.Fatal(err)
	}
	return spec
}

// acceptingAll suits a handler that validates nothing.
func acceptingAll(spec *httpfuzz.Spec) httpfuzz.Options {
	return httpfuzz.Options{Spec: spec, Skip: []httpfuzz.Check{httpfuzz.InvalidIsRefused}}
}

// validator answers 400 to each request that kin-openapi, which has no part in drawing them, finds invalid.
func validator(t *testing.T) http.Handler {
	loader := openapi3.NewLoader()
	loader.ReadFromURIFunc = openapi3.ReadFromFile
	doc, err := loader.LoadFromFile(shopFile)
	if err != nil {
		t.Fatal(err)
	}
	mux := http.NewServeMux()
	for path, item := range doc.Paths.Map() {
		mux.HandleFunc("/v1"+path, func(w http.ResponseWriter, r *http.Request) {
			err := openapi3filter.ValidateRequest(r.Context(), &openapi3filter.RequestValidationInput{
				Request:    r,
				PathParams: map[string]string{"id": r.PathValue("id"), "term": r.PathValue("term")},
				Route:      &routers.Route{Spec: doc, PathItem: item, Operation: item.GetOperation(r.Method)},
			})
			if err != nil {
				http.Error(w, err.Error(), http.StatusBadRequest)
			}
		})
	}
	return mux
}

func TestRequestsAreMostlyValid(t *testing.T) {
	spec, handler := load(t, shopFile), validator(t)
	for _, name := range []string{
		"POST /categories", "POST /categories/{id}/products", "POST /payments", "GET /search/{term}", "POST /login", "POST /upload",
	} {
		t.Run(name, func(t *testing.T) {
			fuzz.Check(t, func(t *fuzz.T) {
				client := httpfuzz.NewClient(t, handler, httpfuzz.Options{Spec: spec})
				status := client.Do(client.Operation(name).Draw(t, "request")).Status
				t.Cover(75, "valid", status == http.StatusOK)
				t.Cover(5, "invalid", status == http.StatusBadRequest)
				if status != http.StatusOK && status != http.StatusBadRequest {
					t.Fatal("the request missed its route")
				}
			}, fuzz.Seed(1), fuzz.Cases(400))
		})
	}
}

func TestValuesAtAndPastTheBounds(t *testing.T) {
	spec, notANumber := load(t, shopFile), regexp.MustCompile(`"rank":[^\d-]`)
	fuzz.Check(t, func(t *fuzz.T) {
		client := httpfuzz.NewClient(t, answer(200, jsonType, ""), acceptingAll(spec))
		request := client.Operation("POST /categories").Draw(t, "request")
		client.Do(request)
		for _, text := range []string{`"rank":9}`, `"rank":10}`, `"rank":4999}`, `"rank":5000}`, `"name":"aaaaaaaaa"`, `{}`} {
			t.Cover(0, text, strings.Contains(request.Body, text))
		}
		t.Cover(0, "a rank that is no number", notANumber.MatchString(request.Body))
		if strings.Contains(request.Body, `"id":`) {
			t.Fatal("a read-only field was sent")
		}
	}, fuzz.Seed(1), fuzz.Cases(3000))
}

func TestSequenceTakesTheIDThatThePathMeans(t *testing.T) {
	spec, mux := load(t, shopFile), http.NewServeMux()
	mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, `{"id":111222333}`) })
	mux.Handle("/v1/categories", answer(201, jsonType, `{"id":987654321}`))
	mux.Handle("/v1/categories/987654321/products", answer(500, jsonType, ""))
	check(func(t *fuzz.T) {
		fuzz.Machine{Commands: httpfuzz.NewClient(t, mux, acceptingAll(spec)).Commands()}.Run(t)
	}).FailedWith(t, "step 1 = POST /categories(", `step 2 = POST /categories/{id}/products(`, "/v1/categories/{{1.id}}/products", ")\n    replay")
}

func TestUnknownOperation(t *testing.T) {
	operation := func(options httpfuzz.Options) func(*fuzz.T) {
		return func(t *fuzz.T) { httpfuzz.NewClient(t, http.NotFoundHandler(), options).Operation("GET /login") }
	}
	check(operation(httpfuzz.Options{})).FailedWith(t, "Options.Spec, which is nil")
	check(operation(httpfuzz.Options{Spec: load(t, shopFile)})).FailedWith(t, `no operation "GET /login"`, `"POST /login"`)
}
