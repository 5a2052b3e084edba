package literal

import (
	"errors"
	"image"
	"math"
	"math/big"
	"net/url"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

type (
	level       int8
	pair[V any] struct{ a, b V }
	node        struct {
		when  time.Time
		next  *node
		value any
	}
)

var destPkg = reflect.TypeFor[node]().PkgPath()

// Each value is written here exactly as its text says, which shows that the text compiles.
func TestExact(t *testing.T) {
	for _, c := range []struct {
		value         any
		text, imports string
	}{
		{nil, `nil`, ""},
		{-5, `-5`, ""},
		{uint64(18446744073709551615), `uint64(18446744073709551615)`, ""},
		{level(3), `level(3)`, ""},
		{2.0, `2.0`, ""},
		{float32(0.1), `float32(0.1)`, ""},
		{complex(1.0, -2.5), `complex(1.0, -2.5)`, ""},
		{[]float32{1.0, float32(math.NaN()), float32(math.Inf(-1))}, `[]float32{1.0, float32(math.NaN()), float32(math.Inf(-1))}`, "math"},
		{pair[[1]float64]{b: [1]float64{math.Copysign(0, -1)}}, `pair[[1]float64]{b: [1]float64{math.Copysign(0, -1)}}`, "math"},
		{"\x1b[0m\xff*/ math.", `"\x1b[0m\xff*/ math."`, ""},
		{[]byte("\x00"), `[]byte("\x00")`, ""},
		{[]int(nil), `[]int(nil)`, ""},
		{(*int)(nil), `(*int)(nil)`, ""},
		{[][]int{nil, {}, {1}}, `[][]int{nil, {}, {1}}`, ""},
		{[]any{1, int8(1), nil}, `[]any{1, int8(1), nil}`, ""},
		{pointer(uint8(1)), `new(uint8(1))`, ""},
		{map[string]image.Point{"a": {X: 1}, "b": {}}, `map[string]image.Point{"a": {X: 1}, "b": {}}`, "image"},
		{url.Values{"k": {"v"}}, `url.Values{"k": {"v"}}`, "net/url"},
		{&node{next: &node{value: level(1)}}, `&node{next: &node{value: level(1)}}`, ""},
		{pair[level]{a: 1}, `pair[level]{a: 1}`, ""},
		{struct{ A int }{A: 1}, `struct{A int}{A: 1}`, ""},
		{90 * time.Minute, `90*time.Minute`, "time"},
		{time.Duration(1), `time.Duration(1)`, "time"},
		{node{when: time.Date(2026, time.March, 9, 7, 0, 0, 5, time.UTC)}, `node{when: time.Date(2026, time.March, 9, 7, 0, 0, 5, time.UTC)}`, "time"},
	} {
		if got := Of(c.value, destPkg); got.Text != c.text || !got.Exact || strings.Join(got.Imports, " ") != c.imports {
			t.Errorf("got %+v, want %s with imports %q", got, c.text, c.imports)
		}
	}
}

func TestInexact(t *testing.T) {
	cycle, shared := &node{}, pointer(1)
	cycle.next = cycle
	for _, c := range []struct {
		value any
		text  string
	}{
		{strings.ToUpper, `func(string) string`},
		{big.NewInt(12), `12`},
		{errors.New("two\nlines"), `"two\nlines"`},
		{cycle, `&node{next: (the same *literal.node)}`},
		{[]*int{shared, shared}, `[]*int{new(1), (the same *int)}`},
		{time.Unix(0, 0).In(time.FixedZone("PET", -5*3600)), `1969-12-31 19:00:00 -0500 PET`},
		{&atomic.Pointer[url.URL]{}, `&atomic.Pointer[url.URL]{}`},
	} {
		if got := Of(c.value, destPkg); got.Text != c.text || got.Exact || got.Imports != nil {
			t.Errorf("got %+v, want only the text %s", got, c.text)
		}
	}
}

func TestOtherPackageCannotNameUnexported(t *testing.T) {
	if got := Of(level(1), destPkg+"_test"); got.Text != "literal.level(1)" || got.Exact {
		t.Errorf("got %+v", got)
	}
}

func pointer[V any](v V) *V { return &v }
