package approve

import (
	"fmt"
	"iter"
	"math/big"
	"math/rand/v2"
	"slices"
)

// The rows that this file chooses are in users' approved files. A change to the choice breaks them all.

const (
	// maxValues keeps the table of pairs within a few megabytes.
	maxValues = 2000
	// maxTries bounds the search for a possible combination that holds a given pair.
	maxTries = 100_000
)

// pairing records which values have met.
type pairing struct {
	sizes    []int
	first    []int // of each parameter, the number of its first value among all
	met      [][]bool
	possible func(combination) bool
}

// allPairs returns possible combinations in which every two values meet, if they can.
func allPairs(sizes []int, possible func(combination) bool) ([]combination, error) {
	p, values := pairing{sizes: sizes, possible: possible}, 0
	for _, size := range sizes {
		p.first, values = append(p.first, values), values+size
	}
	if values > maxValues {
		return nil, fmt.Errorf("%d values are more than the %d that Pairs takes", values, maxValues)
	}
	tooMany := fmt.Errorf("all pairs take more than the limit of %d rows: give fewer values", MaxRows)
	if sorted := slices.Sorted(slices.Values(sizes)); sorted[len(sizes)-1]*sorted[len(sizes)-2] > MaxRows {
		return nil, tooMany
	}
	for range values {
		p.met = append(p.met, make([]bool, values))
	}
	var rows []combination
	for a, b := range p.unmet() {
		if c, ok := p.holding(a, b); ok {
			p.improve(c, a.param, b.param)
			p.meet(c)
			if rows = append(rows, c); len(rows) > MaxRows {
				return nil, tooMany
			}
		}
	}
	return rows, nil
}

// value is one of a parameter's.
type value struct{ param, index int }

func (p *pairing) hasMet(a, b value) *bool {
	return &p.met[p.first[a.param]+a.index][p.first[b.param]+b.index]
}

// unmet yields each pair that has not met by the time its turn comes. The largest
// parameters go first, since the rows that they need have room for the other pairs.
func (p *pairing) unmet() iter.Seq2[value, value] {
	order := make([]int, len(p.sizes))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return p.sizes[b] - p.sizes[a] })
	return func(yield func(a, b value) bool) {
		for n, i := range order {
			for _, j := range order[:n] {
				for c := range product([]int{p.sizes[j], p.sizes[i]}) {
					if a, b := (value{j, c[0]}), (value{i, c[1]}); !*p.hasMet(a, b) && !yield(a, b) {
						return
					}
				}
			}
		}
	}
}

// holding returns a possible combination with both values.
func (p *pairing) holding(a, b value) (combination, bool) {
	rest := slices.Clone(p.sizes)
	rest[a.param], rest[b.param] = 1, 1
	candidates := product(rest)
	if productSize(rest).Cmp(big.NewInt(maxTries)) > 0 {
		candidates = sample(rest)
	}
	for c := range candidates {
		if c[a.param], c[b.param] = a.index, b.index; p.possible(c) {
			return c, true
		}
	}
	return nil, false
}

// sample yields the same maxTries combinations each time, in one slice.
func sample(sizes []int) iter.Seq[combination] {
	return func(yield func(combination) bool) {
		random, c := rand.NewPCG(1, 1), make(combination, len(sizes))
		for range maxTries {
			for i, size := range sizes {
				c[i] = int(random.Uint64() % uint64(size))
			}
			if !yield(c) {
				return
			}
		}
	}
}

// improve changes one value of c at a time, other than the two kept, while that makes more values meet.
func (p *pairing) improve(c combination, keepA, keepB int) {
	for improved := true; improved; {
		improved = false
		for i, size := range p.sizes {
			if i == keepA || i == keepB {
				continue
			}
			best, most := c[i], p.gain(c, i)
			for index := range size {
				c[i] = index
				if gain := p.gain(c, i); gain > most && p.possible(c) {
					best, most, improved = index, gain, true
				}
			}
			c[i] = best
		}
	}
}

// gain counts the values of c that its i'th has not met.
func (p *pairing) gain(c combination, i int) (n int) {
	for j := range c {
		if j != i && !*p.hasMet(value{i, c[i]}, value{j, c[j]}) {
			n++
		}
	}
	return n
}

func (p *pairing) meet(c combination) {
	for i := range c {
		for j := range c {
			*p.hasMet(value{i, c[i]}, value{j, c[j]}) = true
		}
	}
}
