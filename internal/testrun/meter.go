package testrun

import (
	"encoding/json"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/worker/meter"
)

// Reading returns what the meter of a test binary printed, or nil.
func (r Result) Reading() *meter.Reading {
	at := strings.LastIndex(r.Output, meter.Mark)
	reading := new(meter.Reading)
	if at < 0 || json.NewDecoder(strings.NewReader(r.Output[at+len(meter.Mark):])).Decode(reading) != nil {
		return nil
	}
	return reading
}
