package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/gnaw-fuzz/gnaw/internal/campaign"
	"github.com/gnaw-fuzz/gnaw/internal/finding"
	"github.com/gnaw-fuzz/gnaw/internal/target"
)

// A style is the parameter of an escape sequence that sets how text looks.
type style string

const (
	bold   style = "1"
	faint  style = "2"
	red    style = "31"
	green  style = "32"
	yellow style = "33"
)

const (
	// It starts in the second column, since tmux saves a screen that is erased from its corner into the scrollback.
	eraseBelow = "\r \x1b[J\r"
	wrapOff    = "\x1b[?7l"
	wrapOn     = "\x1b[?7h"
)

const (
	// A window of fewer columns goes without the bar, and without the clocks of builds.
	narrow = 70
	// frameLines are the headline, the heading, the line about hidden targets, and one that keeps the window from scrolling.
	frameLines = 4
	stateWidth = len("minimizing 59m59s")
	barWidth   = 20
)

// A Live shows progress on a terminal, as a table that it draws again and again.
//
// Between frames the cursor rests at the table's top. So however the terminal folds the lines when its window is
// resized, erasing from there down clears them.
type Live struct {
	w      io.Writer
	size   func() (width, height int)
	colour bool

	mu     sync.Mutex
	frame  func(width, height int) []string
	phases map[target.Key]phase
}

type phase struct {
	campaign.Phase
	since time.Time
}

// NewLive returns a table on the terminal w, which is asked for its size before each frame.
func NewLive(w io.Writer, size func() (width, height int), colour bool) *Live {
	return &Live{w: w, size: size, colour: colour, phases: map[target.Key]phase{}}
}

// Warn prints a warning above the table, where it stays.
func (l *Live) Warn(text string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	var message strings.Builder
	Message(&message, text)
	l.draw(message.String())
}

// Found announces a finding.
func (l *Live) Found(f finding.Finding) { l.Warn(foundText(f)) }

// Progress shows a campaign.
func (l *Live) Progress(p campaign.Progress) {
	l.show(func(width, height int) []string { return l.table(p, width, height) })
}

// Covering shows how far a measurement of coverage has got.
func (l *Live) Covering(done, total int) {
	l.show(func(width, _ int) []string {
		return []string{clip(bar(float64(done)/float64(max(total, 1)))+" "+coveringText(done, total), width)}
	})
}

// Close erases the table.
func (l *Live) Close() { l.show(nil) }

func (l *Live) show(frame func(width, height int) []string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.frame = frame
	l.draw("")
}

// draw replaces the table in one write, so that it does not flicker.
func (l *Live) draw(above string) {
	text := eraseBelow + above
	if l.frame != nil {
		width, height := l.size()
		lines := head(l.frame(max(width, 1), height), max(height-1, 1))
		text += wrapOff + strings.Join(lines, "\n") + wrapOn + "\r"
		if len(lines) > 1 {
			text += fmt.Sprintf("\x1b[%dA", len(lines)-1)
		}
	}
	_, _ = io.WriteString(l.w, text) // The run is worth more than its display.
}

func (l *Live) table(p campaign.Progress, width, height int) []string {
	short := shortNames(p.Targets, func(s campaign.Status) target.Key { return s.Key })
	nameWidth := len("TARGET")
	for _, s := range p.Targets {
		nameWidth = max(nameWidth, utf8.RuneCountInString(short(s.Key)))
		if l.phases[s.Key].Phase != s.Phase {
			l.phases[s.Key] = phase{s.Phase, time.Now()}
		}
	}
	row := func(name, state, rate, inputs, edges, corpus, found string) string {
		cells := fmt.Sprintf("  %-*s %7s %6s %6s %6s %5s", stateWidth, state, rate, inputs, edges, corpus, found)
		switch {
		case width < narrow:
			state, _, _ = strings.Cut(state, " ")
			cells = fmt.Sprintf(" %-10s %7s %6s %5s", state, rate, edges, found)
		case nameWidth+len(cells) > width: // A whole name says more than the counts of inputs and entries.
			cells = fmt.Sprintf("  %-*s %7s %6s %5s", stateWidth, state, rate, edges, found)
		}
		n := max(min(nameWidth, width-len(cells)), len("TARGET"))
		return clip(fmt.Sprintf("%-*s%s", n, clipStart(name, n), cells), width)
	}

	lines := []string{
		l.paint(bold, clip(headlineOf(p, width), width)),
		l.paint(faint, row("TARGET", "STATE", "PER SEC", "INPUTS", "EDGES", "CORPUS", "FOUND")),
	}
	shown, hidden := mostTelling(p.Targets, max(height-frameLines, 1))
	for _, s := range shown {
		rate := "-"
		if s.Seconds > 0 {
			rate = compact(float64(s.Executions) / s.Seconds)
		}
		lines = append(lines, l.paint(styleOf(s), row(short(s.Key), l.state(s), rate, compact(float64(s.Executions)),
			fmt.Sprint(s.Edges), fmt.Sprint(s.Corpus), fmt.Sprint(s.Findings))))
	}
	if len(hidden) > 0 {
		lines = append(lines, l.paint(faint, clip(fmt.Sprintf("and %d more: %s", len(hidden), countPhases(hidden)), width)))
	}
	return lines
}

// headlineOf says how far the whole campaign is.
func headlineOf(p campaign.Progress, width int) string {
	inputs, _, findings := totals(p)
	text := fmt.Sprintf("%s inputs, %s", compact(float64(inputs)), plural(findings, "finding"))
	var done float64
	switch b := p.Budget; {
	case b.Time > 0:
		done = p.Elapsed.Seconds() / b.Time.Seconds()
		text = fmt.Sprintf("%v left, %s", max(0, b.Time-p.Elapsed).Round(time.Second), text)
	case b.Inputs > 0:
		all := float64(b.Inputs) * float64(max(len(p.Targets), 1))
		done = float64(inputs) / all
		text = fmt.Sprintf("%s to go, after %s", compact(max(0, all-float64(inputs))), text)
	default:
		return fmt.Sprintf("%v so far, %s; Ctrl-C ends the run", p.Elapsed.Round(time.Second), text)
	}
	if width < narrow {
		return text
	}
	return bar(done) + " " + text
}

// state names a target's phase. Work that stops the run's clock shows a clock of its own.
func (l *Live) state(s campaign.Status) string {
	if !isPreparing(s.Phase) {
		return string(s.Phase)
	}
	return fmt.Sprintf("%s %v", s.Phase, time.Since(l.phases[s.Key].since).Truncate(time.Second))
}

// mostTelling picks n targets, and keeps their order: first those at work, then those with findings or errors.
func mostTelling(targets []campaign.Status, n int) (shown, hidden []campaign.Status) {
	rank := func(s campaign.Status) int {
		return slices.Index([]bool{isPreparing(s.Phase), s.Phase == campaign.Fuzzing, s.Findings > 0, s.Phase == campaign.Failed, true}, true)
	}
	ranked := slices.SortedStableFunc(slices.Values(targets), func(a, b campaign.Status) int { return cmp.Compare(rank(a), rank(b)) })
	shown = head(ranked, n)
	slices.SortFunc(shown, func(a, b campaign.Status) int { return a.Compare(b.Key) })
	return shown, ranked[len(shown):]
}

func countPhases(targets []campaign.Status) string {
	counts := map[campaign.Phase]int{}
	for _, s := range targets {
		counts[s.Phase]++
	}
	var parts []string
	for phase, n := range counts {
		parts = append(parts, fmt.Sprintf("%s %d", phase, n))
	}
	slices.Sort(parts)
	return strings.Join(parts, ", ")
}

func styleOf(s campaign.Status) style {
	switch {
	case s.Findings > 0 || s.Phase == campaign.Failed:
		return red
	case isPreparing(s.Phase):
		return yellow
	case s.Phase == campaign.Fuzzing:
		return green
	}
	return ""
}

func (l *Live) paint(s style, text string) string {
	if !l.colour || s == "" {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[m"
}

func bar(share float64) string {
	full := int(min(max(share, 0), 1) * barWidth)
	return strings.Repeat("█", full) + strings.Repeat("░", barWidth-full)
}

// clipStart is [clip] for a text whose end says the most.
func clipStart(text string, n int) string {
	if runes := []rune(text); len(runes) > n {
		return "…" + string(runes[len(runes)-n+1:])
	}
	return text
}
