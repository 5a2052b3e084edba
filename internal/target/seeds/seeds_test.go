package seeds

import (
	"fmt"
	"slices"
	"testing"

	"github.com/gnaw-fuzz/gnaw/corpus"
	"github.com/gnaw-fuzz/gnaw/internal/target"
)

func TestEntries(t *testing.T) {
	match, other := target.Call{File: "m.go", Line: 3}, target.Call{File: "m.go", Line: 9}
	funcs := []recordedFunc{{match, []string{"pattern", "s"}}, {other, []string{"text"}}}
	// In hexadecimal: Match("a*", "ab"), Match("b", ""), Other("x"), and three lines that are not gnawRecord's.
	s := source{recorded: parse("0,612a,6162\n0,62,\n1,78\nok\n7,78\n0,78\n", funcs), files: []string{"file"}}
	own, shared := s.entries([]target.Param{
		{Type: "string", From: target.Argument{Call: match, Name: "pattern"}},
		{Type: "bool"},
		{Type: "[]byte", From: target.Argument{Call: match, Name: "s"}},
	})
	if got, want := fmt.Sprint(own), `[[string("a*") bool(false) []byte("ab")] [string("b") bool(false) []byte("")]]`; got != want {
		t.Errorf("own seeds are %s, want %s", got, want)
	}
	for _, text := range []string{"", "x", "file"} {
		if !slices.ContainsFunc(shared, func(e corpus.Entry) bool { return e[0] == corpus.ValueOf(text) }) {
			t.Errorf("no shared seed starts with %q: %v", text, shared)
		}
	}
}

func TestWithoutSecrets(t *testing.T) {
	plain, secret := corpus.Entry{corpus.ValueOf("1 bearer")}, corpus.Entry{corpus.ValueOf("bearer 0123456789")}
	got := withoutSecrets([]corpus.Entry{plain, secret}, []string{"TOKEN=0123456789", "LEVEL=1", "EMPTY="})
	if len(got) != 1 || !slices.Equal(got[0], plain) {
		t.Errorf("kept %v, want only %v", got, plain)
	}
}
