package pump

import (
	"bytes"
	"slices"

	"github.com/gnaw-fuzz/gnaw/internal/worker/arg"
	"github.com/gnaw-fuzz/gnaw/internal/worker/wire"
)

// longestUnit bounds a piece that repeats. A cost that needs a longer one seldom reaches a second within a megabyte.
const longestUnit = 64

// A pattern is an input with the places where it repeats.
type pattern struct {
	input  []byte
	args   [][]byte
	repeat arg.Repeat // without a count

	loops []loop
	timed bool
}

// A patternKey is the same for patterns that repeat the same bytes with the same effect, whatever stands around those.
type patternKey struct {
	units string
	loops loop // their sum
}

func (pat *pattern) key() (k patternKey) {
	for _, s := range pat.repeat.Spans {
		k.units += string(pat.args[pat.repeat.Arg][s.Start:s.End])
	}
	for _, l := range pat.loops {
		k.loops += l
	}
	return k
}

func (pat *pattern) path() (path wire.Path) {
	for _, l := range pat.loops {
		path = append(path, int(l))
	}
	slices.Sort(path)
	return path
}

// mostRepeats returns the count up to which the input stays within maxLen.
func (pat *pattern) mostRepeats(maxLen int) int {
	for _, b := range pat.args {
		maxLen -= len(b)
	}
	return 1 + maxLen/pat.repeat.Unit()
}

// choose returns a pattern to try, which may have nothing that repeats. It is cut from an entry of the corpus, or is
// a variation of one that is known to loop. Picking that by its loop favours those with rare ones.
func (p *Pump) choose() *pattern {
	var args, pieces [][]byte
	var index int
	isVariation := len(p.loops) > 0 && p.oneIn(2)
	if isVariation {
		known := p.patterns[p.loops[p.Rand.IntN(len(p.loops))]]
		args, index = slices.Clone(known.args), known.repeat.Arg
		pieces = known.repeat.Pieces(args[index])
	} else {
		args, index = p.Signature.Split(nil, p.AnyEntry()), p.texts[p.Rand.IntN(len(p.texts))]
		pieces = p.cut(args[index])
	}
	if isVariation || p.oneIn(4) {
		p.vary(pieces)
	}
	pat := &pattern{args: args, repeat: arg.Repeat{Arg: index}}
	args[index], pat.repeat.Spans = arg.JoinPieces(pieces)
	pat.input = p.Signature.Join(nil, args)
	return pat
}

// cut splits a text into pieces, of which one or two repeat.
func (p *Pump) cut(text []byte) [][]byte {
	before, unit, after := p.slice(text)
	switch p.Rand.IntN(4) {
	case 0:
		between, closer, rest := p.slice(after)
		return [][]byte{before, unit, between, closer, rest}
	case 1:
		after = nil // What is left open costs a second look at its end.
	}
	return [][]byte{before, unit, after}
}

// slice picks a part of a text: most often a few bytes, and else its line or all of it.
func (p *Pump) slice(text []byte) (before, part, after []byte) {
	if len(text) == 0 {
		return nil, nil, nil
	}
	start := p.Rand.IntN(len(text))
	end := start + 1 + p.Rand.IntN(1<<p.Rand.IntN(5))
	switch p.Rand.IntN(16) {
	case 0:
		start, end = 0, len(text)
	case 1:
		start = bytes.LastIndexByte(text[:start], '\n') + 1
		line, _, _ := bytes.Cut(text[start:], []byte("\n"))
		end = start + len(line) + 1
	}
	end = min(end, len(text), start+longestUnit)
	return text[:start], text[start:end], text[end:]
}

// vary changes one of the pieces, and most often one that repeats.
func (p *Pump) vary(pieces [][]byte) {
	i := 1 + 2*p.Rand.IntN(len(pieces)/2)
	if p.oneIn(4) {
		i = p.Rand.IntN(len(pieces))
	}
	switch piece := pieces[i]; p.Rand.IntN(4) {
	case 0:
		before, _, after := p.slice(piece)
		pieces[i] = slices.Concat(before, after)
	case 1:
		p.mutator.Focus(piece)
		pieces[i] = p.mutator.Mutate(nil)
	default:
		_, part, _ := p.slice(p.anyText())
		if at := p.Rand.IntN(len(piece) + 1); len(piece)+len(part) <= longestUnit {
			pieces[i] = slices.Concat(piece[:at], part, piece[at:])
		}
	}
}

// anyText returns a string or a []byte of some entry.
func (p *Pump) anyText() []byte {
	return p.Signature.Split(nil, p.AnyEntry())[p.texts[p.Rand.IntN(len(p.texts))]]
}

func (p *Pump) oneIn(n int) bool { return p.Rand.IntN(n) == 0 }
