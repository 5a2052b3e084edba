package report

import (
	"bufio"
	"cmp"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"regexp"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/cover"
	"github.com/gnaw-fuzz/gnaw/internal/detect"
	"github.com/gnaw-fuzz/gnaw/internal/finding"
	"github.com/gnaw-fuzz/gnaw/internal/mutation"
	"github.com/gnaw-fuzz/gnaw/internal/report/snapshot"
)

var (
	//go:embed page/page.html
	pageHTML string
	//go:embed page/page.css
	pageCSS string
	//go:embed page/page.js
	pageJS string
)

const (
	// A browser lays out nothing that is folded, so a long list costs only its first items' time.
	unfoldedItems = 12
	// Far down the frontier lie thousands of lone error returns, whose notes would bury the source.
	pageBranches = 200
)

// segment matches a part of a long name, after which a narrow screen may break it.
var segment = regexp.MustCompile(`[^./]*[./]?`)

// A page is what page.html shows.
type page struct {
	summary
	*snapshot.Snapshot

	Style      template.CSS
	Script     template.JS
	ScriptHash string

	OpenCards   folded[card]
	ClosedCards []card
	Branches    folded[linked[cover.Branch]]
	Unreached   folded[linked[cover.Unreached]]
	Plots       folded[targetPlot]
	Labelled    folded[targetRow]
	Survivors   folded[linked[mutation.Mutant]]
	Score       string
	Listings    []*listing

	files listings
}

// A card is a finding on the page.
type card struct {
	snapshot.Finding
	Headline, State, TargetName string
	Literals, Log               string
	Stack                       []linked[detect.Frame]
	Excerpt                     []sourceLine
	Interleaving                *interleaving
	Growth                      *growthPlot
	Unfolded                    bool
	Alike                       []card // the rest of its group
}

type targetPlot struct {
	targetRow
	Plot *plot
}

// A linked value has the address of its source line, if that is on the page.
type linked[T any] struct {
	It   T
	Href string
}

// A folded list shows its first items, and the rest on request.
type folded[T any] struct{ First, Rest []T }

func (f *folded[T]) add(item T) {
	if len(f.First) < unfoldedItems {
		f.First = append(f.First, item)
	} else {
		f.Rest = append(f.Rest, item)
	}
}

// HTML writes one page that needs no other file and no network.
func HTML(w io.Writer, o *snapshot.Snapshot) error {
	p := newPage(o)
	t, err := template.New("page").Funcs(template.FuncMap{
		"line":     Line,
		"text":     func(text string) string { return strings.TrimSuffix(Block("", text), "\n") },
		"percent":  percent[int],
		"plural":   plural[int],
		"compact":  func(n uint64) string { return compact(float64(n)) },
		"duration": duration,
		"segments": func(name string) []string { return segment.FindAllString(name, -1) },
		"short":    p.short,
		"mutant":   mutantHeadline,
		"href":     p.href,
	}).Parse(pageHTML)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(w)
	return cmp.Or(t.Execute(out, p), out.Flush())
}

func newPage(o *snapshot.Snapshot) *page {
	hash := sha256.Sum256([]byte(pageJS))
	p := &page{
		summary: newSummary(o), Snapshot: o,
		Style: template.CSS(pageCSS), Script: template.JS(pageJS), ScriptHash: base64.StdEncoding.EncodeToString(hash[:]),
		files: listings{byPath: map[string]*listing{}},
	}
	for _, f := range o.Sources {
		p.files.add(f)
	}
	for i, group := range finding.Groups(o.Open()) {
		c := p.card(group[0])
		for _, f := range group[1:] {
			c.Alike = append(c.Alike, p.card(f))
		}
		c.Unfolded = i == 0
		p.OpenCards.add(c)
	}
	for _, f := range o.Findings {
		if !f.Open() {
			p.ClosedCards = append(p.ClosedCards, p.card(f))
		}
	}
	for i, b := range head(o.Coverage.Frontier, pageBranches) {
		n := note{Kind: "frontier", Text: fmt.Sprintf("Frontier #%d: %s", i+1, branchText(b))}
		p.Branches.add(linked[cover.Branch]{b, p.files.byPath[b.File].link(b.Line, n)})
	}
	for _, f := range o.Coverage.Unreached {
		p.Unreached.add(linked[cover.Unreached]{f, p.files.byPath[f.File].link(f.Line)})
	}
	for _, row := range p.Rows {
		if plot := newPlot(row.Target.Timeline()); plot != nil {
			p.Plots.add(targetPlot{row, plot})
		}
		if len(row.Target.Coverage.Labels) > 0 {
			p.Labelled.add(row)
		}
	}
	p.addSurvivors(o.Mutation)
	p.Listings = p.files.shown()
	return p
}

// href returns the address of a place, if its file is on the page for another reason.
func (p *page) href(at cover.Place) string {
	if l := p.files.byPath[at.File]; l != nil && (l.wanted || l.Covered > 0) {
		return l.link(at.Line)
	}
	return ""
}

func (p *page) card(f snapshot.Finding) card {
	c := card{
		Finding: f, Headline: headline(f.Failure), State: findingState(f), TargetName: p.short(f.Key()),
		Literals: reportedInput(f.Finding), Log: shownOutputOf(f.Failure), Interleaving: newInterleaving(f.Schedule), Growth: newGrowthPlot(f.Cost),
	}
	for i, frame := range f.Frames {
		l, href := p.files.byPath[frame.File], ""
		// A line that has been edited since is no longer the one that failed.
		if line := l.line(frame.Line); line != nil && strings.TrimSpace(line.Text) == frame.Source {
			href = l.link(frame.Line)
		}
		if i == 0 && href != "" {
			if c.Excerpt = l.excerpt(frame.Line); f.Open() {
				l.link(frame.Line, note{Kind: "finding", Text: "Finding " + f.ID + ": " + c.Headline, Href: "#finding-" + f.ID})
			}
		}
		c.Stack = append(c.Stack, linked[detect.Frame]{frame, href})
	}
	return c
}

// addSurvivors puts the mutants that no test caught into their source, as it was when they were made.
func (p *page) addSurvivors(r mutation.Result) {
	if score, ok := mutation.Count(r.Mutants).Score(); ok {
		p.Score = fmt.Sprintf("%.1f%%", score)
	}
	mutated := map[string]*listing{}
	for _, m := range r.Mutants {
		if !m.Undetected() {
			continue
		}
		source := r.Sources[m.File]
		l := cmp.Or(mutated[m.File], p.files.byPath[m.File])
		switch {
		case l == nil:
			l = p.files.add(cover.File{Path: m.File, Source: source})
		case l.source != source:
			l = p.files.add(cover.File{Path: m.File + " (when it was mutated)", Source: source})
		}
		mutated[m.File] = l
		n := note{Kind: "mutant", Text: "Mutant: " + mutantHeadline(m), Detail: mutantDetail(m, source)}
		p.Survivors.add(linked[mutation.Mutant]{m, l.link(m.Line, n)})
	}
}
