package target

import (
	"testing"

	"github.com/gnaw-fuzz/gnaw/corpus"
)

func TestMeaning(t *testing.T) {
	p := Param{Choices: []string{"A", "B", "C"}}
	for value, want := range map[corpus.Value]string{
		corpus.ValueOf(uint8(4)): "B", corpus.ValueOf(uint32(0b1101)): "{A, C}", corpus.ValueOf("s"): `string("s")`,
	} {
		if got := p.Meaning(value); got != want {
			t.Errorf("%v means %s, want %s", value, got, want)
		}
	}
}
