package fuzz_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/gnaw-fuzz/gnaw/fuzz"
)

func ExampleGen_Find() {
	fmt.Println(fuzz.Int(0, 1000).Find(func(n int) bool { return n*n > 500 }))
	fmt.Println(fuzz.Int(0, 1000).Find(func(n int) bool { return n < 0 }))
	// Output:
	// 23 true
	// 0 false
}

func ExampleBool() {
	fmt.Println(fuzz.Bool().Find(func(bool) bool { return true }))
	// Output: false true
}

func ExampleInt() {
	fmt.Println(fuzz.Int[uint8](1, 200).Find(func(n uint8) bool { return 2*n < n }))
	// Output: 128 true
}

func ExampleAnyInt() {
	fmt.Println(fuzz.AnyInt[int32]().Find(func(n int32) bool { return n < 0 && -n < 0 }))
	// Output: -2147483648 true
}

func ExampleFloat() {
	fmt.Println(fuzz.Float(0.0, 100.0).Find(func(f float64) bool { return math.Round(f) != math.RoundToEven(f) }))
	// Output: 0.5 true
}

func ExampleAnyFloat() {
	fmt.Println(fuzz.AnyFloat[float64]().Find(func(f float64) bool { return !(f < 0 || f >= 0) }))
	// Output: NaN true
}

func ExampleDuration() {
	fmt.Println(fuzz.Duration(0, time.Hour).Find(func(d time.Duration) bool { return d.Round(time.Minute) > d }))
	// Output: 30s true
}

func ExampleTime() {
	from := time.Date(2026, time.March, 9, 0, 0, 0, 0, time.UTC)
	fmt.Println(fuzz.Time(from, from.AddDate(0, 0, 14)).Find(func(t time.Time) bool { return t.Day() > 20 }))
	// Output: 2026-03-21 00:00:00 +0000 UTC true
}

func ExampleRune() {
	r, _ := fuzz.Rune().Find(func(r rune) bool { return len(string(r)) >= 3 })
	fmt.Printf("%U\n", r)
	// Output: U+0800
}

func ExampleString() {
	fmt.Println(fuzz.String(2, 20).Find(func(s string) bool { return strings.ToLower(s) != s }))
	// Output: aA true
}

func ExampleStringOf() {
	fmt.Println(fuzz.StringOf("()", 1, 20).Find(func(s string) bool { return strings.Contains(s, ")(") }))
	// Output: )( true
}

func ExampleMatching() {
	fmt.Println(fuzz.Matching(`\d{1,2}-\d{1,2}`).Find(func(s string) bool { return len(s) == 5 }))
	// Output: 00-00 true
}

func ExampleBytes() {
	fmt.Println(fuzz.Bytes(0, 64).Find(func(b []byte) bool { return len(b) > 2 && b[2] >= 0x80 }))
	// Output: [0 0 128] true
}

func ExampleOneOf() {
	fmt.Println(fuzz.OneOf("PEN", "USD", "EUR").Find(func(code string) bool { return strings.Contains(code, "U") }))
	// Output: USD true
}

func ExampleEither() {
	hours := fuzz.Either(fuzz.Int(7, 12), fuzz.Int(18, 22))
	fmt.Println(hours.Find(func(hour int) bool { return hour > 12 }))
	// Output: 18 true
}

func ExampleWeighted() {
	hours := fuzz.Weighted(fuzz.Weight(9, fuzz.Int(1, 3)), fuzz.Weight(1, fuzz.AnyInt[int]()))
	fmt.Println(hours.Find(func(hours int) bool { return hours < 1 }))
	// Output: 0 true
}

func ExampleSlice() {
	fmt.Println(fuzz.Slice(fuzz.Int(0, 99), 0, 20).Find(func(s []int) bool { return !slices.IsSorted(s) }))
	// Output: [1 0] true
}

func ExampleDistinct() {
	fmt.Println(fuzz.Distinct(fuzz.Int(7, 21), 0, 15).Find(func(hours []int) bool { return len(hours) > 2 }))
	// Output: [7 8 9] true
}

func ExampleDistinctBy() {
	names := fuzz.DistinctBy(fuzz.StringOf("aAbB", 1, 1), 0, 4, strings.ToLower)
	fmt.Println(names.Find(func(names []string) bool { return len(names) > 1 }))
	// Output: [a b] true
}

func ExampleMapOf() {
	stock := fuzz.MapOf(fuzz.OneOf("ball", "net"), fuzz.Int(0, 99), 0, 2)
	fmt.Println(stock.Find(func(stock map[string]int) bool { return stock["net"] > 4 }))
	// Output: map[net:5] true
}

func ExamplePointer() {
	fmt.Println(fuzz.Pointer(fuzz.Int(1, 9)).Find(func(*int) bool { return true }))
	// Output: <nil> true
}

func ExamplePermutation() {
	steps := fuzz.Permutation([]string{"book", "pay", "cancel"})
	fmt.Println(steps.Find(func(steps []string) bool { return steps[0] == "pay" }))
	// Output: [pay book cancel] true
}

func ExampleRecursive() {
	lists := fuzz.Recursive(4, fuzz.OneOf("x"), func(smaller fuzz.Gen[string]) fuzz.Gen[string] {
		return fuzz.Map(fuzz.Slice(smaller, 1, 3), func(items []string) string { return "[" + strings.Join(items, ",") + "]" })
	})
	fmt.Println(lists.Find(func(s string) bool { return strings.Contains(s, "],[") }))
	// Output: [[x],[x]] true
}

func ExampleMap() {
	even := fuzz.Map(fuzz.Int(0, 50), func(n int) int { return 2 * n })
	fmt.Println(even.Find(func(n int) bool { return n > 10 }))
	// Output: 12 true
}

func ExampleGen_Filter() {
	odd := fuzz.Int(0, 1000).Filter(func(n int) bool { return n%2 == 1 })
	fmt.Println(odd.Find(func(n int) bool { return n > 100 }))
	// Output: 101 true
}

func ExampleCustom() {
	type slot struct{ start, end int }
	slots := fuzz.Custom(func(t *fuzz.T) slot {
		start := fuzz.Int(7, 21).Draw(t, "start")
		return slot{start, fuzz.Int(start+1, 22).Draw(t, "end")}
	})
	fmt.Println(slots.Find(func(s slot) bool { return s.end-s.start > 3 }))
	// Output: {7 11} true
}

func ExampleStruct() {
	type booking struct {
		Team  string
		Hours int
		Paid  []float64
	}
	bookings := fuzz.Struct[booking](fuzz.Field("Hours", fuzz.Int(1, 3)), fuzz.Type(fuzz.Float(45.0, 90.0)))
	b, _ := bookings.Find(func(b booking) bool { return b.Team != "" && len(b.Paid) > 1 })
	fmt.Printf("%+v\n", b)
	// Output: {Team:a Hours:1 Paid:[45 45]}
}
