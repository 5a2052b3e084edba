package money

import (
	"fmt"
	"math/big"
	"slices"
)

// MaxParts is the most parts that an amount is divided into. It keeps a count
// from untrusted input from claiming more than some tens of megabytes.
const MaxParts = 1 << 20

// Split divides a into n parts that sum to a and differ by at most one minor
// unit, the larger magnitudes first. It is [Amount.Allocate] with equal weights.
// An n outside 1 to [MaxParts] is an [ErrArgument].
func (a Amount) Split(n int) ([]Amount, error) {
	if err := checkParts(n); err != nil {
		return nil, err
	}
	share, left := a.minor/int64(n), a.minor%int64(n)
	parts := slices.Repeat([]Amount{New(share, a.currency)}, n)
	for i := range magnitude(left) {
		parts[i].minor += a.unit()
	}
	return parts, nil
}

// Allocate divides a in proportion to the weights, into parts that sum to a.
//
// Each part gets its exact share, rounded toward zero. The units left over go
// one each to the parts with the largest remainders, and on a tie to the earlier
// part. So a weight of zero gets nothing, and a refund mirrors its charge.
//
// A negative weight, no positive weight and more than [MaxParts] weights are
// each an [ErrArgument].
func (a Amount) Allocate(weights ...int64) ([]Amount, error) {
	total, err := sumWeights(weights)
	if err != nil {
		return nil, err
	}
	var (
		parts      = make([]Amount, len(weights))
		remainders = make([]big.Int, len(weights))
		order      = make([]int, len(weights))
		left       = a.minor
		share      big.Int
	)
	for i, weight := range weights {
		share.Mul(big.NewInt(a.minor), big.NewInt(weight))
		share.QuoRem(&share, total, &remainders[i])
		parts[i], order[i] = New(share.Int64(), a.currency), i
		left -= parts[i].minor
	}
	slices.SortStableFunc(order, func(i, j int) int { return remainders[j].CmpAbs(&remainders[i]) })
	for _, i := range order[:magnitude(left)] {
		parts[i].minor += a.unit()
	}
	return parts, nil
}

// sumWeights returns a big.Int because three weights can overflow even a uint64.
func sumWeights(weights []int64) (*big.Int, error) {
	if err := checkParts(len(weights)); err != nil {
		return nil, err
	}
	total := new(big.Int)
	for i, weight := range weights {
		if weight < 0 {
			return nil, fmt.Errorf("money: %w: weights[%d] is negative (%d)", ErrArgument, i, weight)
		}
		total.Add(total, big.NewInt(weight))
	}
	if total.Sign() == 0 {
		return nil, fmt.Errorf("money: %w: every weight is zero", ErrArgument)
	}
	return total, nil
}

func checkParts(n int) error {
	if n < 1 || n > MaxParts {
		return fmt.Errorf("money: %w: %d parts, want 1 to %d", ErrArgument, n, MaxParts)
	}
	return nil
}

// unit returns one minor unit with the sign of a.
func (a Amount) unit() int64 {
	if a.minor < 0 {
		return -1
	}
	return 1
}
