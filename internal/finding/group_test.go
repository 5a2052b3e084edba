package finding

import (
	"slices"
	"testing"

	"github.com/gnaw-fuzz/gnaw/internal/crash"
)

func TestGroups(t *testing.T) {
	at := func(id string, kind crash.Kind, what, fn string) Finding {
		return Finding{ID: id, Target: "Fuzz" + id, Crash: crash.Crash{
			Kind: kind, Bug: id, Title: what + " in " + fn, Frames: []crash.Frame{{File: "p.go", Func: fn}},
		}}
	}
	findings := []Finding{
		at("a", crash.Panic, "index out of range", "p.Decoder.next"),
		at("b", crash.Panic, "nil pointer dereference", "p.Decoder.next"),
		at("c", crash.Panic, "index out of range", "p.Parse"),
		at("d", crash.Panic, "slice bounds out of range", "p.Decoder.skip"),
		at("e", crash.Panic, "index out of range", "p.Format"),
		at("f", crash.Assertion, "wrong", "p.FuzzP"),
		at("g", crash.Assertion, "wrong", "p.FuzzP"),
	}
	Sort(findings)
	var got []string
	for _, group := range Groups(findings) {
		ids := ""
		for _, f := range group {
			ids += f.ID
		}
		got = append(got, ids)
	}
	if want := []string{"ad", "b", "c", "e", "f", "g"}; !slices.Equal(got, want) {
		t.Errorf("the groups are %q, want %q", got, want)
	}
}
