package fuzz_test

import (
	"fmt"
	"math/bits"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/gnaw-fuzz/gnaw/fuzz"
)

// show stands in for fuzz.Check(t, property) in a test, and prints what that would report as drawn.
func show(property func(*fuzz.T), options ...fuzz.Option) {
	if r := check(property, options...); r.failed {
		fmt.Println("fails at", r.draws())
	} else {
		fmt.Println("passes")
	}
}

func ExampleCheck() {
	show(func(t *fuzz.T) {
		total := fuzz.Int(0, 100_000).Draw(t, "total")
		players := fuzz.Int(1, 22).Draw(t, "players")
		t.Cover(30, "uneven", total%players != 0)
		if paid := total / players * players; paid != total {
			t.Fatalf("the parts sum to %d", paid)
		}
	})
	// Output: fails at total = 1; players = 2
}

func ExampleExample() {
	show(func(t *fuzz.T) {
		days := fuzz.Int(0, 13).Draw(t, "days")
		if bookable := days < 14; !bookable {
			t.Fatal("the booking was refused")
		}
	}, fuzz.Example(fuzz.Value("days", 14)))
	// Output: fails at days = 14
}

func ExampleEqual() {
	show(func(t *fuzz.T) {
		words := fuzz.Slice(fuzz.StringOf("ab", 0, 5), 0, 5).Draw(t, "words")
		fuzz.Equal(t, strings.Fields(strings.Join(words, " ")), words)
	})
	// Output: fails at words = []string{""}
}

func ExampleRoundTrip() {
	format := func(n int) string { return fmt.Sprintf("%.4s", strconv.Itoa(n)) }
	show(func(t *fuzz.T) {
		fuzz.RoundTrip(t, fuzz.Int(0, 1_000_000).Draw(t, "n"), fuzz.Infallible(format), strconv.Atoi)
	})
	// Output: fails at n = 10000
}

func ExampleAgrees() {
	powerOfTwo := func(n uint) bool { return n&(n-1) == 0 }
	model := func(n uint) bool { return bits.OnesCount(n) == 1 }
	show(func(t *fuzz.T) {
		fuzz.Agrees(t, fuzz.AnyInt[uint]().Draw(t, "n"), powerOfTwo, model)
	})
	// Output: fails at n = uint(0)
}

func ExampleEquivalent() {
	rewritten := func(s string) (bool, error) { return s == "true" || s == "1", nil }
	show(func(t *fuzz.T) {
		fuzz.Equivalent(t, fuzz.OneOf("true", "false", "1", "0", "yes").Draw(t, "text"), rewritten, strconv.ParseBool)
	})
	// Output: fails at text = "yes"
}

func ExampleMetamorphic() {
	average := func(prices []int) int { return sum(prices) / len(prices) }
	addFree := func(prices []int) []int { return append(prices, 0) }
	show(func(t *fuzz.T) {
		prices := fuzz.Slice(fuzz.Int(0, 999), 1, 9).Draw(t, "prices")
		fuzz.Metamorphic(t, prices, average, addFree, func(before, after int) bool { return after <= before })
	})
	// Output: passes
}

func ExampleIdempotent() {
	show(func(t *fuzz.T) {
		name := fuzz.StringOf("a/", 0, 9).Draw(t, "name")
		fuzz.Idempotent(t, name, path.Clean)
		fuzz.Idempotent(t, name, func(s string) string { return strings.ReplaceAll(s, "//", "/") })
	})
	// Output: fails at name = "///"
}

func ExampleOnlyErrors() {
	endHour := func(hours string) (int, error) { return strconv.Atoi(strings.Split(hours, "-")[1]) }
	show(func(t *fuzz.T) {
		hours := fuzz.String(0, 9).Draw(t, "hours")
		_, _ = fuzz.OnlyErrors(t, hours, endHour, fuzz.ErrorType[*strconv.NumError]())
	})
	// Output: fails at hours = ""
}

func ExampleMachine() {
	show(func(t *fuzz.T) {
		var mask uint    // the system: a bit for each booked hour
		var booked []int // the model
		fuzz.Machine{
			Commands: []fuzz.Command{
				{Name: "book", Run: func(t *fuzz.T) {
					hour := fuzz.Int(7, 21).Draw(t, "hour")
					mask ^= 1 << hour
					if !slices.Contains(booked, hour) {
						booked = append(booked, hour)
					}
				}},
				{Name: "cancel", When: func() bool { return len(booked) > 0 }, Run: func(t *fuzz.T) {
					hour := fuzz.OneOf(booked...).Draw(t, "hour")
					mask &^= 1 << hour
					booked = slices.DeleteFunc(booked, func(h int) bool { return h == hour })
				}},
			},
			Observe: func(t *fuzz.T) { fuzz.Equal(t, bits.OnesCount(mask), len(booked)) },
		}.Run(t)
	})
	// Output: fails at step 1 = book(hour: 7); step 2 = book(hour: 7)
}
