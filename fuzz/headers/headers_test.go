package headers_test

import (
	"fmt"
	"testing"

	gofuzzheaders "github.com/AdaLogics/go-fuzz-headers"

	"github.com/gnaw-fuzz/gnaw/fuzz"
	"github.com/gnaw-fuzz/gnaw/fuzz/headers"
)

type booking struct {
	Team  string
	Hours int
}

func ExampleConsumer() {
	var last booking
	_, found := headers.Consumer(100).Find(func(c *gofuzzheaders.ConsumeFuzzer) bool {
		last = booking{}
		return c.GenerateStruct(&last) == nil && last.Hours > 3
	})
	fmt.Printf("%v %+v\n", found, last)
	// Output: true {Team: Hours:4}
}

// Uniform random bytes would almost never hold the 32-bit length that a string needs.
func FuzzConsumerFillsStructs(f *testing.F) {
	fuzz.Check(f, func(t *fuzz.T) {
		var b booking
		err := headers.Consumer(100).Draw(t, "consumer").GenerateStruct(&b)
		t.Cover(3, "filled", err == nil)
		if b.Hours < 0 || b.Hours > 255 {
			t.Fatalf("Hours is %d, but the documented limit is 0 to 255", b.Hours)
		}
	}, fuzz.Seed(1))
}
