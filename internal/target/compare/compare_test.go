package compare

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"math/big"
	"runtime"
	"strings"
	"testing"
	"time"
)

// A fakeT ends its goroutine as a real T does.
type fakeT struct {
	skipped bool
	output  string
}

func (t *fakeT) SkipNow() { t.skipped = true; runtime.Goexit() }

func (t *fakeT) Fatalf(format string, args ...any) {
	t.output = fmt.Sprintf(format, args...)
	runtime.Goexit()
}

// check returns the difference between two calls as "setup; expr: before, after", or "skipped", or "".
func check(f Function, before, after func(*Call)) string {
	t, done := new(fakeT), make(chan bool)
	go func() { defer close(done); f.Check(t, before, after) }()
	<-done
	var d Difference
	if json.NewDecoder(strings.NewReader(strings.TrimPrefix(t.output, Mark))).Decode(&d) == nil {
		return strings.Join(append(d.Setup, d.Expr+": "+d.Before.Value+", "+d.After.Value), "; ")
	} else if t.skipped {
		return "skipped"
	}
	return ""
}

func gives[T any](get func() T) func(*Call) {
	return func(c *Call) {
		c.Begin()
		got := get()
		c.Keep("got", &got)
	}
}

func returns[T any](v T) func(*Call) { return gives(func() T { return v }) }

func fails(n int, err error) func(*Call) {
	return func(c *Call) { c.Begin(); c.Keep("got", &n); c.Keep("gotErr", &err) }
}

type Node struct {
	Name   string
	Next   *Node
	hidden int
}

func (n *Node) Half() (int, error) { return n.hidden / 2, nil }

type secret struct{ n int }

func (s secret) String() string { return fmt.Sprint(s.n) }

func ring(names ...string) *Node {
	first := &Node{Name: names[0]}
	first.Next = &Node{Name: names[1], Next: first}
	return first
}

func TestWhatCountsAsADifference(t *testing.T) {
	panics := func(text string) func(*Call) { return func(c *Call) { c.Begin(); panic(text) } }
	keys := gives(func() (keys string) {
		for key := range map[string]bool{"a": true, "b": true} {
			keys += key
		}
		return keys
	})
	for _, tt := range []struct {
		name          string
		before, after func(*Call)
		want          string
	}{
		{"numbers", returns(1), returns(2), "got: 1, 2"},
		{"NaN", returns(math.NaN()), returns(math.NaN()), ""},
		{"a float", returns(0.5), returns(math.NaN()), `fmt.Sprint(float64(got)): "0.5", "NaN"`},
		{"bytes", returns([]byte("a")), returns([]byte("\xff")), `string(got): "a", "\xff"`},
		{"nil for empty", returns([]int(nil)), returns([]int{}), ""},
		{"lengths", returns([]int{1}), returns([]int{1, 2}), "len(got): 1, 2"},
		{"an element", returns([]int{1, 2}), returns([]int{1, 3}), "got[1]: 2, 3"},
		{"a key", returns(map[string]int{"a": 1}), returns(map[string]int{"b": 1}), `_, has := got["a"]; has: true, false`},
		{"a pointer", returns(&[]int{1}[0]), returns(&[]int{2}[0]), "(*got): 1, 2"},
		{"a nil pointer", returns(&[]int{1}[0]), returns((*int)(nil)), "got != nil: true, false"},
		{"equal cycles", returns(ring("a", "b")), returns(ring("a", "b")), ""},
		{"a field in a cycle", returns(ring("a", "b")), returns(ring("a", "c")), `got.Next.Name: "b", "c"`},
		{"hidden state", returns(Node{hidden: 2}), returns(Node{hidden: 3}), ""},
		{"an accessor", returns(Node{hidden: 2}), returns(Node{hidden: 4}), "part1, _ := got.Half(); part1: 1, 2"},
		{"dynamic types", returns[any](1), returns[any](1.0), `fmt.Sprintf("%T", got): "int", "float64"`},
		{"inside an interface", returns[any]([]any{"a"}), returns[any]([]any{"b"}), `got.([]interface {})[0].(string): "a", "b"`},
		{"an unexported type", returns[fmt.Stringer](secret{1}), returns[fmt.Stringer](secret{2}), `got.String(): "1", "2"`},
		{"a standard type", returns(big.NewInt(1)), returns(big.NewInt(2)), `got.String(): "1", "2"`},
		{"what was written", returns(bytes.NewBufferString("a")), returns(bytes.NewBufferString("b")), `got.String(): "a", "b"`},
		{
			"a reader", gives(func() io.Reader { return strings.NewReader("a") }), gives(func() io.Reader { return io.MultiReader(strings.NewReader("b")) }),
			`part1, _ := io.ReadAll(io.LimitReader(got, 65536)); string(part1): "a", "b"`,
		},
		{"an error", fails(1, nil), fails(0, io.EOF), "gotErr != nil: false, true"},
		{"its wording, and results beside it", fails(1, errors.New("a")), fails(2, io.EOF), ""},
		{"a panic", returns(1), panics("a"), ": false, true"},
		{"two panics", panics("a"), panics("b"), ""},
		{"no arguments", (*Call).Skip, returns(1), "skipped"},
		{"a clock", gives(func() int64 { return time.Now().UnixNano() }), returns(int64(1)), ""},
		{"a map's order", keys, returns("ba"), ""},
		{"the address of code", returns(fmt.Sprintf("%p", ring)), returns(fmt.Sprintf("%p", check)), ""},
		{"another hexadecimal number", returns("0x10000a"), returns("0x10000b"), `got: "0x10000a", "0x10000b"`},
		{
			"beside a clock", gives(func() []int64 { return []int64{time.Now().UnixNano(), 1} }), gives(func() []int64 { return []int64{0, 2} }),
			"got[1]: 1, 2",
		},
	} {
		if got := check(Function{Accessors: map[string][]string{"compare.Node": {"Half"}}}, tt.before, tt.after); got != tt.want {
			t.Errorf("%s: got %q, want %q", tt.name, got, tt.want)
		}
	}
}

func TestTheWordingOfErrorsCountsOnRequest(t *testing.T) {
	if got, want := check(Function{ErrorText: true}, fails(0, errors.New("a")), fails(0, io.EOF)), `gotErr.Error(): "a", "EOF"`; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
