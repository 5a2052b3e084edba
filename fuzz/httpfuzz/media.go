package httpfuzz

import (
	"cmp"
	"maps"
	"mime"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
)

const (
	jsonType      = "application/json"
	formType      = "application/x-www-form-urlencoded"
	multipartType = "multipart/form-data"
	binaryType    = "application/octet-stream"
)

// baseType returns a media type without its parameters, or "" if it is malformed.
func baseType(contentType string) string {
	base, _, _ := mime.ParseMediaType(contentType)
	return base
}

func isJSON(contentType string) bool {
	base := baseType(contentType)
	return base == jsonType || strings.HasSuffix(base, "+json")
}

// mediaFor returns the entry that a Content-Type falls under, or nil.
func mediaFor(content openapi3.Content, contentType string) *openapi3.MediaType {
	media := content.Get(contentType)
	for _, listed := range slices.Sorted(maps.Keys(content)) {
		if media == nil && baseType(listed) == baseType(contentType) {
			media = cmp.Or(content[listed], openapi3.NewMediaType()) // a file may give a type no value
		}
	}
	return media
}

// isBinary reports whether a schema is that of a file, as OpenAPI 3.0 or 3.1 writes it.
func isBinary(schema *openapi3.Schema) bool {
	return slices.ContainsFunc(allParts(schema), func(s *openapi3.Schema) bool { return s.Format == "binary" || s.ContentMediaType != "" })
}

// commonTypes has a media type for each range that holds no JSON.
var commonTypes = map[string]string{
	"image": "image/png", "audio": "audio/mpeg", "video": "video/mp4", "font": "font/woff2", "text": "text/plain", "multipart": multipartType,
}

// concreteType returns a type within a range such as image/*, since a request cannot be of a range.
func concreteType(listed string, schema *openapi3.Schema) string {
	family, _, _ := strings.Cut(listed, "/")
	switch {
	case !strings.Contains(listed, "*"):
		return listed
	case commonTypes[family] == "" && isBinary(schema):
		return binaryType
	}
	return cmp.Or(commonTypes[family], jsonType)
}
