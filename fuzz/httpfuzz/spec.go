package httpfuzz

import (
	"errors"
	"fmt"
	"maps"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
)

// A Spec is a loaded OpenAPI document. It does not change, so cases and tests may share it.
type Spec struct {
	operations        []*operation // by path, then method
	schemes           openapi3.SecuritySchemes
	requests, replies *validator
}

// operation is one method on one path.
type operation struct {
	*openapi3.Operation
	name       string // such as "GET /pets/{id}"
	method     string
	template   string         // the path, escaped, with the server's base before it
	pattern    *regexp.Regexp // of the escaped paths that it serves, with a group for each of names
	names      []string
	parameters []*openapi3.Parameter // with those of the path item
	secured    bool
}

func newSpec(doc *openapi3.T, bounds exactBounds) (*Spec, error) {
	spec, items := &Spec{schemes: securitySchemes(doc)}, doc.Paths.Map()
	for _, path := range slices.Sorted(maps.Keys(items)) {
		item := items[path]
		for _, method := range slices.Sorted(maps.Keys(item.Operations())) {
			op := &operation{Operation: item.GetOperation(method), name: method + " " + path, method: method}
			base, err := basePath(op.servers(item, doc))
			if err != nil {
				return nil, fmt.Errorf("the server of %s: %w", op.name, err)
			}
			op.setPath(base + path)
			op.inherit(item.Parameters)
			op.secured = needsCredentials(op, doc)
			spec.operations = append(spec.operations, op)
		}
	}
	if len(spec.operations) == 0 {
		return nil, errors.New(`"paths" holds no operation`)
	}
	var err error
	if spec.requests, err = newValidator(doc, bounds, inRequest); err != nil {
		return nil, err
	}
	spec.replies, err = newValidator(doc, bounds, inReply)
	return spec, err
}

// basePath returns the path of the first server, with no slash at its end.
// A relative URL starts at the root, as if the spec were served from there.
func basePath(servers openapi3.Servers) (string, error) {
	if len(servers) == 0 {
		return "", nil
	}
	address := servers[0].URL
	for name, variable := range servers[0].Variables {
		address = strings.ReplaceAll(address, "{"+name+"}", variable.Default)
	}
	base, err := (&url.URL{Path: "/"}).Parse(address)
	if err != nil {
		return "", err
	}
	return strings.TrimSuffix(base.EscapedPath(), "/"), nil
}

var (
	templateName = regexp.MustCompile(`\{[^/]*?\}`)
	escapedByte  = regexp.MustCompile(`%[[:xdigit:]]{2}`)
)

// setPath takes a path whose characters may be escaped or not.
func (op *operation) setPath(template string) {
	names, pattern := templateName.FindAllString(template, -1), ""
	for i, literal := range templateName.Split(template, -1) {
		// With RawPath set, a literal that is escaped already stays as it is.
		literal = (&url.URL{Path: unescapePath(literal), RawPath: literal}).EscapedPath()
		op.template += literal
		pattern += escapedByte.ReplaceAllString(regexp.QuoteMeta(literal), "(?i:$0)")
		if i < len(names) {
			op.template, pattern = op.template+names[i], pattern+"([^/]+)"
			op.names = append(op.names, strings.Trim(names[i], "{}"))
		}
	}
	op.pattern = regexp.MustCompile("^" + pattern + "$")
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

// pathValue returns what a path that the operation serves has for a parameter, still escaped. It reports false
// for one that shares its segment, as in {name}.{type}, since a router may split that elsewhere.
func (op *operation) pathValue(name, path string) (string, bool) {
	alone := slices.ContainsFunc(strings.Split(op.template, "/"), func(segment string) bool {
		return strings.Contains(segment, "{"+name+"}") && strings.Count(segment, "{") == 1
	})
	return op.pattern.FindStringSubmatch(path)[1+slices.Index(op.names, name)], alone
}

// lastName returns the parameter that is the last segment of the operation's path, or "".
func (op *operation) lastName() string {
	if n := len(op.names); n > 0 && path.Base(op.template) == "{"+op.names[n-1]+"}" {
		return op.names[n-1]
	}
	return ""
}
