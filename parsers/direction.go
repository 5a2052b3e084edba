package parsers

import (
	"slices"
	"strings"
)

// A direction is the way that money moved. The zero direction is not known.
type direction int

const (
	out direction = iota + 1
	in
)

var (
	// plainWords give a direction and mean nothing else.
	plainWords = map[string]direction{
		"debit": out, "dr": out, "db": out, "dbit": out,
		"credit": in, "cr": in, "crdt": in,
	}
	// kindWords name a kind of entry. They give a direction only where the amounts
	// have no signs: the refund of a purchase may be called a purchase too.
	kindWords = map[string]direction{
		"d": out, "out": out, "outgoing": out, "outflow": out, "withdrawal": out, "purchase": out, "expense": out,
		"c": in, "in": in, "incoming": in, "inflow": in, "deposit": in, "refund": in, "income": in,
	}
)

// directionIn returns what a cell says of the direction, and whether it says so plainly.
func (c Columns) directionIn(cell cell) (d direction, plainly bool) {
	text := strings.ToLower(strings.TrimSuffix(cell.trimmed(), "."))
	switch {
	case text == "":
		return 0, false
	case strings.EqualFold(cell.trimmed(), c.DebitWord):
		return out, true
	case strings.EqualFold(cell.trimmed(), c.CreditWord):
		return in, true
	case plainWords[text] != 0:
		return plainWords[text], true
	case kindWords[text] != 0:
		return kindWords[text], false
	}
	// "ACH debit" and "ATM withdrawal" are named by their last word.
	if last := text[strings.LastIndexAny(text, " _")+1:]; len(last) > 1 {
		return max(plainWords[last], kindWords[last]), false
	}
	return 0, false
}

// findDirectionColumn returns the spare column that gives the direction in the
// most rows, or none. One that is not called a type has to give it in all.
func (s *section) findDirectionColumn(rows []row) int {
	// Outside a type's column, "D" may be a court and "racket purchase" a note.
	phrases, words := map[int]int{}, map[int]int{}
	for _, r := range rows {
		for i, c := range r.cells {
			if d, _ := s.columns.directionIn(c); d != 0 {
				if phrases[i]++; len(c.trimmed()) > 1 && !strings.Contains(c.trimmed(), " ") {
					words[i]++
				}
			}
		}
	}
	best, most := none, -1
	for i := range s.width {
		n := s.name(i)
		// "Card type" says debit of a refund too.
		if i == s.description || n.mentions("account", "card", "method", "balance", "state") {
			continue
		}
		isType := n.mentions("type", "kind", "indicator", "flag") || slices.Contains(directionNames, n.key)
		if phrases[i] > most && (isType || words[i] > 0 && words[i] == len(rows)) {
			best, most = i, phrases[i]
		}
	}
	return best
}

// said returns the direction that a row's words give, or 0.
func (s *section) said(r row) direction {
	if s.signs.column == none {
		return 0
	}
	c, declared := r.at(s.signs.column), s.direction != none
	switch d, plainly := s.columns.directionIn(c); {
	case declared && c.trimmed() == "-":
		return out
	case declared && c.trimmed() == "+":
		return in
	case declared || plainly || !s.signs.signed:
		return d
	}
	return 0
}
