package detect

import (
	"strings"
	"testing"

	"github.com/gnaw-fuzz/gnaw/internal/gosrc"
	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/worker/wire"
)

func TestSigns(t *testing.T) {
	all := wire.Time | wire.Stack | wire.Allocation | wire.Goroutines | wire.Escape
	for want, switches := range map[wire.Sign]target.Switches{
		all:                         nil,
		all &^ wire.Time:            {"slow": false, "leak": true},
		wire.Time | wire.Goroutines: {"fatal": false, "memory": false, "escape": false},
		all | wire.Overflow:         {"overflow": true},
	} {
		if got, err := Signs(switches); got != want || err != nil {
			t.Errorf("%v gives %b and %v, want %b", switches, got, err, want)
		}
	}
	for _, kind := range []string{"panic", "Slow", ""} {
		if _, err := Signs(target.Switches{kind: false}); err == nil || !strings.HasSuffix(err.Error(), "escape, fatal, leak, memory, overflow, slow") {
			t.Errorf("switching %q: %v", kind, err)
		}
	}
}

func TestHottest(t *testing.T) {
	for _, tt := range []struct{ samples, want string }{
		{"scan parse main, scan parse main, scan parse main, parse main", "scan parse main"},
		{"scan parse main, next parse main, scan parse main, next parse main", "parse main"},
		{"read main, write main", "main"},
		{"list value list value main, list value main, value list value main", "list value main"},
	} {
		var samples [][]site
		for sample := range strings.SplitSeq(tt.samples, ",") {
			samples = append(samples, nil)
			for name := range strings.FieldsSeq(sample) {
				samples[len(samples)-1] = append(samples[len(samples)-1], site{Frame: Frame{Func: name}})
			}
		}
		var got []string
		for _, s := range hottest(samples) {
			got = append(got, s.Func)
		}
		if strings.Join(got, " ") != tt.want {
			t.Errorf("the hottest of %q is %q, want %q", tt.samples, got, tt.want)
		}
	}
}

func TestWhichLoopsOfATestGrowWithItsInput(t *testing.T) {
	for header, want := range map[string]bool{
		"i := range data":                           true,
		"i := 0; i < len(data); i++":                true,
		"n := len(data); n > 0; n--":                true,
		"len(data) > 0":                             true,
		"_, line := range bytes.Split(data, comma)": true,
		"":                                  false,
		"decoder.More()":                    false,
		"token := range decoder.All()":      false,
		"i := 0; i < 100; i++":              false,
		"_, o := range options":             false,
		"_, b := range [][]byte{data, nil}": false,
	} {
		f, err := gosrc.Parse("", []byte("package p; func f(t *testing.T, data []byte) { decoder := New(data); for "+header+" {} }"))
		if err != nil {
			t.Fatal(err)
		}
		fn := f.Funcs()[0]
		if got := isCounted(fn.Body.List[1], fn); got != want {
			t.Errorf("for %s: %v, want %v", header, got, want)
		}
	}
}

func TestACostExplainsTheLimitsThatItPasses(t *testing.T) {
	scan, parse, other := Frame{Func: "scan"}, Frame{Func: "parse"}, Frame{Func: "other"}
	slowIn := func(stack ...Frame) Failure {
		return Failure{Kind: "slow", Bug: "slow||" + stack[0].Func, Frames: stack, Within: stack}
	}
	endsIn := func(kind Kind, stack ...Frame) Failure {
		return Failure{Kind: kind, Bug: string(kind) + "||parse", Frames: []Frame{parse}, Within: stack}
	}
	allocates := Failure{Kind: "memory", Bug: "memory|at once|scan", Frames: []Frame{scan, parse}}
	for _, tt := range []struct {
		a, b           Failure
		overlaps, same bool
	}{
		{slowIn(scan, parse), slowIn(parse), true, true},
		{slowIn(scan, parse), slowIn(other, parse), false, false},
		{slowIn(scan, parse), endsIn("hang", scan, parse), true, false},
		{slowIn(scan, parse), endsIn("hang", other, parse), false, false},
		{slowIn(scan, parse), endsIn("memory", scan, parse), true, false},
		{allocates, endsIn("memory", scan, parse), true, false},
		{allocates, endsIn("memory", other, scan, parse), false, false},
		{allocates, endsIn("hang", scan, parse), false, false},
		{allocates, Failure{Kind: "memory", Bug: "memory||"}, false, false},
	} {
		if tt.a.Overlaps(tt.b) != tt.overlaps || tt.b.Overlaps(tt.a) != tt.overlaps || tt.a.Same(tt.b) != tt.same || tt.b.Same(tt.a) != tt.same {
			t.Errorf("%s and %s within %v: want overlaps %v and same %v", tt.a.Bug, tt.b.Bug, tt.b.Within, tt.overlaps, tt.same)
		}
	}
}
