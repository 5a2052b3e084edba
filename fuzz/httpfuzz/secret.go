package httpfuzz

import (
	"encoding/base64"
	"encoding/json"
	"html"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A secret is a value of [Options.Header]. A shell variable is printed in its place.
type secret struct {
	header, value string
	variable      string // such as $HEADER_AUTHORIZATION
}

var notInVariable = regexp.MustCompile(`\W`)

// secretsOf leaves out only the headers that name formats and languages, whose values every reply repeats.
func secretsOf(header http.Header) (secrets []secret) {
	count := map[string]int{}
	for name, value := range fields(header) {
		if value == "" || slices.Contains([]string{"Accept", "Accept-Encoding", "Accept-Language", "Content-Type"}, name) {
			continue
		}
		variable := "$HEADER_" + strings.ToUpper(notInVariable.ReplaceAllString(name, "_"))
		if count[variable]++; count[variable] > 1 {
			variable += "_" + strconv.Itoa(count[variable])
		}
		secrets = append(secrets, secret{name, value, variable})
	}
	return secrets
}

func (s secret) is(header, value string) bool { return s.header == header && s.value == value }

// word returns the secret for a shell command.
func (s secret) word() string { return `"` + s.variable + `"` }

// parts returns the value, and what a handler may take out of it: a token, a password, or the value of a cookie.
func (s secret) parts() []string {
	value := strings.TrimSpace(s.value)
	parts := []string{value}
	if s.header == "Cookie" {
		for _, c := range cookies(value) {
			parts = append(parts, strings.Trim(c.text, `"`))
		}
	} else if scheme, token, ok := strings.Cut(value, " "); ok {
		parts = append(parts, strings.TrimSpace(token))
		if login, err := base64.StdEncoding.DecodeString(token); err == nil && strings.EqualFold(scheme, "Basic") {
			user, password, _ := strings.Cut(string(login), ":")
			if password == "" {
				password = user // an API key
			}
			parts = append(parts, string(login), password)
		}
	}
	return parts
}

// forms returns the ways in which the parts are likely to be written in a reply or a message.
func (s secret) forms() (forms []string) {
	inner := func(quoted string) string { return quoted[1 : len(quoted)-1] }
	for _, part := range s.parts() {
		asJSON, _ := json.Marshal(part) // a string always can be
		forms = append(forms, part, inner(string(asJSON)), inner(strconv.Quote(part)), html.EscapeString(part),
			url.QueryEscape(part), url.PathEscape(part), base64.RawStdEncoding.EncodeToString([]byte(part)),
			strings.ToLower(part), strings.ToUpper(part))
	}
	slices.Sort(forms)
	return slices.Compact(forms)
}
