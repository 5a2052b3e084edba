package money_test

import (
	"errors"
	"math"
	"math/big"
	"slices"
	"testing"

	"github.com/gnaw-fuzz/gnaw/fuzz"
	"github.com/gnaw-fuzz/gnaw/money"
)

var anyMinor = fuzz.AnyInt[int64]()

// Invariant: one part for each player, a fair one, and no céntimo lost.
// Equivalence: Allocate, which shares no arithmetic with Split, agrees.
func FuzzSplit(f *testing.F) {
	fuzz.Check(f, func(t *fuzz.T) {
		total := pen(anyMinor.Draw(t, "total"))
		players := fuzz.Int(0, 100).Draw(t, "players")
		fuzz.Equivalent(t, players, total.Split, func(n int) ([]money.Amount, error) {
			return total.Allocate(slices.Repeat([]int64{1}, n)...)
		})
		parts, err := total.Split(players)
		if players == 0 && errors.Is(err, money.ErrArgument) {
			return
		}
		fuzz.Equal(t, len(parts), players)
		t.Cover(30, "uneven", parts[0] != parts[players-1])
		sum := pen(0)
		for _, part := range parts {
			if gap := part.Minor() - parts[0].Minor(); gap < -1 || gap > 1 {
				t.Fatalf("%v and %v are more than one unit apart", parts[0], part)
			}
			sum = must(sum.Add(part))
		}
		fuzz.Equal(t, sum, total)
	})
}

// Model: exact fractions, and units handed out one at a time.
func FuzzAllocate(f *testing.F) {
	weight := fuzz.Either(fuzz.Int[int64](0, 10), fuzz.Int[int64](-1, math.MaxInt64))
	fuzz.Check(f, func(t *fuzz.T) {
		total := anyMinor.Draw(t, "total")
		weights := fuzz.Slice(weight, 1, 12).Draw(t, "weights")
		got, _ := fuzz.OnlyErrors(t, weights, func(weights []int64) ([]money.Amount, error) {
			return pen(total).Allocate(weights...)
		}, money.ErrArgument)
		t.Cover(50, "allocated", got != nil)
		fuzz.Equal(t, got, largestRemainder(total, weights))
	})
}

// largestRemainder returns nil for weights that allocate nothing.
func largestRemainder(total int64, weights []int64) []money.Amount {
	if slices.Min(weights) < 0 || slices.Max(weights) == 0 {
		return nil
	}
	sum := new(big.Rat)
	for _, weight := range weights {
		sum.Add(sum, big.NewRat(weight, 1))
	}
	parts, owed, left := make([]int64, len(weights)), make([]*big.Rat, len(weights)), total
	for i, weight := range weights {
		exact := big.NewRat(total, 1)
		exact.Mul(exact, big.NewRat(weight, 1)).Quo(exact, sum)
		parts[i] = round(exact, money.Down).Int64()
		owed[i] = exact.Abs(exact.Sub(exact, big.NewRat(parts[i], 1)))
		left -= parts[i]
	}
	for unit := int64(big.NewInt(total).Sign()); left != 0; left -= unit {
		i := slices.Index(owed, slices.MaxFunc(owed, (*big.Rat).Cmp)) // the first, on a tie
		parts[i] += unit
		owed[i] = new(big.Rat)
	}
	return pens(parts...)
}

// Metamorphic: only the weights' proportions count, and a refund mirrors its charge.
func FuzzAllocateRelations(f *testing.F) {
	fuzz.Check(f, func(t *fuzz.T) {
		total := fuzz.Int[int64](0, math.MaxInt64).Draw(t, "total")
		weights := fuzz.Slice(fuzz.Int[int64](1, 255), 1, 12).Draw(t, "weights")
		factor := fuzz.Int[int64](2, math.MaxInt64/255).Draw(t, "factor")

		byWeights := func(weights []int64) []money.Amount { return must(pen(total).Allocate(weights...)) }
		fuzz.Metamorphic(t, weights, byWeights, func(weights []int64) (scaled []int64) {
			for _, weight := range weights {
				scaled = append(scaled, weight*factor)
			}
			return scaled
		}, nil)

		byTotal := func(a money.Amount) []money.Amount { return must(a.Allocate(weights...)) }
		negate := func(a money.Amount) money.Amount { return must(a.Neg()) }
		fuzz.Metamorphic(t, pen(total), byTotal, negate, func(charges, refunds []money.Amount) bool {
			return slices.EqualFunc(charges, refunds, func(charge, refund money.Amount) bool { return negate(charge) == refund })
		})
	})
}
