package properties

import (
	"flag"
	"io"
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/gnaw-fuzz/gnaw/fuzz"
)

// quiet drops the summary that each library logs.
type quiet struct{ *testing.B }

func (quiet) Logf(string, ...any) {}
func (quiet) Output() io.Writer   { return io.Discard }

// compare runs b.N cases of each property. Both add to *work what each case did, in the given unit.
func compare(b *testing.B, unit string, work *int, ours func(*fuzz.T), theirs func(*rapid.T)) {
	measure := func(name string, check func(b *testing.B)) {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			*work = 0
			before := cpuTime()
			check(b)
			b.ReportMetric(float64(b.N)/(cpuTime()-before).Seconds(), "cases/CPU-s")
			b.ReportMetric(float64(*work)/float64(b.N), unit+"/case")
		})
	}
	measure("gnaw", func(b *testing.B) { fuzz.Check(quiet{b}, ours, fuzz.Cases(b.N)) })
	measure("rapid", func(b *testing.B) {
		if err := flag.Set("rapid.checks", strconv.Itoa(b.N)); err != nil {
			b.Fatal(err)
		}
		rapid.Check(quiet{b}, theirs)
	})
}

func BenchmarkTwoIntegers(b *testing.B) {
	ours, theirs, draws := fuzz.AnyInt[int](), rapid.Int(), 0
	commutes := func(x, y int) bool { draws += 2; return x+y == y+x }
	compare(b, "draws", &draws, func(t *fuzz.T) {
		if !commutes(ours.Draw(t, "x"), ours.Draw(t, "y")) {
			t.FailNow()
		}
	}, func(t *rapid.T) {
		if !commutes(theirs.Draw(t, "x"), theirs.Draw(t, "y")) {
			t.FailNow()
		}
	})
}

type booking struct {
	ID     int64
	Court  uint8
	Team   string
	Hours  int
	Price  float64
	Member bool
}

func BenchmarkThirtyStructs(b *testing.B) {
	ours, theirs, text := fuzz.Slice(fuzz.Struct[booking](), 30, 30), rapid.SliceOfN(rapid.Make[booking](), 30, 30), 0
	read := func(bookings []booking) {
		for _, b := range bookings {
			text += len(b.Team)
		}
	}
	compare(b, "string-bytes", &text,
		func(t *fuzz.T) { read(ours.Draw(t, "bookings")) },
		func(t *rapid.T) { read(theirs.Draw(t, "bookings")) })
}

// cart keeps a running subtotal, which its lines must add up to.
type cart struct {
	lines    []line
	subtotal int
}

type line struct{ price, quantity int }

func (c *cart) add(price, quantity int) {
	c.subtotal += price * quantity
	if i := slices.IndexFunc(c.lines, func(l line) bool { return l.price == price }); i >= 0 {
		c.lines[i].quantity += quantity
	} else {
		c.lines = append(c.lines, line{price, quantity})
	}
}

func (c *cart) remove(i int) {
	c.subtotal -= c.lines[i].price * c.lines[i].quantity
	c.lines = slices.Delete(c.lines, i, i+1)
}

func (c *cart) sum() (total int) {
	for _, l := range c.lines {
		total += l.price * l.quantity
	}
	return total
}

func BenchmarkCart(b *testing.B) {
	// rapid averages 30 steps. So does a Machine of up to 35, as steps/case shows.
	const maxSteps = 35
	steps := 0
	compare(b, "steps", &steps, func(t *fuzz.T) {
		var c cart
		fuzz.Machine{MaxSteps: maxSteps, Commands: []fuzz.Command{
			{Name: "add", Run: func(t *fuzz.T) {
				steps++
				c.add(fuzz.Int(1, 5).Draw(t, "price"), fuzz.Int(1, 9).Draw(t, "quantity"))
			}},
			{Name: "remove", When: func() bool { return len(c.lines) > 0 }, Run: func(t *fuzz.T) {
				steps++
				c.remove(fuzz.Int(0, len(c.lines)-1).Draw(t, "line"))
			}},
		}, Observe: func(t *fuzz.T) { fuzz.Equal(t, c.subtotal, c.sum()) }}.Run(t)
	}, func(t *rapid.T) {
		var c cart
		t.Repeat(map[string]func(*rapid.T){
			"add": func(t *rapid.T) {
				steps++
				c.add(price.Draw(t, "price"), quantity.Draw(t, "quantity"))
			},
			"remove": func(t *rapid.T) {
				if len(c.lines) == 0 {
					t.SkipNow()
				}
				steps++
				c.remove(rapid.IntRange(0, len(c.lines)-1).Draw(t, "line"))
			},
			"": func(t *rapid.T) {
				if c.subtotal != c.sum() {
					t.FailNow()
				}
			},
		})
	})
}

// rapid's generators are costly to construct, so they are made once.
var price, quantity = rapid.IntRange(1, 5), rapid.IntRange(1, 9)
