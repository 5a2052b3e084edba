package httpfuzz

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"

	"github.com/gnaw-fuzz/gnaw/fuzz"
)

// A Reply is what the handler wrote.
type Reply struct {
	Status int
	Header http.Header
	Body   []byte
	Code   string // the API's own error code, if it gave one; see [Options.Code]
}

// Decode reads the body as JSON into v, and fails the case if it cannot.
func (r Reply) Decode(t *fuzz.T, v any) {
	if err := json.Unmarshal(r.Body, v); err != nil {
		cause := fmt.Sprintf("the reply does not decode into a %T", v)
		fail(t, problem{cause + ": " + err.Error(), cause})
	}
}

// String returns the status and the error code, such as "409 SLOT_TAKEN".
func (r Reply) String() string {
	if r.Code == "" {
		return fmt.Sprint(r.Status)
	}
	return fmt.Sprint(r.Status, " ", r.Code)
}

func (r Reply) succeeded() bool { return r.Status/100 == 2 }

// value returns the body as JSON, with numbers as they were written, or nil if it is none.
func (r Reply) value() (v any) {
	decoder := json.NewDecoder(bytes.NewReader(r.Body))
	decoder.UseNumber()
	if decoder.Decode(&v) != nil {
		return nil
	}
	return v
}

// maxCodeLen tells a code from a message, which would give the histogram a bar for each input.
const maxCodeLen = 48

func usualCode(r Reply) string {
	if r.Status < http.StatusBadRequest {
		return ""
	}
	body, _ := r.value().(map[string]any)
	nested, _ := body["error"].(map[string]any)
	for _, v := range []any{body["code"], nested["code"], body["errorCode"], body["error_code"], body["error"]} {
		if code, ok := scalarText(v); ok && len(code) <= maxCodeLen && word.MatchString(code) {
			return code
		}
	}
	return ""
}

// scalarText returns the text of a JSON string or number.
func scalarText(v any) (string, bool) {
	switch v.(type) {
	case string, json.Number:
		return fmt.Sprint(v), true
	}
	return "", false
}

func usuallyPastValidation(r Reply) bool {
	switch r.Status {
	case http.StatusMovedPermanently, http.StatusTemporaryRedirect, http.StatusPermanentRedirect:
		return false // routers answer these without looking further
	case http.StatusConflict:
		return true
	}
	return r.Status < http.StatusBadRequest
}
