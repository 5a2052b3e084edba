package auto

import (
	"cmp"
	"encoding/json"
	"go/types"
	"reflect"
	"slices"
	"strings"
)

const (
	// maxDocuments is how many JSON documents a target starts from, and maxJSONDepth how deep each goes.
	maxDocuments = 8
	maxJSONDepth = 4
)

// documents returns JSON with every field set, for each struct that the code decodes JSON into. Mutation takes long to
// spell out a field, and no time to change or drop one.
func (s *script) documents() (documents []string) {
	for call, fn := range s.calls {
		decodes := fn.Pkg() != nil && fn.Pkg().Path() == "encoding/json" && (fn.Name() == "Unmarshal" || fn.Name() == "Decode")
		if !decodes && !strings.HasSuffix(fn.Name(), "BindJSON") || len(call.Args) == 0 {
			continue
		}
		if t := s.Info.TypeOf(call.Args[len(call.Args)-1]); t != nil {
			if text := example(t, 0); strings.Contains(text, "{") && !slices.Contains(documents, text) && len(documents) < maxDocuments {
				documents = append(documents, text)
			}
		}
	}
	return documents
}

// example returns JSON that decodes into a type.
func example(t types.Type, depth int) string {
	if spelling(t) == "time.Time" {
		return `"2020-02-29T12:00:00Z"`
	} else if depth > maxJSONDepth {
		return "null"
	}
	switch u := t.Underlying().(type) {
	case *types.Pointer:
		return example(u.Elem(), depth)
	case *types.Slice:
		if isBytes(u) {
			return `"YQ=="`
		}
		return "[" + example(u.Elem(), depth+1) + "]"
	case *types.Map:
		return `{"1":` + example(u.Elem(), depth+1) + "}"
	case *types.Struct:
		var members []string
		for i := range u.NumFields() {
			tag, _, _ := strings.Cut(reflect.StructTag(u.Tag(i)).Get("json"), ",")
			if f := u.Field(i); f.Exported() && tag != "-" {
				key, _ := json.Marshal(cmp.Or(tag, f.Name())) // A string always can be.
				members = append(members, string(key)+":"+example(f.Type(), depth+1))
			}
		}
		return "{" + strings.Join(members, ",") + "}"
	case *types.Basic:
		if u.Info()&types.IsNumeric != 0 {
			return "1"
		} else if u.Info()&types.IsBoolean != 0 {
			return "true"
		}
	}
	return `"a"`
}
