package httpfuzz

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"mime"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
)

// A Spec is a loaded OpenAPI document. It does not change, so cases and tests may share it.
type Spec struct {
	doc        *openapi3.T
	operations []*operation // by path, then method
}

// operation is one method on one path.
type operation struct {
	*openapi3.Operation
	name       string // such as "GET /pets/{id}"
	method     string
	template   string // the path, with the server's base before it
	pattern    *regexp.Regexp
	parameters []*openapi3.Parameter // with those of the path item
}

var templateName = regexp.MustCompile(`\\\{[^/]*?\\\}`) // after regexp.QuoteMeta

func newSpec(doc *openapi3.T) (*Spec, error) {
	spec, items := &Spec{doc: doc}, doc.Paths.Map()
	for _, path := range slices.Sorted(maps.Keys(items)) {
		item := items[path]
		for _, method := range slices.Sorted(maps.Keys(item.Operations())) {
			op := &operation{Operation: item.GetOperation(method), name: method + " " + path, method: method}
			base, err := op.servers(item, doc).BasePath()
			if err != nil {
				return nil, fmt.Errorf("the server of %s: %w", op.name, err)
			}
			op.template = strings.TrimSuffix("/"+strings.Trim(base, "/"), "/") + path
			op.pattern = regexp.MustCompile("^" + templateName.ReplaceAllString(regexp.QuoteMeta(op.template), "[^/]+") + "$")
			op.inherit(item.Parameters)
			spec.operations = append(spec.operations, op)
		}
	}
	if len(spec.operations) == 0 {
		return nil, errors.New(`"paths" holds no operation`)
	}
	return spec, nil
}

func (op *operation) servers(item *openapi3.PathItem, doc *openapi3.T) openapi3.Servers {
	switch {
	case op.Servers != nil && len(*op.Servers) > 0:
		return *op.Servers
	case len(item.Servers) > 0:
		return item.Servers
	}
	return doc.Servers
}

func (op *operation) inherit(shared openapi3.Parameters) {
	for _, p := range shared {
		if op.Parameters.GetByInAndName(p.Value.In, p.Value.Name) == nil {
			op.parameters = append(op.parameters, p.Value)
		}
	}
	for _, p := range op.Parameters {
		op.parameters = append(op.parameters, p.Value)
	}
}

func (s *Spec) operation(name string) (*operation, error) {
	if i := slices.IndexFunc(s.operations, func(op *operation) bool { return op.name == name }); i >= 0 {
		return s.operations[i], nil
	}
	var names []string
	for _, op := range s.operations {
		names = append(names, op.name)
	}
	return nil, fmt.Errorf("the spec has no operation %q, only %q", name, names)
}

// match returns the operation that serves a request, or nil. As OpenAPI has it, /pets/mine goes before /pets/{id}.
func (s *Spec) match(method, path string) (best *operation) {
	for _, op := range s.operations {
		if op.method == method && op.pattern.MatchString(path) &&
			(best == nil || strings.Count(op.template, "{") < strings.Count(best.template, "{")) {
			best = op
		}
	}
	return best
}

// check returns how a reply departs from an operation, which is nil for a request outside the spec.
func (s *Spec) check(op *operation, method string, reply Reply) error {
	if op == nil {
		// Routers and middleware answer HEAD and OPTIONS by themselves.
		if reply.Status/100 == 2 && method != http.MethodHead && method != http.MethodOptions {
			return fmt.Errorf("it has no such operation, yet the status is %d", reply.Status)
		}
		return nil
	}
	response := cmp.Or(op.Responses.Status(reply.Status), op.Responses.Default())
	if response == nil {
		return fmt.Errorf("%s does not list the status %d", op.name, reply.Status)
	}
	// The library would refuse a body of any type that it cannot decode, so it gets only the headers.
	err := openapi3filter.ValidateResponse(context.Background(), &openapi3filter.ResponseValidationInput{
		RequestValidationInput: &openapi3filter.RequestValidationInput{
			Request: &http.Request{Method: method},
			Route:   &routers.Route{Spec: s.doc, Operation: op.Operation},
		},
		Status:  reply.Status,
		Header:  reply.Header,
		Options: &openapi3filter.Options{ExcludeResponseBody: true},
	})
	if err != nil {
		headline, _, _ := strings.Cut(err.Error(), "\n")
		return errors.New(headline)
	}
	if content := response.Value.Content; len(content) > 0 && method != http.MethodHead {
		return s.checkBody(content, reply)
	}
	return nil
}

func (s *Spec) checkBody(content openapi3.Content, reply Reply) error {
	contentType := reply.Header.Get("Content-Type")
	media := content.Get(contentType)
	for _, listed := range slices.Sorted(maps.Keys(content)) {
		if media == nil && baseType(listed) == baseType(contentType) {
			media = content[listed]
		}
	}
	if media == nil {
		return fmt.Errorf("the Content-Type of a %d is %q, not one of %q", reply.Status, contentType, slices.Sorted(maps.Keys(content)))
	}
	if !isJSON(contentType) {
		return nil
	}
	var body any
	if err := json.Unmarshal(reply.Body, &body); err != nil {
		return fmt.Errorf("the body is not JSON: %w", err)
	}
	if media.Schema == nil {
		return nil
	}
	options := []openapi3.SchemaValidationOption{openapi3.VisitAsResponse(), openapi3.SetSchemaErrorMessageCustomizer(describe)}
	if s.doc.IsOpenAPI31OrLater() {
		options = append(options, openapi3.EnableJSONSchema2020())
	}
	return media.Schema.Value.VisitJSON(body, options...)
}

// describe leaves out the schema and the value, which the library would print whole.
func describe(err *openapi3.SchemaError) string {
	reason := err.Reason
	if reason == "" {
		reason = "it fails the schema's " + err.SchemaField
	}
	return fmt.Sprintf("at /%s: %s", strings.Join(err.JSONPointer(), "/"), reason)
}

// baseType returns a media type without its parameters, or "" if it is malformed.
func baseType(contentType string) string {
	base, _, _ := mime.ParseMediaType(contentType)
	return base
}

func isJSON(contentType string) bool {
	base := baseType(contentType)
	return base == "application/json" || strings.HasSuffix(base, "+json")
}
