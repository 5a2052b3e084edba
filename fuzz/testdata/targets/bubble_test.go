package targets

import (
	"testing"
	"time"

	"github.com/gnaw-fuzz/gnaw/fuzz"
)

func FuzzExpiresInABubble(f *testing.F) {
	fuzz.Check(f, func(t *fuzz.T) {
		expiry := time.Now().Add(time.Hour)
		time.Sleep(time.Duration(fuzz.Int(0, 1000).Draw(t, "minutes")) * time.Minute)
		if !time.Now().Before(expiry) {
			panic("expired")
		}
	}, fuzz.Bubble())
}

func TestStrandsInABubble(t *testing.T) {
	fuzz.Check(t, func(t *fuzz.T) {
		done := make(chan bool)
		go func() { <-done }()
		if fuzz.Int(0, 1000).Draw(t, "n") < 7 {
			t.Cleanup(func() { close(done) })
		}
	}, fuzz.Bubble())
}
