package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/cover"
)

// excerptLines is how many lines a finding shows on each side of the one that is blamed.
const excerptLines = 3

// A listing is a source file on the page.
type listing struct {
	ID, Title string
	cover.Tally
	Lines  []sourceLine
	source string
	wanted bool // something links to it
}

type sourceLine struct {
	Number int
	Text   string
	Class  string // its reach
	Notes  []note
}

// A note stands under the line that it is about.
type note struct{ Kind, Text, Detail, Href string }

// listings are the page's files, each under every path that a place or a frame may call it by.
type listings struct {
	all    []*listing
	byPath map[string]*listing
}

var reachClasses = map[cover.Reach]string{cover.Reached: "hit", cover.Missed: "miss", cover.Partly: "part"}

func (ls *listings) add(f cover.File) *listing {
	l := &listing{ID: fmt.Sprint("s", len(ls.all)), Title: f.Path, source: f.Source}
	reach := f.Lines()
	for text := range strings.Lines(f.Source) {
		n := len(l.Lines)
		l.Lines = append(l.Lines, sourceLine{Number: n + 1, Text: strings.TrimRight(text, "\r\n"), Class: reachClasses[reach[n]]})
	}
	for _, b := range f.Blocks {
		l.Add(b)
	}
	ls.all, ls.byPath[f.Path], ls.byPath[f.Disk] = append(ls.all, l), l, l
	return l
}

// shown returns the files that inputs reach or that the page links to.
func (ls *listings) shown() []*listing {
	shown := slices.DeleteFunc(slices.Clone(ls.all), func(l *listing) bool { return !l.wanted && l.Covered == 0 })
	slices.SortStableFunc(shown, func(a, b *listing) int { return cmp.Compare(a.Title, b.Title) })
	return shown
}

// line returns nil if there is no such file or line.
func (l *listing) line(n int) *sourceLine {
	if l == nil || n < 1 || n > len(l.Lines) {
		return nil
	}
	return &l.Lines[n-1]
}

// link returns the address of a line, or "" if the page lacks it, and puts any notes under it.
func (l *listing) link(n int, notes ...note) string {
	line := l.line(n)
	if line == nil {
		return ""
	}
	l.wanted, line.Notes = true, append(line.Notes, notes...)
	return fmt.Sprintf("#%s-%d", l.ID, n)
}

func (l *listing) excerpt(n int) []sourceLine {
	return l.Lines[max(0, n-1-excerptLines):min(len(l.Lines), n+excerptLines)]
}
