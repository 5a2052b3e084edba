package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/campaign/history"
	"github.com/gnaw-fuzz/gnaw/internal/detect"
)

// The area inside a plot's axes, in the units of the view box that page.html gives it.
const (
	plotLeft, plotRight = 40, 304
	plotTop, plotBottom = 10, 130
	// plotTicks is the most steps along an axis whose labels have room.
	plotTicks = 4
)

// A plot is a target's coverage and corpus over its fuzzing time.
type plot struct {
	Edges, Corpus string // points; Edges is empty if the engine does not count them
	X, Y          []tick
	Last          history.Sample
}

type tick struct {
	At    string
	Label string
}

// newPlot returns nil if there is nothing to draw.
func newPlot(samples []history.Sample) *plot {
	var edges, corpus int
	for _, s := range samples {
		edges, corpus = max(edges, s.Edges), max(corpus, s.Corpus)
	}
	if edges == 0 && corpus == 0 {
		return nil
	}
	p := &plot{Last: samples[len(samples)-1]}
	width, step := max(p.Last.Seconds, 0.01), countStep(float64(max(edges, corpus)))
	height := step * max(1, math.Ceil(float64(max(edges, corpus))/step))
	x := func(seconds float64) string { return plotX(seconds / width) }
	y := func(count float64) string { return plotY(count / height) }

	for count := 0.0; count <= height; count += step {
		p.Y = append(p.Y, tick{y(count), compact(count)})
	}
	for i, step := 0.0, timeStep(width); i*step <= width; i++ {
		p.X = append(p.X, tick{x(i * step), duration(i * step)})
	}
	points := func(value func(history.Sample) int) string {
		line := []string{x(0) + "," + y(0)}
		for _, s := range samples {
			line = append(line, x(s.Seconds)+","+y(float64(value(s))))
		}
		return strings.Join(slices.Compact(line), " ")
	}
	if p.Corpus = points(func(s history.Sample) int { return s.Corpus }); edges > 0 {
		p.Edges = points(func(s history.Sample) int { return s.Edges })
	}
	return p
}

// A growthPlot is a slow pattern's CPU time over its size.
type growthPlot struct {
	Points []point
	X, Y   []tick
	Last   string // the longest run, in words
}

type point struct{ X, Y string }

// newGrowthPlot returns nil unless the cost has timings. Its axes are linear, so that the curve shows.
func newGrowthPlot(cost *detect.Cost) *growthPlot {
	if cost == nil || len(cost.Timings) == 0 {
		return nil
	}
	last := cost.Timings[len(cost.Timings)-1]
	width, step := float64(max(1, last.Bytes)), timeStep(last.CPU.Seconds())
	height := step * max(1, math.Ceil(last.CPU.Seconds()/step))
	p := &growthPlot{Last: fmt.Sprintf("%s for %s bytes", duration(last.CPU.Seconds()), compact(width))}
	for i := 0.0; i*step <= height; i++ {
		p.Y = append(p.Y, tick{plotY(i * step / height), duration(i * step)})
	}
	for size := 0.0; size <= width; size += countStep(width) {
		p.X = append(p.X, tick{plotX(size / width), compact(size)})
	}
	for _, t := range cost.Timings {
		p.Points = append(p.Points, point{plotX(float64(t.Bytes) / width), plotY(t.CPU.Seconds() / height)})
	}
	return p
}

// plotX and plotY return the coordinate at a fraction of an axis.
func plotX(share float64) string { return fmt.Sprintf("%.1f", plotLeft+(plotRight-plotLeft)*share) }
func plotY(share float64) string { return fmt.Sprintf("%.1f", plotBottom-(plotBottom-plotTop)*share) }

// countStep returns the least whole step of 1, 2 or 5 times a power of ten that spans a range in [plotTicks].
func countStep(span float64) float64 {
	for power := 1.0; ; power *= 10 {
		for _, step := range []float64{power, 2 * power, 5 * power} {
			if step*plotTicks >= span {
				return step
			}
		}
	}
}

// timeStep is [countStep] for seconds, in the steps of a clock.
func timeStep(span float64) float64 {
	const hour = 3600
	for _, step := range []float64{0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800} {
		if step*plotTicks >= span {
			return step
		}
	}
	return hour * countStep(span/hour)
}
