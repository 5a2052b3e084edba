package replay

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gnaw-fuzz/gnaw/corpus"
	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/worker/arg"
)

// A Pattern is an input with the places where it repeats. Without any, it stands for the input itself.
type Pattern struct {
	Input  corpus.Entry
	Repeat *arg.Repeat
}

// Valid reports whether the repeat fits the input, as it does unless a stored file was edited.
func (p Pattern) Valid() bool {
	r := p.Repeat
	return r == nil || r.Arg >= 0 && r.Arg < len(p.Input) && isText(p.Input[r.Arg]) && r.Fits(len(p.text())) &&
		r.Count > 0 && r.Count <= p.RepeatsWithin(target.LongestInput)
}

func isText(v corpus.Value) bool { return v.Type() == "string" || v.Type() == "[]byte" }

// Expand returns the long input.
func (p Pattern) Expand() corpus.Entry {
	if p.Repeat == nil {
		return p.Input
	}
	return p.withText(p.Repeat.Apply(nil, p.text()))
}

// Pieces returns the argument that repeats, as [arg.Repeat.Pieces] cuts it.
func (p Pattern) Pieces() [][]byte { return p.Repeat.Pieces(p.text()) }

// WithPieces returns the pattern with other pieces, which repeat until they are as long as its own do.
// It returns false if none of them repeats.
func (p Pattern) WithPieces(pieces [][]byte) (Pattern, bool) {
	text, spans := arg.JoinPieces(pieces)
	r := arg.Repeat{Arg: p.Repeat.Arg, Spans: spans}
	if len(spans) == 0 {
		return p, false
	}
	r.Count = max(1, p.Repeat.Count*p.Repeat.Unit()/r.Unit())
	return Pattern{p.withText(text), &r}, true
}

// Times returns the pattern with another count, which is at least 1.
func (p Pattern) Times(count int) Pattern {
	r := *p.Repeat
	r.Count = max(1, count)
	return Pattern{p.Input, &r}
}

// Literal returns the argument that repeats as Go, with the given expression for its count.
func (p Pattern) Literal(count string) string {
	var operands []string
	for i, piece := range p.Pieces() {
		if i%2 == 1 {
			operands = append(operands, fmt.Sprintf("strings.Repeat(%q, %s)", piece, count))
		} else if len(piece) > 0 {
			operands = append(operands, strconv.Quote(string(piece)))
		}
	}
	if p.Input[p.Repeat.Arg].Type() == "string" {
		return strings.Join(operands, " + ")
	}
	return "[]byte(" + strings.Join(operands, " + ") + ")"
}

// Len returns the length of the long input's strings and slices together.
func (p Pattern) Len() (n int) {
	for _, v := range p.Input {
		if isText(v) {
			n += len(corpus.Entry{v}.Raw())
		}
	}
	if p.Repeat != nil {
		n += (p.Repeat.Count - 1) * p.Repeat.Unit()
	}
	return n
}

// RepeatsWithin returns the highest count at which Len is within a limit.
func (p Pattern) RepeatsWithin(limit int) int { return 1 + (limit-p.Times(1).Len())/p.Repeat.Unit() }

func (p Pattern) text() []byte { return corpus.Entry{p.Input[p.Repeat.Arg]}.Raw() }

func (p Pattern) withText(text []byte) corpus.Entry {
	value, _ := corpus.FromRaw(text, p.Input[p.Repeat.Arg].Type()) // A value's type is a known one.
	return slices.Concat(p.Input[:p.Repeat.Arg], value, p.Input[p.Repeat.Arg+1:])
}
