package approve

import (
	"fmt"
	"hash/crc32"
	"slices"
	"testing"

	"github.com/gnaw-fuzz/gnaw/fuzz"
)

func anything(combination) bool { return true }

func pairsOf(rows []combination) map[[2]value]bool {
	pairs := map[[2]value]bool{}
	for _, c := range rows {
		for i := range c {
			for j := range i {
				pairs[[2]value{{j, c[j]}, {i, c[i]}}] = true
			}
		}
	}
	return pairs
}

// The model is the whole product, less what is impossible.
func FuzzAllPairs(f *testing.F) {
	fuzz.Check(f, func(t *fuzz.T) {
		sizes := fuzz.Slice(fuzz.Int(1, 4), 3, 5).Draw(t, "sizes")
		weights := fuzz.Slice(fuzz.Int(0, 3), 5, 5).Draw(t, "weights")
		limit := fuzz.Int(0, 15).Draw(t, "limit")
		impossible := func(c combination) bool {
			sum := 0
			for i, v := range c {
				sum += weights[i] * v
			}
			return sum > limit || sum == 3
		}
		rows, err := allPairs(sizes, func(c combination) bool { return !impossible(c) })
		if err != nil || slices.ContainsFunc(rows, impossible) {
			t.Fatalf("allPairs = %v, %v", rows, err)
		}
		fuzz.Equal(t, pairsOf(rows), pairsOf(slices.DeleteFunc(slices.Collect(product(sizes)), impossible)))
	}, fuzz.Seed(1))
}

func TestPairsOfAHugeProduct(t *testing.T) {
	rows, err := allPairs(slices.Repeat([]int{3}, 40), func(c combination) bool { return c[0] != 0 || c[39] != 0 })
	if got, want := len(pairsOf(rows)), 40*39/2*9-1; got != want || err != nil {
		t.Errorf("%d pairs met, want %d; error: %v", got, want, err)
	}
	if len(rows) > 40 {
		t.Errorf("that took %d rows", len(rows))
	}
}

// The rows are in users' approved files, so any change to them is a breaking one.
func TestPairsNeverChange(t *testing.T) {
	for _, c := range []struct {
		sizes []int
		want  string
	}{
		{[]int{4, 2, 3, 3, 3}, "15 rows, 73fa4b08"},
		{slices.Repeat([]int{10}, 10), "169 rows, 2e1366f5"},
	} {
		rows, _ := allPairs(c.sizes, anything)
		if got := fmt.Sprintf("%d rows, %08x", len(rows), crc32.ChecksumIEEE(fmt.Append(nil, rows))); got != c.want {
			t.Errorf("the pairs of %v are %s, want %s", c.sizes, got, c.want)
		}
	}
}
