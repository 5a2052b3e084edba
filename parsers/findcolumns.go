package parsers

import (
	"cmp"
	"slices"
	"strings"
)

// A finder looks for columns among a header's names.
type finder struct {
	names []name
	taken map[int]bool // not to be found by name
	twice string       // a name that was wanted once
}

// where returns the indexes of the names that match.
func (f *finder) where(match func(i int, n name) bool) []int {
	var found []int
	for i, n := range f.names {
		if match(i, n) {
			found = append(found, i)
		}
	}
	return found
}

// best returns the free columns with the first of the keys that any has.
func (f *finder) best(keys []string) []int {
	for _, key := range keys {
		if found := f.where(func(i int, n name) bool { return n.key == key && !f.taken[i] }); found != nil {
			return found
		}
	}
	return nil
}

// first returns the leftmost of the best columns, or none.
func (f *finder) first(keys []string) int { return append(f.best(keys), none)[0] }

// only returns the one column found, or none, and notes if there are more.
func (f *finder) only(found []int) int {
	if len(found) > 1 {
		f.twice = cmp.Or(f.twice, f.names[found[1]].text)
	}
	return append(found, none)[0]
}

// given returns a column that the caller has set, or none.
func (f *finder) given(c Column) int {
	if c.numbered {
		return c.number - 1
	}
	return f.only(f.where(func(_ int, n name) bool { return strings.EqualFold(n.text, strings.TrimSpace(c.name)) }))
}

// one returns the caller's column, or else the best by its name, or none.
func (f *finder) one(c Column, keys []string) int {
	if c.isSet() {
		return f.given(c)
	}
	return f.only(f.best(keys))
}

func (f *finder) hasAll(keys []string) bool {
	return !slices.ContainsFunc(keys, func(key string) bool {
		return !slices.ContainsFunc(f.names, func(n name) bool { return n.key == key })
	})
}

// amounts returns the columns that hold amounts. Those for money out and in go
// before one for both, whose numbers may have no signs.
func (f *finder) amounts(columns Columns) (amounts, spare []amountColumn) {
	if columns.hasAmount() {
		for holds, c := range [...]Column{0: columns.Amount, out: columns.Debit, in: columns.Credit} {
			if c.isSet() {
				amounts = append(amounts, amountColumn{f.given(c), direction(holds)})
			}
		}
		return amounts, nil
	}
	var holds direction
	isDiscover := slices.EqualFunc(f.names, discoverCard, func(n name, text string) bool { return strings.EqualFold(n.text, text) })
	if isDiscover || slices.ContainsFunc(chargesPositive, f.hasAll) {
		holds = out
	}
	both := f.best(amountNames)
	if both == nil {
		both = f.where(func(i int, n name) bool { return n.isOnlyCurrency() && !f.taken[i] })
	}
	if debits, credits := f.best(debitNames), f.best(creditNames); debits != nil && credits != nil && !columns.Direction.isSet() {
		return append(f.perCurrency(debits, out), f.perCurrency(credits, in)...), f.perCurrency(both, holds)
	}
	return f.perCurrency(both, holds), nil
}

// perCurrency takes columns of one name that differ in their currency. If one
// names no currency, it takes only that: the others are conversions of it.
func (f *finder) perCurrency(found []int, holds direction) []amountColumn {
	byUnit := map[string][]int{}
	for _, i := range found {
		byUnit[f.names[i].unit] = append(byUnit[f.names[i].unit], i)
	}
	if plain := byUnit[""]; plain != nil {
		found = plain
	}
	var amounts []amountColumn
	for _, i := range found {
		amounts = append(amounts, amountColumn{f.only(byUnit[f.names[i].unit]), holds})
	}
	return amounts
}

// currency returns the column with the currency of the amounts, or none. A plain
// "Currency" beside a price abroad is that price's, unless it follows an amount.
func (f *finder) currency(c Column, amounts []amountColumn) int {
	if i := f.one(c, ownCurrencyNames); i != none {
		return i
	}
	isAmount := func(i int) bool {
		return slices.ContainsFunc(amounts, func(a amountColumn) bool { return a.index == i })
	}
	abroad := f.where(func(i int, n name) bool {
		return !isAmount(i) && n.mentions("amount") && n.mentions("foreign", "orig", "local", "instructed", "source", "transaction", "fx")
	})
	return f.only(slices.DeleteFunc(f.best(anyCurrencyNames), func(i int) bool {
		return !isAmount(i-1) && (slices.Contains(abroad, i-1) || slices.Contains(abroad, i+1))
	}))
}
