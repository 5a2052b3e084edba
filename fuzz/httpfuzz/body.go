package httpfuzz

import (
	"cmp"
	"io"
	"maps"
	"mime/multipart"
	"net/textproto"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/gnaw-fuzz/gnaw/fuzz"
)

// bodyType returns the media type that requests use: JSON if the operation takes it, then a form, then any.
func (op *operation) bodyType() (string, *openapi3.MediaType) {
	if op.RequestBody == nil || len(op.RequestBody.Value.Content) == 0 {
		return "", nil
	}
	content := op.RequestBody.Value.Content
	types := slices.Sorted(maps.Keys(content))
	i := slices.IndexFunc(types, isJSON)
	if i < 0 {
		i = max(0, slices.Index(types, formType))
	}
	media := content[types[i]]
	if media == nil {
		return "", nil
	}
	return concreteType(types[i], schemaOf(media.Schema)), media
}

func (d *draft) setBody(t *fuzz.T, contentType string, media *openapi3.MediaType, value any) {
	switch baseType(contentType) {
	case formType:
		var pairs []string
		for _, p := range formParts(t, media, value, escapeAround) {
			pairs = append(pairs, escape(p.name)+"="+p.text)
		}
		d.Body, contentType = strings.Join(pairs, "&"), formType
	case multipartType:
		d.Body, contentType = multipartBody(formParts(t, media, value, verbatim))
	default:
		d.Body = textAs(t, contentType, value)
	}
	if contentType != jsonType {
		d.addHeader("Content-Type", contentType)
	}
}

// A formPart is a field of a form, with what only a multipart body says of it.
type formPart struct {
	formField
	contentType string // "" for plain text
	file        bool
}

// formParts follows OpenAPI's Encoding Object. A member with a style is written as in a query.
// Any other has a part for each of its elements, in which an object is JSON.
func formParts(t *fuzz.T, media *openapi3.MediaType, value any, write func(string) string) (parts []formPart) {
	members, _ := value.(object)
	for _, name := range slices.Sorted(maps.Keys(members)) {
		encoding := cmp.Or(media.Encoding[name], &openapi3.Encoding{})
		if encoding.Style != "" || encoding.Explode != nil || encoding.AllowReserved {
			for _, f := range styled(t, name, encoding.SerializationMethod(), members[name], write) {
				parts = append(parts, formPart{formField: f})
			}
			continue
		}
		contentType, file := partType(encoding, elementSchema(schemaOf(media.Schema), name))
		for _, element := range elementsOf(members[name]) {
			p := formPart{formField{name, write(plainText(t, element))}, contentType, file}
			if _, isObject := element.(object); !file && (isJSON(contentType) || isObject && contentType == "") {
				p.text, p.contentType = write(mustEncode(t, element)), cmp.Or(contentType, jsonType)
			}
			parts = append(parts, p)
		}
	}
	return parts
}

// partType returns the media type that the spec gives a part, if any, and whether the part is a file.
func partType(encoding *openapi3.Encoding, schema *openapi3.Schema) (contentType string, file bool) {
	listed, _, _ := strings.Cut(encoding.ContentType, ",")
	contentType = concreteType(cmp.Or(strings.TrimSpace(listed), schema.ContentMediaType), schema)
	if isBinary(schema) || typeOf(schema) == "" && contentType != "" && !isJSON(contentType) {
		return cmp.Or(contentType, binaryType), true
	}
	return contentType, false
}

// elementSchema returns the schema of a form's member, or of its elements if it is an array.
func elementSchema(form *openapi3.Schema, name string) *openapi3.Schema {
	for _, part := range allParts(form) {
		if member := part.Properties[name]; member != nil {
			return schemaOf(cmp.Or(member.Value.Items, member))
		}
	}
	return anySchema
}

func multipartBody(parts []formPart) (body, contentType string) {
	// The boundary is fixed, so that a case always gives the same request.
	// Neither it nor a write to a strings.Builder can fail.
	var text strings.Builder
	w := multipart.NewWriter(&text)
	_ = w.SetBoundary("gnaw-5f0c2b7e91d4")
	for _, p := range parts {
		if p.contentType == "" {
			_ = w.WriteField(p.name, p.text)
			continue
		}
		disposition := multipart.FileContentDisposition(p.name, "file")
		if !p.file {
			disposition = strings.TrimSuffix(disposition, `; filename="file"`)
		}
		part, _ := w.CreatePart(textproto.MIMEHeader{"Content-Disposition": {disposition}, "Content-Type": {p.contentType}})
		_, _ = io.WriteString(part, p.text)
	}
	_ = w.Close()
	return text.String(), w.FormDataContentType()
}
