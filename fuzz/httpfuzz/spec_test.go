package httpfuzz_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/gnaw-fuzz/gnaw/fuzz"
	"github.com/gnaw-fuzz/gnaw/fuzz/httpfuzz"
)

const pets = `openapi: 3.0.3
info: {title: Pets, version: "1"}
paths:
  /pets/{id}:
    get:
      parameters: [{name: id, in: path, required: true, schema: {type: integer}}]
      responses:
        "200":
          description: A pet
          content:
            application/vnd.pet+json:
              schema: {type: object, required: [age], properties: {age: {type: integer, minimum: 0}}}
            text/html: {schema: {type: string}}
            image/*: {}
        "303":
          description: Another pet
          headers: {Location: {required: true, schema: {type: string}}}
  /pets/mine:
    get:
      responses: {2XX: {description: Mine}}
`

func write(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "my api.yaml")
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestRepliesMustMatchTheSpec(t *testing.T) {
	const petType = "application/vnd.pet+json; charset=utf-8"
	for _, version := range []string{"3.0.3", "3.1.0"} {
		options := httpfuzz.Options{Spec: load(t, write(t, strings.Replace(pets, "3.0.3", version, 1)))}
		for _, c := range []struct {
			path    string
			handler http.HandlerFunc
			problem string
		}{
			{"/pets/1", answer(200, petType, `{"age":3}`), ""},
			{"/pets/1", answer(200, "text/html; charset=utf-8", "<p>Rex"), ""},
			{"/pets/1", answer(200, "image/png", "\x89PNG"), ""},
			{"/pets/mine", answer(204, "", ""), ""},
			{"/pets/1", answer(200, petType, `{"age":-3}`), "/age"},
			{"/pets/1", answer(200, petType, `{}`), "age"},
			{"/pets/1", answer(200, petType, `{"age":3}}`), "the body is not JSON"},
			{"/pets/1", answer(200, "text/csv", "3"), `the Content-Type of a 200 is "text/csv"`},
			{"/pets/1", answer(204, "", ""), "GET /pets/{id} does not list the status 204"},
			{"/pets/1", answer(303, "", ""), `header "Location" missing`},
			{"/admin", answer(200, "", ""), "no such operation"},
		} {
			if run := send(c.handler, options, httpfuzz.Request{Path: c.path}); c.problem == "" {
				run.Passed(t, "# GET /pets/")
			} else {
				run.FailedWith(t, "departs from the spec", c.problem, "> GET "+c.path, "curl")
			}
		}
	}
}

func TestSpecAsPeopleSaveIt(t *testing.T) {
	const asJSON = `{"openapi": "3.0.3", "info": {"title": "Pets", "version": "1"},
	"paths": {"/pets/mine": {"get": {"responses": {"200": {"description": "Mine"}}}}}}`
	for _, text := range []string{pets, asJSON} {
		spec := load(t, write(t, "\ufeff"+strings.ReplaceAll("\n"+text, "\n", "\r\n")))
		send(answer(200, "", ""), httpfuzz.Options{Spec: spec}, httpfuzz.Request{Path: "/pets/mine"}).Passed(t, "GET /pets/mine: 200")
	}
}

func TestSchemasOfOpenAPI31(t *testing.T) {
	spec := load(t, write(t, strings.NewReplacer(
		"3.0.3", "3.1.0",
		"schema: {type: integer}}", "schema: {type: integer, exclusiveMinimum: 4, exclusiveMaximum: 6}}, {name: v, in: query, required: true, schema: {const: 2}}",
	).Replace(pets)))
	fuzz.Check(t, func(t *fuzz.T) {
		client := httpfuzz.NewClient(t, answer(200, "image/png", ""), acceptingAll(spec))
		request := client.Operation("GET /pets/{id}").Draw(t, "request")
		client.Do(request)
		t.Cover(70, "the only valid request", request.Path == "/pets/5?v=2")
	}, fuzz.Seed(1))
}

func TestBadSpecNamesThePlace(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a remote file was fetched") }))
	defer server.Close()
	const html = "{schema: {type: string}}"
	for _, c := range []struct {
		old, new string
		want     []string
	}{
		{html, `{schema: {$ref: "` + server.URL + `/pet.yaml#/Pet"}}`, []string{"my api.yaml:13 refers to the remote file " + server.URL}},
		{html, `{schema: {$ref: "#/components/schemas/Pet"}}`, []string{"#/components/schemas/Pet"}},
		{html, `{schema: {$ref: "absent.yaml"}}`, []string{"absent.yaml"}},
		{"type: integer, minimum", "type: intger, minimum", []string{"/pets/{id}", "GET", "intger"}},
		{"name: id", "name: key", []string{"GET /pets/{id}", "path parameters"}},
		{"description: A pet", "description: A: pet", []string{"line 9"}},
		{"openapi: 3.0.3", `swagger: "2.0"`, []string{"Swagger 2"}},
		{regexp.MustCompile(`(?s)paths:.*`).FindString(pets), "paths: {}", []string{"no operation"}},
	} {
		_, err := httpfuzz.LoadSpec(write(t, strings.Replace(pets, c.old, c.new, 1)))
		for _, want := range append(c.want, "my api.yaml") {
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("with %s, the error lacks %q: %v", c.new, want, err)
			}
		}
	}
}
