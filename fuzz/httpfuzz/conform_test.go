package httpfuzz_test

import (
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/gnaw-fuzz/gnaw/fuzz"
	"github.com/gnaw-fuzz/gnaw/fuzz/httpfuzz"
)

var versions = []string{"3.0.3", "3.1.0"}

// specOf returns a spec with these paths, which may refer to these schemas.
func specOf(t *testing.T, version, paths string) *httpfuzz.Spec {
	t.Helper()
	return load(t, write(t, "openapi: "+version+`
info: {title: T, version: "1"}
components:
  securitySchemes:
    bearer: {type: http, scheme: bearer}
    header: {type: apiKey, in: header, name: x-key}
    query: {type: apiKey, in: query, name: key}
    cookie: {type: apiKey, in: cookie, name: session}
  schemas:
    Login: {type: object, required: [id, pin], properties: {id: {type: integer, readOnly: true}, pin: {type: string, writeOnly: true}}}
    Tree: {type: object, properties: {size: {type: integer}, children: {type: array, items: {$ref: "#/components/schemas/Tree"}}}}
    Pet:
      oneOf: [{$ref: "#/components/schemas/Cat"}, {$ref: "#/components/schemas/Dog"}]
      discriminator: {propertyName: kind, mapping: {cat: "#/components/schemas/Cat", dog: "#/components/schemas/Dog"}}
    Cat: {type: object, properties: {lives: {type: integer, maximum: 9}}}
    Dog: {allOf: [{$ref: "#/components/schemas/Pet"}, {type: object}]}
`+paths))
}

func ref(name string) string { return `{$ref: "#/components/schemas/` + name + `"}` }

func replying(schema string) string {
	return `paths: {/: {get: {responses: {"200": {description: d, content: {application/json: {schema: ` + schema + `}}}}}}}`
}

func TestReplyBodies(t *testing.T) {
	for _, c := range []struct{ only, schema, right, wrong, problem string }{
		{"", "{type: integer, format: int64}", "9223372036854775807", "9223372036854775808", "64 bits"},
		{"", "{type: integer, format: int64}", "-9223372036854775808", "-9223372036854775809", "64 bits"},
		{"", "{type: integer, format: int32}", "2147483647", "2147483648", "32 bits"},
		{"", "{type: integer}", "1e30", "9007199254740992.5", "want integer"},
		{"", "{maximum: 9007199254740992}", "9007199254740992", "9007199254740993", "9007199254740993 breaks maximum: 9007199254740992"},
		{"", "{minimum: 9007199254740992, maximum: 9007199254740993}", "9007199254740993", "9007199254740994", "maximum: 9007199254740993"},
		{"", "{maximum: 9223372036854775807}", "9223372036854775807", "9223372036854775808", "maximum"},
		{"", "{enum: [1, 9007199254740993]}", "9007199254740993", "9007199254740992", "one of"},
		{"", "{multipleOf: 0.01}", "19.99", "19.999", "multipleOf"},
		{"", "{type: array, items: {}, uniqueItems: true}", "[9007199254740992,9007199254740993]", "[1,1.0]", "equal"},
		{"", "{type: array, items: {}, uniqueItems: true}", `[1,"1",[1],{"a":1},{"a":"1"},null,"<nil>"]`, `[{"a":[0],"b":1},{"b":1e0,"a":[-0]}]`, "equal"},
		{"", "{format: uuid}", `"00000000-0000-7000-C000-000000000000"`, `"nope"`, "uuid"},
		{"", "{format: email}", `"a+b@example.com"`, `"nope"`, "email"},
		{"", "{format: date}", `"2024-02-29"`, `"2025-02-29"`, "date"},
		{"", "{format: ipv4}", `"192.0.2.1"`, `"192.0.2"`, "ipv4"},
		{"", "{format: byte}", `"YQ=="`, `"a b"`, "base64"},
		{"", "{type: string, format: own}", `"a"`, "null", "want string"},
		{"", ref("Login"), `{"id":1}`, `{"id":1,"pin":"1"}`, "at /pin: the property is writeOnly"},
		{"", "{type: array, items: {allOf: [" + ref("Login") + ", {required: [pin]}]}}", `[{"id":1}]`, `[{"id":1,"pin":"1"}]`, "writeOnly"},
		{"", ref("Pet"), `{"kind":"dog","lives":10}`, `{"kind":"cat","lives":10}`, "at /lives"},
		{"", ref("Pet"), `{"kind":"cat"}`, `{"kind":"cow"}`, "at /kind"},
		{"3.0.3", "{type: integer, nullable: true, minimum: 1, exclusiveMinimum: true}", "null", "1", "exclusiveMinimum"},
		{"3.1.0", "{type: [integer, 'null'], exclusiveMaximum: 9007199254740993}", "9007199254740992", "9007199254740993", "exclusiveMaximum"},
		{"3.1.0", "{anyOf: [{type: 'null'}, " + ref("Tree") + "]}", "null", `{"size":"a"}`, "at /size"},
		{"3.1.0", "{type: array, prefixItems: [{const: 1}], items: false}", "[1]", "[1,2]", "at /1"},
	} {
		for _, version := range versions {
			if c.only != "" && c.only != version {
				continue
			}
			t.Run(version+c.schema, func(t *testing.T) {
				options := httpfuzz.Options{Spec: specOf(t, version, replying(c.schema))}
				send(answer(200, jsonType, c.right), options, root).Passed(t)
				send(answer(200, jsonType, c.wrong), options, root).FailedWith(t, "departs from the spec", c.problem, "gnaw cause: ")
			})
		}
	}
}

func TestEachDepartureHasOneCause(t *testing.T) {
	bodies := map[string]string{
		"a": `{"size":"a"}`, "deep": `{"children":[{},{"children":[{"size":true}]}]}`, "children": `{"children":1}`, "syntax": "{", "more": "[",
	}
	handler := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if body, ok := bodies[r.URL.RawQuery]; ok {
			answer(200, jsonType, body)(w, r)
		} else {
			answer(200, "text/"+r.URL.RawQuery, "")(w, r)
		}
	})
	wantCauses(t, handler, httpfuzz.Options{Spec: specOf(t, "3.0.3", replying(ref("Tree")))},
		[]string{"/?a", "/?deep"}, []string{"/?children"}, []string{"/?syntax", "/?more"}, []string{"/?csv", "/?xml"}, []string{"/x", "/y"})
}

func TestCorrectHandlersPass(t *testing.T) {
	const html = `{get: {responses: {"201": {description: d, content: {text/html: {}}}}}}`
	sniffed := func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusCreated)
		_, _ = io.WriteString(w, "<html>")
	}
	for _, c := range []struct{ spec, path string }{
		{"paths: {/a: " + html + "}", "/a"},
		{"paths: {/café/a b: " + html + "}", "/caf%C3%A9/a%20b"},
		{"paths: {/caf%c3%a9: " + html + "}", "/caf%c3%a9"},
		{"paths: {/a: {get: {}}}", "/a"},
		{`paths: {/a: {post: {requestBody: {content: {text/csv: null}}, responses: {"201": {description: d, content: {text/html: null}}}}}}`, "/a"},
		{"servers: [{url: v1}]\npaths: {/a: " + html + "}", "/v1/a"},
		{"servers: [{url: ./v1/}]\npaths: {/a: " + html + "}", "/v1/a"},
		{"servers: [{url: .}]\npaths: {/a: " + html + "}", "/a"},
		{"servers: [{url: 'https://a.invalid/{v}', variables: {v: {default: año}}}]\npaths: {/a: " + html + "}", "/a%C3%B1o/a"},
	} {
		options := httpfuzz.Options{Spec: specOf(t, "3.1.0", c.spec)}
		check(func(t *fuzz.T) {
			client := httpfuzz.NewClient(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if r.RequestURI != c.path {
					panic(fmt.Sprint("the request went to ", r.RequestURI))
				}
				sniffed(w, r)
			}), options)
			client.Commands()[0].Run(t)
		}).Passed(t, ": 201")
	}
	options := httpfuzz.Options{Spec: specOf(t, "3.0.3", "paths: {/café: "+html+"}")}
	send(sniffed, options, httpfuzz.Request{Path: "/café"}, httpfuzz.Request{Path: "/caf%c3%a9"}).Passed(t)

	options.Spec = specOf(t, "3.0.3", strings.Replace(replying("{type: integer}"), `"200"`, "default", 1))
	send(answer(204, "", ""), options, root).Passed(t)
	send(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", jsonType)
		w.Header().Set("Content-Encoding", "gzip")
		compressed := gzip.NewWriter(w)
		defer compressed.Close()
		_, _ = io.WriteString(compressed, "1")
	}, options, root).Passed(t)
}

func TestReplyHeaders(t *testing.T) {
	options := httpfuzz.Options{Spec: specOf(t, "3.0.3",
		`paths: {/: {get: {responses: {"200": {description: d, headers: {x-ids: {schema: {type: array, items: {type: integer, format: int32}}}}}}}}}`)}
	with := func(value string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("X-Ids", value) }
	}
	send(with("1, 2"), options, root).Passed(t)
	send(with("1,2147483648"), options, root).FailedWith(t, "the header x-ids", "32 bits")
}

func TestExpectedServerError(t *testing.T) {
	options := httpfuzz.Options{
		Spec:           specOf(t, "3.0.3", replying("{}")),
		Expected:       func(r httpfuzz.Reply) bool { return r.Status == http.StatusServiceUnavailable },
		PastValidation: func(httpfuzz.Reply) bool { return true },
	}
	send(answer(503, "", ""), options, root).Passed(t, "GET /: 503")
	send(answer(500, "", ""), options, root).FailedWith(t, "answered 500")
	options.PastValidation = nil
	send(answer(503, "", ""), options, root).Passed(t)
}
