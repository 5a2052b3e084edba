package promote

import (
	"cmp"
	"go/token"
	"slices"
	"strings"
)

// An edit replaces a stretch of source. Editing text, not syntax, keeps the user's comments where they were.
type edit struct {
	span
	text string
}

func insert(pos token.Pos, text string) edit { return edit{span{pos, pos}, text} }

// apply edits a text that starts at base. Of edits that overlap, the one that starts first wins, and then the one
// that was made first.
func apply(text []byte, base token.Pos, edits []edit) string {
	// An insertion goes before a replacement at the same place.
	slices.SortStableFunc(edits, func(a, b edit) int {
		return cmp.Or(cmp.Compare(a.pos, b.pos), cmp.Compare(min(a.end-a.pos, 1), min(b.end-b.pos, 1)))
	})
	var b strings.Builder
	done := base
	for _, e := range edits {
		if e.pos >= done {
			b.Write(text[done-base : e.pos-base])
			b.WriteString(e.text)
			done = e.end
		}
	}
	b.Write(text[done-base:])
	return b.String()
}
