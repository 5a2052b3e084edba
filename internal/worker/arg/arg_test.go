package arg

import (
	"bytes"
	"math"
	"reflect"
	"slices"
	"testing"
)

// The encoding of whole entries is tested through package corpus.

func TestEncodeAndDecode(t *testing.T) {
	const ones = "\xff\xff\xff\xff\xff\xff\xff"
	tests := []struct {
		value any
		kind  Kind
		bytes string
	}{
		{[]byte("ab"), Bytes, "ab"},
		{"ab", String, "ab"},
		{true, Bool, "\x01"},
		{-2, Int, "\xfe" + ones},
		{int8(-128), Int8, "\x80"},
		{int16(-2), Int16, "\xfe\xff"},
		{'é', Int32, "\xe9\x00\x00\x00"},
		{int64(math.MaxInt64), Int64, ones + "\x7f"},
		{uint(1), Uint, "\x01\x00\x00\x00\x00\x00\x00\x00"},
		{byte(200), Uint8, "\xc8"},
		{uint16(0x0102), Uint16, "\x02\x01"},
		{uint32(math.MaxUint32), Uint32, ones[:4]},
		{uint64(math.MaxUint64), Uint64, ones + "\xff"},
		{float32(-2), Float32, "\x00\x00\x00\xc0"},
		{1.5, Float64, "\x00\x00\x00\x00\x00\x00\xf8\x3f"},
	}
	for _, tt := range tests {
		if kind, data := Encode(reflect.ValueOf(tt.value)); kind != tt.kind || string(data) != tt.bytes {
			t.Errorf("Encode(%#v) = %v %q, want %v %q", tt.value, kind, data, tt.kind, tt.bytes)
		}
		v := reflect.New(tt.kind.Type()).Elem()
		if tt.kind.Decode(v, []byte(tt.bytes)); !reflect.DeepEqual(v.Interface(), tt.value) {
			t.Errorf("%v decodes %q as %#v, want %#v", tt.kind, tt.bytes, v, tt.value)
		}
		if kind, ok := KindNamed(tt.kind.String()); !ok || kind != tt.kind {
			t.Errorf("KindNamed(%q) = %d, %t", tt.kind, kind, ok)
		}
	}
}

func TestOtherTypesHaveNoKind(t *testing.T) {
	type named string
	for _, typ := range []reflect.Type{reflect.TypeFor[named](), reflect.TypeFor[uintptr](), reflect.TypeFor[[]rune]()} {
		_, byType := KindOf(typ)
		if _, byName := KindNamed(typ.String()); byType || byName {
			t.Errorf("%v has a kind", typ)
		}
	}
}

// A target that slices past the end of one argument must panic, and not see the next.
func TestSplitLeavesNoSpareCapacity(t *testing.T) {
	s := Signature{Bytes, Int8, Bytes, Bytes}
	want := [][]byte{[]byte("ab"), {7}, {}, []byte("cde")}
	got := s.Split(nil, s.Join(make([]byte, 0, 100), want))
	if !slices.EqualFunc(got, want, bytes.Equal) {
		t.Errorf("got %q, want %q", got, want)
	}
	for i, b := range got {
		if cap(b) != len(b) {
			t.Errorf("argument %d has length %d and capacity %d", i, len(b), cap(b))
		}
	}
	if got := s.Overhead(); got != 4+1+4 {
		t.Errorf("the overhead of two lengths and an int8 is %d", got)
	}
}
