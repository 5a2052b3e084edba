package replay

import (
	"math"
	"testing"
	"time"

	"github.com/gnaw-fuzz/gnaw/internal/worker/meter"
)

func TestWhichCostsAreSlow(t *testing.T) {
	const most = 1 << 20
	bar := Bar{Goal: time.Second, Least: time.Second, Exponent: 1.7}
	for _, tt := range []struct {
		name    string
		seconds func(n float64) float64
		slow    bool
	}{
		{"a square", func(n float64) float64 { return n * n / 1e8 }, true},
		{"a square with linear work", func(n float64) float64 { return n*n/1e10 + n/1e6 }, true},
		{"a cube", func(n float64) float64 { return n * n * n / 1e9 }, true},
		{"a power of two", func(n float64) float64 { return math.Pow(2, n) / 1e8 }, true},
		{"a square that takes under a second", func(n float64) float64 { return n * n / 2e12 }, false},
		{"a square with a bound", func(n float64) float64 { return min(n*n, 5e7) / 1e8 }, false},
		{"a high linear cost", func(n float64) float64 { return n / 1e3 }, false},
		{"n log n", func(n float64) float64 { return n * math.Log2(n) / 1e6 }, false},
		{"Karatsuba's power", func(n float64) float64 { return math.Pow(n, 1.585) / 1e8 }, false},
		{"a constant", func(float64) float64 { return 1.5 }, false},
		{"a step", func(n float64) float64 { return min(1, math.Floor(n/5000)) * 1.5 }, false},
		{"a step to a linear cost", func(n float64) float64 { return min(1, math.Floor(n/5000)) * n / 2e4 }, false},
		{"an endless loop", func(n float64) float64 { return math.Floor(n/300) * 1e9 }, false},
	} {
		for _, first := range []int{1, 5, 200, 4096} {
			s, spent := series{Bar: bar, most: most}, 0.0
			for count := first; count > 0; count = s.next() {
				seconds := tt.seconds(float64(count)) + 1e-4
				stopped := seconds > overshoot
				seconds = min(seconds, overshoot)
				cpu := time.Duration(seconds * float64(time.Second))
				s.add(run{meter.Reading{CPU: cpu, Elapsed: cpu, Stopped: stopped}, count})
				if spent += seconds; count > most {
					t.Errorf("%s ran with %d repeats", tt.name, count)
				}
			}
			if power, slow := s.verdict(); slow != tt.slow {
				t.Errorf("%s from %d repeats: slow is %v, with the exponent %.2f, after %.1fs", tt.name, first, slow, power, spent)
			}
		}
	}
}
