package pump

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/gnaw-fuzz/gnaw/internal/worker/arg"
	"github.com/gnaw-fuzz/gnaw/internal/worker/edges"
	"github.com/gnaw-fuzz/gnaw/internal/worker/wire"
)

// The edges of the target, which is instrumented by hand.
const (
	onceEdge = iota
	byteEdge
	searchEdge
)

// newPump returns a pump for a target that looks for the closer of each "<" anew.
func newPump(maxLen int, entry string) (p *Pump, longest *int) {
	counters, longest := make([]byte, 64), new(int)
	take := func(edge int) { counters[edge] = max(1, counters[edge]+1) }
	m := edges.New(counters)
	m.See([]edges.Feature{0})
	return New(Config{
		Start: wire.Start{MaxLen: maxLen, Signs: wire.Pumped}, Signature: arg.Signature{arg.Bytes}, Rand: rand.New(rand.NewPCG(1, 1)),
		Edges: m, Timed: make([]uint8, 256), AnyEntry: func() []byte { return []byte(entry) }, Suspect: func(wire.Suspect) {},
		Run: func(_ []byte, _ arg.Repeat, long []byte, measure func(func())) bool {
			*longest = max(*longest, len(long))
			measure(func() {
				take(onceEdge)
				for i, c := range long {
					take(byteEdge)
					for j := i; c == '<' && j < len(long) && long[j] != '>'; j++ {
						take(searchEdge)
					}
				}
			})
			return true
		},
	}), longest
}

func patternOf(pieces ...string) *pattern {
	var parts [][]byte
	for _, piece := range pieces {
		parts = append(parts, []byte(piece))
	}
	data, spans := arg.JoinPieces(parts)
	return &pattern{input: data, args: [][]byte{data}, repeat: arg.Repeat{Spans: spans}}
}

func TestCountingTellsLinearLoopsFromOthers(t *testing.T) {
	for unit, want := range map[string][]loop{
		"a":   {2 * byteEdge},
		"<a>": {2 * byteEdge, 2 * searchEdge},
		"<a":  {2 * byteEdge, 2*searchEdge + 1},
		// Its counters wrap.
		"<aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa>": {2 * byteEdge, 2 * searchEdge},
	} {
		p, _ := newPump(1<<20, "")
		candidate := patternOf("", unit, "")
		if p.count(candidate); !slices.Equal(candidate.loops, want) {
			t.Errorf("%q has the loops %v, want %v", unit, candidate.loops, want)
		}
	}
}

func TestALoopThatIsNotLinearIsTimedFirst(t *testing.T) {
	p, _ := newPump(1<<20, "a <b> c")
	for range 1000 {
		if candidate := p.choose(); candidate.repeat.Unit() > 0 {
			p.count(candidate)
		}
	}
	due := p.due()
	unit := due.repeat.Pieces(due.args[0])[1]
	if !slices.Contains(due.loops, 2*searchEdge+1) || !bytes.Contains(due.input, []byte("<")) {
		t.Errorf("the first to be timed is %q in %q", unit, due.input)
	}
}

func TestNoRunIsLongerThanTheLimit(t *testing.T) {
	p, longest := newPump(600, "a <b> c")
	for range 2000 {
		p.Step()
	}
	if *longest > 600 || *longest < firstSize {
		t.Errorf("the longest input had %d bytes, want %d to 600", *longest, firstSize)
	}
}

func TestSigns(t *testing.T) {
	const ms, mib = time.Millisecond, 1 << 20
	for _, tt := range []struct {
		name             string
		before, now      cost
		possible, likely wire.Sign
	}{
		{"the first run", cost{}, cost{cpu: 40 * ms}, 0, 0},
		{"linear", cost{cpu: 10 * ms}, cost{cpu: 40 * ms}, 0, 0},
		{"n log n", cost{cpu: 10 * ms}, cost{cpu: 47 * ms}, 0, 0},
		{"a square behind linear work", cost{cpu: 2 * ms}, cost{cpu: 12 * ms}, wire.Time, 0},
		{"a square", cost{cpu: ms}, cost{cpu: 16 * ms}, wire.Time, wire.Time},
		{"too short to tell", cost{cpu: ms / 100}, cost{cpu: ms}, wire.Time, 0},
		{"a recursion", cost{stack: mib}, cost{stack: 4 * mib}, wire.Stack, 0},
		{"a deep one", cost{stack: 4 * mib}, cost{stack: 16 * mib}, wire.Stack, wire.Stack},
		{"one with a bound", cost{stack: 16 * mib}, cost{stack: 16 * mib}, 0, 0},
	} {
		if possible, likely := signs(tt.before, tt.now); possible != tt.possible || likely != tt.likely {
			t.Errorf("%s: possible %b and likely %b, want %b and %b", tt.name, possible, likely, tt.possible, tt.likely)
		}
	}
}
