package finding

import (
	"slices"
	"strings"
	"testing"

	"github.com/gnaw-fuzz/gnaw/internal/detect"
)

func TestGroups(t *testing.T) {
	at := func(id string, kind detect.Kind, what, fn string) Finding {
		return Finding{ID: id, Target: "Fuzz" + id, Failure: detect.Failure{
			Kind: kind, Bug: id, Title: what + " in " + fn, Frames: []detect.Frame{{File: "p.go", Func: fn}},
		}}
	}
	findings := []Finding{
		at("a", "panic", "index out of range", "p.Decoder.next"),
		at("b", "panic", "nil pointer dereference", "p.Decoder.next"),
		at("c", "panic", "index out of range", "p.Parse"),
		at("d", "panic", "slice bounds out of range", "p.Decoder.skip"),
		at("e", "panic", "index out of range", "p.Format"),
		at("f", "assertion", "wrong", "p.FuzzP"),
		at("g", "assertion", "wrong", "p.FuzzP"),
	}
	Sort(findings)
	var got []string
	for _, group := range Groups(findings) {
		var ids []string
		for _, f := range group {
			ids = append(ids, f.ID)
		}
		got = append(got, strings.Join(ids, ""))
	}
	if want := []string{"ad", "b", "c", "e", "f", "g"}; !slices.Equal(got, want) {
		t.Errorf("the groups are %q, want %q", got, want)
	}
}
