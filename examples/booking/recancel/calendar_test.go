package recancel_test

import (
	"testing"

	"github.com/gnaw-fuzz/gnaw/examples/booking"
	"github.com/gnaw-fuzz/gnaw/examples/booking/bookingtest"
	"github.com/gnaw-fuzz/gnaw/examples/booking/recancel"
	"github.com/gnaw-fuzz/gnaw/fuzz"
	"github.com/gnaw-fuzz/gnaw/fuzz/httpfuzz"
)

func FuzzRecancelAPI(f *testing.F) {
	spec, err := httpfuzz.LoadSpec("../openapi.yaml")
	if err != nil {
		f.Fatal(err)
	}
	fuzz.Check(f, func(t *fuzz.T) {
		handler := bookingtest.Handler(recancel.Calendar{Memory: booking.Memory{}})
		client := httpfuzz.NewClient(t, handler, httpfuzz.Options{Spec: spec})
		fuzz.Machine{Commands: client.Commands()}.Run(t)
	})
}
