package httpfuzz

import (
	"net/http"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
)

// needsCredentials reports whether each way to call an operation takes credentials that a handler can see.
func needsCredentials(op *operation, doc *openapi3.T) bool {
	ways := doc.Security
	if op.Security != nil {
		ways = *op.Security
	}
	schemes := securitySchemes(doc)
	isOpen := func(way openapi3.SecurityRequirement) bool {
		for name := range way {
			if scheme := schemes[name]; scheme != nil && scheme.Value.Type != "mutualTLS" {
				return false
			}
		}
		return true
	}
	// A browser's preflight never has credentials, whatever the spec's default says.
	return len(ways) > 0 && !slices.ContainsFunc(ways, isOpen) && op.method != http.MethodOptions
}

func securitySchemes(doc *openapi3.T) openapi3.SecuritySchemes {
	if doc.Components == nil {
		return nil
	}
	return doc.Components.SecuritySchemes
}

// withoutCredentials returns r without those of any of the spec's schemes.
func (s *Spec) withoutCredentials(r Request) Request {
	isKey := func(in, name string) bool {
		for _, scheme := range s.schemes {
			if key := scheme.Value; key.In == in && (key.Name == name || in == openapi3.ParameterInHeader && strings.EqualFold(key.Name, name)) {
				return true
			}
		}
		return false
	}
	r.Header = r.Header.Clone()
	for name := range r.Header {
		if name == "Authorization" || isKey(openapi3.ParameterInHeader, name) {
			delete(r.Header, name)
		}
	}
	kept := withoutCookies(strings.Join(r.Header["Cookie"], "; "), func(name string) bool { return isKey(openapi3.ParameterInCookie, name) })
	if r.Header.Del("Cookie"); kept != "" {
		r.Header.Set("Cookie", kept)
	}
	if path, query, ok := strings.Cut(r.Path, "?"); ok {
		pairs := slices.DeleteFunc(strings.Split(query, "&"), func(pair string) bool {
			name, _, _ := strings.Cut(pair, "=")
			return isKey(openapi3.ParameterInQuery, unescapeQuery(name))
		})
		r.Path = strings.TrimSuffix(path+"?"+strings.Join(pairs, "&"), "?")
	}
	return r
}
