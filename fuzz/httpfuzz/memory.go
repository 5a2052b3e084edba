package httpfuzz

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	word            = regexp.MustCompile(`^[\w.-]+$`)
	reference       = regexp.MustCompile(`\{\{\d+\.[\w.-]+\}\}`)
	bodyReference   = regexp.MustCompile(`"` + reference.String() + `"|` + reference.String())
	identifierName  = regexp.MustCompile(`(^|[_-])(?i:ids?)$|[a-z0-9](Id|ID)s?$`)
	nameSeparators  = strings.NewReplacer("_", "", "-", "")
	variableEndings = []string{"ies", "es", "s", "e", "y"} // what differs between a noun and its plural
)

func isReference(text string) bool { return text != "" && reference.FindString(text) == text }

// memory holds the strings and numbers of a case's successful replies.
// Most cases never ask for one, so a reply is read only when one does.
type memory struct {
	unread []source
	values []remembered
}

type source struct {
	number int // of the request, from 1
	path   string
	reply  Reply
}

type remembered struct {
	reference     string // such as {{2.items.0.id}}
	canonicalName string
	ownID         bool // it is the ID of the object that holds it
	value         any  // a string or a json.Number
}

// maxElements keeps a long listing from crowding out what the sequence has made.
// It counts from each end, where the newest elements are.
const maxElements = 8

func (m *memory) learn(number int, path string, reply Reply) {
	if reply.Status < http.StatusBadRequest {
		m.unread = append(m.unread, source{number, path, reply})
	}
}

func (m *memory) all() []remembered {
	for _, s := range m.unread {
		at, owner := strconv.Itoa(s.number), path.Base(s.path)
		m.walk(s.reply.value(), at, owner, "")
		if location, err := url.Parse(s.reply.Header.Get("Location")); err == nil && location.Path != "" {
			m.walk(path.Base(location.Path), at+".Location", owner, "id")
		}
	}
	m.unread = nil
	return m.values
}

// walk remembers v, which is the field key of the object called owner. The root has no key.
func (m *memory) walk(v any, at, owner, key string) {
	switch v := v.(type) {
	case map[string]any:
		if key != "" && !slices.Contains([]string{"data", "items", "result", "results"}, key) {
			owner = key
		}
		for _, key := range slices.Sorted(maps.Keys(v)) {
			if word.MatchString(key) {
				m.walk(v[key], at+"."+key, owner, key)
			}
		}
	case []any:
		for i, element := range v {
			if i < maxElements || i >= len(v)-maxElements {
				m.walk(element, at+"."+strconv.Itoa(i), owner, key)
			}
		}
	case string, json.Number:
		if key != "" && v != "" {
			m.values = append(m.values, remembered{"{{" + at + "}}", canonicalName(owner, key), normal(key) == "id", v})
		}
	}
}

func normal(name string) string { return strings.ToLower(nameSeparators.Replace(name)) }

// canonicalName is the same for bookingId, booking_ids, and the id of one of the bookings.
func canonicalName(owner, name string) string {
	noun, isID := strings.CutSuffix(strings.TrimSuffix(normal(name), "s"), "id")
	if !isID {
		return normal(name)
	}
	if noun == "" {
		noun = normal(owner)
	}
	for _, ending := range variableEndings {
		noun = strings.TrimSuffix(noun, ending)
	}
	return noun + " id"
}

// find returns a reference to each distinct value that has this name, or is what the name means.
func (m *memory) find(name string) []string {
	if normal(name) == "id" {
		return m.references(func(r remembered) bool { return r.ownID })
	}
	want := canonicalName("", name)
	return m.references(func(r remembered) bool { return r.canonicalName == want })
}

// findForPath is find for the parameter that follows the segment owner in a path.
// Names in paths vary, so if none fits, any object's own ID may.
func (m *memory) findForPath(owner, name string) []string {
	want := canonicalName(owner, name)
	if found := m.references(func(r remembered) bool { return r.canonicalName == want }); len(found) > 0 {
		return found
	}
	return m.find("id")
}

func (m *memory) references(fits func(remembered) bool) []string {
	var found []string
	seen := map[any]bool{}
	for _, r := range m.all() {
		if fits(r) && !seen[r.value] {
			seen[r.value], found = true, append(found, r.reference)
		}
	}
	return found
}

// resolve puts values in the place of references. It changes r's header.
func (m *memory) resolve(r Request) (Request, error) {
	var err error
	replace := func(text string, pattern *regexp.Regexp, write func(match string, value any) string) string {
		if !strings.Contains(text, "{{") {
			return text
		}
		return pattern.ReplaceAllStringFunc(text, func(match string) string {
			name := strings.Trim(match, `"`)
			i := slices.IndexFunc(m.all(), func(r remembered) bool { return r.reference == name })
			if i < 0 {
				err = fmt.Errorf("no earlier reply holds %s", name)
				return match
			}
			return write(match, m.values[i].value)
		})
	}
	r.Path = replace(r.Path, reference, func(_ string, v any) string { return escape(fmt.Sprint(v)) })
	for _, values := range r.Header {
		for i := range values {
			values[i] = replace(values[i], reference, func(_ string, v any) string { return headerValue(fmt.Sprint(v)) })
		}
	}
	r.Body = replace(r.Body, bodyReference, func(match string, v any) string {
		text, _ := encodeJSON(v) // it came from JSON
		switch {
		case r.Header.Get("Content-Type") == formType:
			return escape(fmt.Sprint(v))
		case match[0] == '"':
			return text // a number stays a number
		}
		return strings.TrimSuffix(strings.TrimPrefix(text, `"`), `"`)
	})
	return r, err
}

// escapeAround is escape for a text that may have references within it, as JSON in a query may.
func escapeAround(text string) string {
	at := reference.FindStringIndex(text)
	if at == nil {
		return escape(text)
	}
	return escape(text[:at[0]]) + text[at[0]:at[1]] + escapeAround(text[at[1]:])
}

// escape makes text safe in a path and in a query alike, and leaves a reference as it is.
func escape(text string) string {
	if isReference(text) {
		return text
	}
	return strings.ReplaceAll(url.QueryEscape(text), "+", "%20")
}
