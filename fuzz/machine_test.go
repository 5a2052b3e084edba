package fuzz_test

import (
	"slices"
	"testing"

	"github.com/gnaw-fuzz/gnaw/fuzz"
)

type cartLine struct{ price, quantity, total int }

// cart has a planted bug: merging into a line leaves that line's total stale, and remove subtracts it.
type cart struct {
	lines    []cartLine
	subtotal int
}

func (c *cart) add(price, quantity int) {
	c.subtotal += price * quantity
	if i := slices.IndexFunc(c.lines, func(l cartLine) bool { return l.price == price }); i >= 0 {
		c.lines[i].quantity += quantity
	} else {
		c.lines = append(c.lines, cartLine{price, quantity, price * quantity})
	}
}

func (c *cart) remove(i int) {
	c.subtotal -= c.lines[i].total
	c.lines = slices.Delete(c.lines, i, i+1)
}

func cartProperty(t *fuzz.T) {
	var system cart
	var model []int // the price of each unit
	fuzz.Machine{
		Commands: []fuzz.Command{
			{Name: "add", Run: func(t *fuzz.T) {
				price, quantity := fuzz.Int(1, 50).Draw(t, "price"), fuzz.Int(1, 5).Draw(t, "quantity")
				system.add(price, quantity)
				model = append(model, slices.Repeat([]int{price}, quantity)...)
			}},
			{Name: "remove", When: func() bool { return len(model) > 0 }, Run: func(t *fuzz.T) {
				i := fuzz.Int(0, len(system.lines)-1).Draw(t, "line")
				model = slices.DeleteFunc(model, func(price int) bool { return price == system.lines[i].price })
				system.remove(i)
			}},
			{Name: "clear", Run: func(*fuzz.T) { system, model = cart{}, nil }},
		},
		Observe: func(t *fuzz.T) { fuzz.Equal(t, system.subtotal, sum(model)) },
	}.Run(t)
}

func TestCartShrinksToThreeSteps(t *testing.T) {
	const want = "step 1 = add(price: 1, quantity: 1); step 2 = add(price: 1, quantity: 1); step 3 = remove(line: 0)"
	for seed := range uint64(100) {
		if got := check(cartProperty, fuzz.Seed(seed)).draws(); got != want {
			t.Errorf("seed %d ends at %s", seed, got)
		}
	}
}

func TestTraceAsExample(t *testing.T) {
	add := fuzz.Step("add", fuzz.Value("price", 70), fuzz.Value("quantity", 1))
	remove := fuzz.Step("remove", fuzz.Value("line", 0))
	run := func(steps ...fuzz.Drawn) *result { return check(cartProperty, fuzz.Example(steps...), fuzz.Cases(0)) }
	run(add, remove).want(t, false)
	run(add, add, remove, add).want(t, true, "step 3 = remove(line: 0)\nmachine_test.go:49: the values differ", "70")
	run(remove).want(t, true, `the model does not allow the command "remove" here`)
	run(add, fuzz.Step("pay")).want(t, true, `the property never came to "pay"`)
}

func TestCommandThatNeverRuns(t *testing.T) {
	check(func(t *fuzz.T) {
		fuzz.Machine{Commands: []fuzz.Command{
			{Name: "wait", Run: func(*fuzz.T) {}},
			{Name: "refund", When: func() bool { return false }, Run: func(*fuzz.T) {}},
		}}.Run(t)
	}).want(t, true, "command wait (", "command refund (0 times)", below(-1)+`the command "refund" never ran`)
}

func TestLongRunsOfOneCommandOccur(t *testing.T) {
	for seed := range uint64(20) {
		r := check(func(t *fuzz.T) {
			depth := 0
			fuzz.Machine{Commands: []fuzz.Command{
				{Name: "push", Run: func(*fuzz.T) { depth++ }},
				{Name: "pop", When: func() bool { return depth > 0 }, Run: func(*fuzz.T) { depth-- }},
				{Name: "peek", Run: func(*fuzz.T) {}},
			}, Observe: func(t *fuzz.T) { requirePositive(t, 28-depth) }}.Run(t)
		}, fuzz.Seed(seed))
		r.want(t, true, "step 28 = push()\n    replay")
	}
}

func TestMachineStopsWhenNothingIsAllowed(t *testing.T) {
	check(func(t *fuzz.T) {
		left := 2
		fuzz.Machine{Commands: []fuzz.Command{
			{Name: "take", When: func() bool { return left > 0 }, Run: func(*fuzz.T) { left-- }},
		}}.Run(t)
		requirePositive(t, left+5-fuzz.Int(0, 5).Draw(t, "after"))
	}).want(t, true, "step 2 = take()\n        after = 5\n")
}

func TestInvalidMachine(t *testing.T) {
	wait := fuzz.Command{Name: "wait", Run: func(*fuzz.T) {}}
	check(fuzz.Machine{}.Run).want(t, true, "needs commands")
	check(fuzz.Machine{Commands: []fuzz.Command{wait, wait}}.Run).want(t, true, `command 1 ("wait") needs a name of its own`)
}
