package approve

import (
	"errors"
	"fmt"
	"iter"
	"math/big"
	"regexp"
	"slices"
	"strings"
)

// An Option says which combinations a [Table] has.
type Option func(*Table)

// Vary makes a variable a parameter, with these values in turn. The first parameter varies slowest.
// The function must not modify a value that is a slice, a map or a pointer.
func Vary[V any](name string, variable *V, values ...V) Option {
	p := param{name: name, set: func(i int) { *variable = values[i] }}
	for _, v := range values {
		p.cells = append(p.cells, cell(name, v))
	}
	return func(t *Table) { t.params = append(t.params, p) }
}

// Unless leaves out the combinations for which impossible returns true. It reads the same variables as the function.
func Unless(impossible func() bool) Option {
	return func(t *Table) { t.excluded = append(t.excluded, impossible) }
}

// Pairs takes only enough combinations for each value to meet each value of every other parameter.
// The same parameters always give the same rows.
//
// The choice is greedy, so a new value may change many rows. It takes up to 2,000 values in all. With [Unless], a pair
// for which 100,000 tries find no possible row counts as impossible.
func Pairs() Option { return func(t *Table) { t.pairs = true } }

type param struct {
	name  string
	cells []string // each value as the file has it
	set   func(i int)
}

// A combination holds an index into the values of each parameter.
type combination []int

type row struct {
	key    string
	values combination
}

func (t *Table) set(c combination) {
	for i, p := range t.params {
		p.set(c[i])
	}
}

func (t *Table) possible(c combination) bool {
	t.set(c)
	return !slices.ContainsFunc(t.excluded, func(impossible func() bool) bool { return impossible() })
}

// combine returns the table's rows, in order.
func (t *Table) combine() ([]row, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	combinations, err := t.combinations()
	if err == nil && len(combinations) == 0 {
		err = errors.New("no combination is left after Unless")
	}
	if err != nil {
		return nil, fmt.Errorf("approve: table %q: %w", t.name, err)
	}
	slices.SortFunc(combinations, slices.Compare)
	rows := make([]row, len(combinations))
	for i, c := range combinations {
		cells := make([]string, len(c))
		for j, p := range t.params {
			cells[j] = p.cells[c[j]]
		}
		rows[i] = row{strings.Join(cells, " "), c}
	}
	return rows, nil
}

func (t *Table) combinations() ([]combination, error) {
	if err := t.validate(); err != nil {
		return nil, err
	}
	var sizes []int
	for _, p := range t.params {
		sizes = append(sizes, len(p.cells))
	}
	if t.pairs && len(sizes) > 2 {
		return allPairs(sizes, t.possible)
	}
	if n := productSize(sizes); n.Cmp(big.NewInt(MaxRows)) > 0 {
		return nil, fmt.Errorf("%v combinations are more than the limit of %d: give fewer values, or use Pairs", n, MaxRows)
	}
	var all []combination
	for c := range product(sizes) {
		if t.possible(c) {
			all = append(all, c)
		}
	}
	return all, nil
}

var name = regexp.MustCompile(`^[\pL\pN_][\pL\pN_.-]*$`)

func (t *Table) validate() error {
	const rule = "must be letters, digits, '_', '.' and '-'"
	if !name.MatchString(t.name) {
		return errors.New("its name " + rule)
	}
	if len(t.params) == 0 {
		return errors.New("it has no parameter: add one with Vary")
	}
	seen := map[string]bool{} // names and cells, which hold a '=' and so are no names
	for _, p := range t.params {
		switch {
		case !name.MatchString(p.name):
			return fmt.Errorf("the parameter's name %q %s", p.name, rule)
		case len(p.cells) == 0:
			return fmt.Errorf("the parameter %s has no values", p.name)
		}
		for _, text := range append([]string{p.name}, p.cells...) {
			if seen[text] {
				return fmt.Errorf("%s is given twice", text)
			}
			seen[text] = true
		}
	}
	return nil
}

func productSize(sizes []int) *big.Int {
	n := big.NewInt(1)
	for _, size := range sizes {
		n.Mul(n, big.NewInt(int64(size)))
	}
	return n
}

// product yields every combination, each in a slice of its own.
func product(sizes []int) iter.Seq[combination] {
	return func(yield func(combination) bool) {
		for c := make(combination, len(sizes)); yield(slices.Clone(c)); {
			i := len(c) - 1
			for ; i >= 0 && c[i] == sizes[i]-1; i-- {
				c[i] = 0
			}
			if i < 0 {
				return
			}
			c[i]++
		}
	}
}
