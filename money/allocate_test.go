package money_test

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/gnaw-fuzz/gnaw/money"
)

func pens(minors ...int64) []money.Amount {
	amounts := make([]money.Amount, len(minors))
	for i, minor := range minors {
		amounts[i] = pen(minor)
	}
	return amounts
}

func TestSplit(t *testing.T) {
	for total, want := range map[int64][]money.Amount{
		-2:            pens(-1, -1, 0),
		-99:           pens(-10, -10, -10, -10, -10, -10, -10, -10, -10, -9),
		0:             pens(0, 0),
		1:             pens(1, 0),
		math.MinInt64: pens(math.MinInt64),
		math.MaxInt64: pens(1<<62, 1<<62-1),
	} {
		if got, err := pen(total).Split(len(want)); !slices.Equal(got, want) {
			t.Errorf("%d split in %d = %v, %v; want %v", total, len(want), got, err, want)
		}
	}
}

func TestSplitLimitsItsParts(t *testing.T) {
	for _, n := range []int{math.MinInt, -1, 0, money.MaxParts + 1, math.MaxInt} {
		if _, err := pen(1).Split(n); !errors.Is(err, money.ErrArgument) {
			t.Errorf("Split(%d): %v, want ErrArgument", n, err)
		}
	}
	if parts, err := pen(1).Split(money.MaxParts); len(parts) != money.MaxParts {
		t.Errorf("Split(MaxParts) gave %d parts, %v", len(parts), err)
	}
}

func TestAllocate(t *testing.T) {
	const huge = math.MaxInt64
	tests := []struct {
		total   int64
		weights []int64
		want    []money.Amount
	}{
		{-1000, []int64{6667, 3333}, pens(-667, -333)},
		{5, []int64{0, 7, 3}, pens(0, 4, 1)},
		{5, []int64{100, 101, 100, 100}, pens(1, 2, 1, 1)},
		{100, []int64{huge, huge, huge}, pens(34, 33, 33)},
		{1, []int64{huge - 1, huge, huge}, pens(0, 1, 0)},
		{math.MinInt64, []int64{0, huge}, pens(0, math.MinInt64)},
		{math.MinInt64, []int64{huge, 1}, pens(-huge, -1)},
	}
	for _, tt := range tests {
		if got, err := pen(tt.total).Allocate(tt.weights...); !slices.Equal(got, tt.want) {
			t.Errorf("%d at %v = %v, %v; want %v", tt.total, tt.weights, got, err, tt.want)
		}
	}
	for _, weights := range [][]int64{nil, {0, 0}, {2, -1}} {
		if _, err := pen(1).Allocate(weights...); !errors.Is(err, money.ErrArgument) {
			t.Errorf("Allocate(%v): %v, want ErrArgument", weights, err)
		}
	}
}
