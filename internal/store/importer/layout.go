package importer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gnaw-fuzz/gnaw/corpus"
	"github.com/gnaw-fuzz/gnaw/internal/worker/arg"
)

// A Layout is a way in which a fuzzer's bytes become a target's arguments.
type Layout string

// The layouts.
const (
	Raw Layout = "raw" // of `gnaw build`, in which a lone []byte or string is the file itself
	V1  Layout = "v1"  // of go-118-fuzz-build, which compile_native_go_fuzzer runs
	V2  Layout = "v2"  // of its second version, which compile_native_go_fuzzer_v2 runs
)

var layouts = []Layout{Raw, V1, V2}

// ParseLayout returns the layout with the given name.
func ParseLayout(name string) (Layout, error) {
	if !slices.Contains(layouts, Layout(name)) {
		return "", fmt.Errorf("the layouts are %s", join(layouts, ", "))
	}
	return Layout(name), nil
}

func join(ls []Layout, separator string) string {
	names := make([]string, len(ls))
	for i, l := range ls {
		names[i] = string(l)
	}
	return strings.Join(names, separator)
}

// Decode returns the arguments that a file stands for, or nil if its builder would not have called the target.
func (l Layout) Decode(data []byte, s arg.Signature) corpus.Entry {
	switch l {
	case V1:
		args := splitV1(data, s)
		if args == nil {
			return nil
		}
		data = s.Join(nil, args)
	case V2:
		data = s.Join(nil, splitV2(data, s))
	}
	e, _ := corpus.FromRaw(data, s.Names()...) // Every name of a signature is a known type.
	return e
}

// A reader hands out bytes in order, and zeros once they run out.
type reader struct {
	rest  []byte
	short bool
}

func (r *reader) take(n int) []byte {
	b := make([]byte, n)
	r.rest, r.short = r.rest[copy(b, r.rest):], r.short || n > len(r.rest)
	return b
}

// bigEndian reads a number into the order of package arg.
func (r *reader) bigEndian(width int) []byte {
	b := r.take(width)
	slices.Reverse(b)
	return b
}

const (
	// v1ZeroLength is what the first layout takes for a []byte's length of 0.
	v1ZeroLength = 30
	// v1LastString is the last offset at which it lets a string start.
	v1LastString = 2_000_000
)

// splitV1 reads the arguments in order, as go-fuzz-headers' consumer does.
func splitV1(data []byte, s arg.Signature) [][]byte {
	r := &reader{rest: data}
	args := make([][]byte, len(s))
	for i, k := range s {
		switch k {
		case arg.Bytes, arg.String:
			n, left := arg.Bits(r.bigEndian(4)), uint64(len(r.rest))
			if left == 0 || k == arg.String && (n > left || len(data)-len(r.rest) > v1LastString) {
				return nil
			}
			if k == arg.Bytes {
				n = cmp.Or(n, v1ZeroLength)
			}
			if n != left {
				n %= left
			}
			args[i] = r.take(int(n))
		case arg.Bool:
			args[i] = []byte{^r.take(1)[0] & 1}
		case arg.Int8, arg.Uint8, arg.Int32, arg.Uint32:
			args[i] = r.bigEndian(k.Width())
		default:
			// A further byte gives the order.
			if args[i] = r.take(k.Width()); r.take(1)[0]&1 != 0 {
				slices.Reverse(args[i])
			}
		}
	}
	if r.short {
		return nil
	}
	return args
}

// splitV2 reads the numbers first, then a weight for each string or []byte, and shares the rest out by those weights.
func splitV2(data []byte, s arg.Signature) [][]byte {
	r := &reader{rest: data}
	args := make([][]byte, len(s))
	var varying []int
	for i, k := range s {
		if args[i] = r.bigEndian(k.Width()); k.Width() == 0 {
			varying = append(varying, i)
		}
	}
	weights, total := r.take(len(varying)), 0
	for _, w := range weights {
		total += int(w)
	}
	shared := len(r.rest)
	for j, i := range varying {
		switch {
		case j == len(varying)-1:
			args[i] = r.rest
		case total == 0:
			args[i] = r.take(shared / len(varying))
		default:
			args[i] = r.take(shared * int(weights[j]) / total)
		}
	}
	return args
}
