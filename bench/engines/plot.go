package main

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
)

// The layout of the plot, in pixels.
const (
	panelWidth, panelHeight = 200, 120
	cellWidth, cellHeight   = 270, 180
	panelsInRow             = 3
	marginLeft, marginTop   = 50, 70
)

// Each fuzzer has a colour and a dash pattern, so that the plot reads without the colours too.
var (
	colours = []string{"#0072b2", "#999999", "#d55e00", "#009e73", "#cc79a7", "#56b4e9", "#e69f00", "#000000", "#882255"}
	dashes  = []string{"none", "2 3", "8 3", "4 4", "10 3 2 3", "14 3", "1 5", "6 6", "3 8"}
)

// plot draws the median coverage over time of the trials of one length, with a panel for each package.
func plot(trials []trial, length time.Duration) []byte {
	trials = slices.DeleteFunc(slices.Clone(trials), func(t trial) bool { return t.Coverage == nil || t.Seconds != length.Seconds() })
	packages := distinct(trials, func(t trial) string { return t.Package })
	height := marginTop + cellHeight*((len(packages)+panelsInRow-1)/panelsInRow) - 20
	svg := fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" font-family="sans-serif" font-size="12">
<title>Percent of statements reached over time</title>
<rect width="100%%" height="100%%" fill="white"/>
`, cellWidth*panelsInRow, height)
	for i, name := range distinct(trials, func(t trial) string { return t.Tool }) {
		x := marginLeft + 120*i
		svg = appendLine(svg, toolIndex(name), fmt.Sprintf("%d,20 %d,20", x, x+40))
		svg = fmt.Appendf(svg, "<text x=\"%d\" y=\"24\">%s</text>\n", x+46, name)
	}
	for i, name := range packages {
		svg = fmt.Appendf(svg, "<g transform=\"translate(%d %d)\">\n", marginLeft+i%panelsInRow*cellWidth, marginTop+i/panelsInRow*cellHeight)
		svg = append(appendPanel(svg, name, trials, length), "</g>\n"...)
	}
	return append(svg, "</svg>\n"...)
}

func appendPanel(svg []byte, name string, trials []trial, length time.Duration) []byte {
	finals := valuesOf(trials, func(t trial) bool { return t.Package == name }, func(t trial) float64 { return slices.Max(t.Coverage) })
	top := 10 * math.Ceil(slices.Max(finals)/10)
	svg = fmt.Appendf(svg, `<text y="-8" font-weight="bold">%s</text>
<path d="M0 0V%[2]d H%[3]d" fill="none" stroke="black"/>
<g text-anchor="end"><text x="-5" y="8">%[4]g%%</text><text x="-5" y="%[2]d">0</text><text x="%[3]d" y="%[5]d">%[6]v</text></g>
`, name, panelHeight, panelWidth, top, panelHeight+15, length)
	for i, tool := range tools {
		var points []string
		for p := range coveragePoints {
			values := valuesOf(trials, func(t trial) bool { return t.Package == name && t.Tool == tool.name }, func(t trial) float64 { return t.Coverage[p] })
			if len(values) > 0 {
				points = append(points, fmt.Sprintf("%d,%.1f", panelWidth*(p+1)/coveragePoints, panelHeight*(1-median(values)/top)))
			}
		}
		svg = appendLine(svg, i, strings.Join(points, " "))
	}
	return svg
}

func appendLine(svg []byte, tool int, points string) []byte {
	return fmt.Appendf(svg, "<polyline points=%q fill=\"none\" stroke=%q stroke-width=\"2\" stroke-dasharray=%q/>\n", points, colours[tool], dashes[tool])
}
