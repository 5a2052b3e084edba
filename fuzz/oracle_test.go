package fuzz_test

import (
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/gnaw-fuzz/gnaw/fuzz"
)

// judge runs an oracle on the integers 0 to 999.
func judge(oracle func(t *fuzz.T, n int)) *result {
	return check(func(t *fuzz.T) { oracle(t, fuzz.Int(0, 999).Draw(t, "n")) })
}

func identity(n int) int { return n }
func capped(n int) int   { return min(n, 9) }

func TestEqual(t *testing.T) {
	check(func(t *fuzz.T) {
		fuzz.Equal(t, math.NaN(), math.NaN())
		fuzz.Equal(t, []int{}, nil)
		fuzz.Equal(t, time.Unix(0, 0).UTC(), time.Unix(0, 0).In(time.FixedZone("PET", -5*3600)))
		fuzz.Equal(t, 1.0, 1.01, cmpopts.EquateApprox(0.1, 0))
	}).want(t, false)
	check(func(t *fuzz.T) {
		fuzz.Equal(t, address{floor: 1}, address{floor: 2})
	}).want(t, true, below(-1)+"the values differ (-want +got)", "floor: 2", "floor: 1")
}

func TestRoundTrip(t *testing.T) {
	through := func(encode func(int) string) *result {
		return judge(func(t *fuzz.T, n int) { fuzz.RoundTrip(t, n, fuzz.Infallible(encode), strconv.Atoi) })
	}
	through(strconv.Itoa).want(t, false)
	through(func(n int) string { return fmt.Sprintf("%o", n) }).want(t, true, "n = 8\n", `through "10" changed the value`)
	through(func(n int) string { return fmt.Sprintf("%d.", n) }).want(t, true, `decoding "0." failed`)
	judge(func(t *fuzz.T, n int) {
		fuzz.RoundTrip(t, n, func(int) (string, error) { return "", io.EOF }, strconv.Atoi)
	}).want(t, true, "encoding failed: EOF")
}

func TestAgrees(t *testing.T) {
	judge(func(t *fuzz.T, n int) { fuzz.Agrees(t, n, capped, capped) }).want(t, false)
	judge(func(t *fuzz.T, n int) { fuzz.Agrees(t, n, capped, identity) }).want(t, true, "n = 10\n", "(-model +system)", "10", "9")
}

func TestEquivalent(t *testing.T) {
	type function = func(int) (int, error)
	fails := func(text string) function { return func(n int) (int, error) { return n, errors.New(text) } }
	panics := func(text string) function { return func(int) (int, error) { panic(text) } }
	compare := func(candidate, reference function) *result {
		return judge(func(t *fuzz.T, n int) { fuzz.Equivalent(t, n, candidate, reference) })
	}
	compare(fails("a"), fails("a")).want(t, false)
	compare(panics("a"), panics("a")).want(t, false)
	compare(fails("a"), fails("b")).want(t, true, "- error: b", "+ error: a")
	compare(panics("a"), fails("a")).want(t, true, "- error: a", "+ panic: a")
	compare(panics("a"), fuzz.Infallible(identity)).want(t, true, "- returns 0", "+ panic: a")
	compare(fuzz.Infallible(capped), fuzz.Infallible(identity)).want(t, true, "n = 10\n", "the implementations differ")
}

func TestMetamorphic(t *testing.T) {
	next := func(n int) int { return n + 1 }
	grows := func(before, after int) bool { return after > before }
	judge(func(t *fuzz.T, n int) { fuzz.Metamorphic(t, n, identity, next, grows) }).want(t, false)
	judge(func(t *fuzz.T, n int) { fuzz.Metamorphic(t, n, capped, next, grows) }).want(t, true, "n = 9\n", "becomes 10: the output stays 9")
	judge(func(t *fuzz.T, n int) { fuzz.Metamorphic(t, n+9, capped, next, nil) }).want(t, false)
	judge(func(t *fuzz.T, n int) { fuzz.Metamorphic(t, n, identity, next, nil) }).want(t, true, "becomes 1 (-before +after)")
}

func TestIdempotent(t *testing.T) {
	judge(func(t *fuzz.T, n int) { fuzz.Idempotent(t, n, capped) }).want(t, false)
	judge(func(t *fuzz.T, n int) { fuzz.Idempotent(t, n, func(n int) int { return n / 2 }) }).want(t, true, "n = 2\n", "(-once +twice)")
}

func TestOnlyErrors(t *testing.T) {
	allowing := func(allowed ...error) *result {
		return judge(func(t *fuzz.T, n int) { _, _ = fuzz.OnlyErrors(t, strings.Repeat("9", n), strconv.Atoi, allowed...) })
	}
	allowing(strconv.ErrSyntax, strconv.ErrRange).want(t, false)
	allowing(fuzz.ErrorType[*strconv.NumError]()).want(t, false)
	allowing(strconv.ErrRange).want(t, true, "n = 0\n", `["value out of range"]`, "*strconv.NumError")
	allowing(fuzz.ErrorType[*time.ParseError]()).want(t, true, "any *time.ParseError")
}
