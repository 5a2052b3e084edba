package httpfuzz

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"mime"
	"mime/multipart"
	"net/http"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
)

// checkRequest returns how a request breaks its operation's schemas beyond doubt, or nil. It reads the request
// as it was sent, so that an example is judged as its case was. The caller's own headers count as right.
func (s *Spec) checkRequest(e *exchange, common http.Header) *problem {
	for _, p := range e.op.parameters {
		if isGiven(p, common) || isHeader(p, "Authorization") {
			continue
		}
		if found := s.checkParameter(p, e); found != nil {
			return problemIn(fmt.Sprintf("the %s parameter %s", p.In, p.Name), found)
		}
	}
	if e.op.RequestBody == nil {
		return nil
	}
	return problemIn("the body", s.checkRequestBody(e.op, e.request))
}

func (s *Spec) checkParameter(p *openapi3.Parameter, e *exchange) *violation {
	schema, how := parameterSchema(p), serialization(p)
	if how.Style == openapi3.SerializationDeepObject {
		query, members := textsByName(e.url.RawQuery, "&"), map[string][]string{}
		for name, texts := range query {
			if member, ok := strings.CutPrefix(name, p.Name+"["); ok {
				members[strings.TrimSuffix(member, "]")] = texts
			}
		}
		if len(members) == 0 && !p.Required {
			return nil
		}
		return s.checkMembers(schema, nil, members, unescapeQuery)
	}
	if len(p.Content) == 0 && mayBe(schema, openapi3.TypeObject) {
		return nil // its members cannot be told from their names, or from other parameters
	}
	value := textual{separator: separator(how)}
	switch p.In {
	case openapi3.ParameterInQuery:
		value.texts, value.unescape = textsByName(e.url.RawQuery, "&")[p.Name], unescapeQuery
	case openapi3.ParameterInHeader:
		value.texts, value.unescape = e.request.Header.Values(p.Name), strings.TrimSpace
	case openapi3.ParameterInCookie:
		value.texts, value.unescape = textsByName(strings.Join(e.request.Header["Cookie"], ";"), ";")[p.Name], verbatim
		if s.requests.checkText(schema, p.Required, value) == nil {
			return nil
		}
		value.unescape = unescapePath // some servers do, and some do not
	case openapi3.ParameterInPath:
		text, certain := e.op.pathValue(p.Name, e.url.EscapedPath())
		if !certain {
			return nil
		}
		value.texts, value.unescape = []string{text}, unescapePath
		switch how.Style {
		case openapi3.SerializationLabel:
			value.texts[0] = strings.TrimPrefix(text, ".")
		case openapi3.SerializationMatrix:
			value.texts = textsByName(text, ";")[p.Name]
		}
	default:
		return nil
	}
	return s.requests.checkText(schema, p.Required, value)
}

func (s *Spec) checkRequestBody(op *operation, r Request) *violation {
	body, contentType := op.RequestBody.Value, r.Header.Get("Content-Type")
	if usual, _ := op.bodyType(); r.Body == "" && (contentType == "" || isJSON(contentType)) {
		if body.Required && isJSON(usual) {
			return &violation{keyword: "required", text: "it is missing"}
		}
		return nil
	}
	media := mediaFor(body.Content, contentType)
	if media == nil || media.Schema == nil || r.Body == "" && !body.Required || r.Header.Get("Content-Encoding") != "" {
		return nil
	}
	switch schema := media.Schema.Value; {
	case isJSON(contentType):
		value, err := decodeJSON([]byte(r.Body))
		switch {
		case err != nil:
			return &violation{keyword: "the syntax of JSON", text: "it is not JSON: " + err.Error()}
		case value == nil:
			return s.requests.check(schema, nil, object{}, []any{}) // as encoding/json reads it
		}
		return s.requests.check(schema, value)
	case baseType(contentType) == formType:
		return s.checkMembers(schema, media.Encoding, textsByName(r.Body, "&"), unescapeQuery)
	case baseType(contentType) == multipartType:
		return s.checkMembers(schema, media.Encoding, partsByName(r.Body, contentType), verbatim)
	}
	return nil
}

// checkMembers checks an object whose members travel as texts of their own. It passes over members that are objects.
func (s *Spec) checkMembers(schema *openapi3.Schema, encodings map[string]*openapi3.Encoding, members map[string][]string, unescape func(string) string) *violation {
	for _, part := range allParts(schema) {
		for _, name := range slices.Sorted(maps.Keys(part.Properties)) {
			property := part.Properties[name].Value
			if inRequest.leavesOut(property) || mayBe(property, openapi3.TypeObject) {
				continue
			}
			value := textual{members[name], separator(encodings[name].SerializationMethod()), unescape}
			if v := s.requests.checkText(property, slices.Contains(part.Required, name), value); v != nil {
				return &violation{field: cmp.Or(v.field, name), keyword: v.keyword, text: "in " + name + ": " + v.text}
			}
		}
	}
	return nil
}

// partsByName returns the parts of a multipart body, as far as it can be read.
func partsByName(body, contentType string) map[string][]string {
	_, parameters, _ := mime.ParseMediaType(contentType)
	parts, reader := map[string][]string{}, multipart.NewReader(strings.NewReader(body), parameters["boundary"])
	for part, err := reader.NextPart(); err == nil; part, err = reader.NextPart() {
		text, _ := io.ReadAll(part)
		parts[part.FormName()] = append(parts[part.FormName()], string(text))
	}
	return parts
}
