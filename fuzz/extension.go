package fuzz

import (
	"testing"

	"github.com/gnaw-fuzz/gnaw/internal/property/extension"
)

func init() {
	extension.Of = func(t testing.TB) extension.Case { return extended{t.(*T)} }
}

// extended gives a T the methods of [extension.Case] without making them public.
type extended struct{ t *T }

func (x extended) Lock() { x.t.shared.Lock() }

func (x extended) Unlock() { x.t.shared.Unlock() }

func (x extended) AddSecret(text, placeholder string) {
	x.t.secrets = append(x.t.secrets, secret{text, placeholder})
	if x.t.drawLog != nil {
		x.t.drawLog.secrets = x.t.secrets
	}
}

func (x extended) Hide(text string) string { return x.t.secrets.hide(text) }

func (x extended) Fail(f extension.Failure) {
	e := newEvent(f.Message)
	e.verbatim, e.cause = true, f.Cause
	for frame := range (&event{stack: f.Stack}).frames() {
		if !inLibrary(frame) && !inStd(frame) {
			e.origin = line{frame.File, frame.Line}
			break
		}
	}
	x.t.record(e, true)
	x.t.stop()
}

func (x extended) Exchange(request any, describe func() (request, reply string)) {
	if x.t.exchanges++; x.t.drawLog != nil {
		x.t.drawLog.addExchange(request, describe)
	}
}

func (x extended) Progress() (steps, exchanges int) { return x.t.steps, x.t.exchanges }

func (x extended) Expect(e extension.Expectation, met func() bool) {
	if x.t.stats != nil {
		x.t.stats.expected.count(e, met())
	}
}
