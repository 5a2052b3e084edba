package httpfuzz

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
)

// checkReply returns how a reply departs from the spec, or nil. If the test expects its status, the spec need not list it.
func (s *Spec) checkReply(e *exchange, expected bool) *problem {
	reply, method := *e.reply, e.request.Method
	if e.op == nil {
		// Routers and middleware answer HEAD and OPTIONS by themselves.
		if reply.succeeded() && method != http.MethodHead && method != http.MethodOptions {
			return &problem{fmt.Sprintf("it has no such operation, yet the status is %d", reply.Status), "it has no such operation"}
		}
		return nil
	}
	response := e.op.response(reply.Status)
	switch {
	case response != nil:
	case expected || e.op.Responses.Len() == 0: // OpenAPI 3.1 lets an operation list none
		return nil
	default:
		return &problem{fmt.Sprintf("%s does not list the status %d", e.op.name, reply.Status), fmt.Sprintf("the status %d is not listed", reply.Status)}
	}
	found := s.checkHeaders(response.Headers, reply.Header)
	if found == nil && len(response.Content) > 0 && method != http.MethodHead && allowsBody(reply.Status) {
		found = s.checkReplyBody(response.Content, reply)
	}
	if found != nil {
		found.cause = fmt.Sprintf("in a %d, %s", reply.Status, found.cause)
	}
	return found
}

// response returns what the operation says of a status, or nil.
func (op *operation) response(status int) *openapi3.Response {
	if op.Responses.Len() == 0 {
		return nil
	}
	if ref := cmp.Or(op.Responses.Status(status), op.Responses.Default()); ref != nil {
		return ref.Value
	}
	return nil
}

func (s *Spec) checkHeaders(listed openapi3.Headers, header http.Header) *problem {
	for _, name := range slices.Sorted(maps.Keys(listed)) {
		p, texts := &listed[name].Value.Parameter, header.Values(name)
		schema := parameterSchema(p)
		switch {
		case strings.EqualFold(name, "Content-Type"), strings.EqualFold(name, "Date"):
			// OpenAPI says to ignore the first, and a server adds the second.
		case texts == nil && p.Required:
			text := fmt.Sprintf("header %q missing", name)
			return &problem{text, text}
		case texts == nil, len(p.Content) == 0 && mayBe(schema, openapi3.TypeObject):
		default:
			if v := s.replies.checkText(schema, true, textual{texts, ",", strings.TrimSpace}); v != nil {
				return problemIn("the header "+name, v)
			}
		}
	}
	return nil
}

func (s *Spec) checkReplyBody(content openapi3.Content, reply Reply) *problem {
	contentType := reply.Header.Get("Content-Type")
	media := mediaFor(content, contentType)
	if media == nil {
		text := fmt.Sprintf("the Content-Type of a %d is %q, not one of %q", reply.Status, contentType, slices.Sorted(maps.Keys(content)))
		return &problem{text, "the Content-Type is not listed"}
	}
	text, err := reply.Body, error(nil)
	switch encoding := reply.Header.Get("Content-Encoding"); {
	case !isJSON(contentType):
		return nil
	case encoding == "gzip":
		text, err = gunzip(text)
	case encoding != "" && encoding != "identity":
		return nil
	}
	body, syntaxErr := decodeJSON(text)
	if err := cmp.Or(err, syntaxErr); err != nil {
		return &problem{"the body is not JSON: " + err.Error(), "the body is not JSON"}
	}
	return problemIn("the body", s.replies.check(schemaOf(media.Schema), body))
}

func gunzip(compressed []byte) ([]byte, error) {
	reader, err := gzip.NewReader(bytes.NewReader(compressed))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(io.LimitReader(reader, maxReplyLen))
}
