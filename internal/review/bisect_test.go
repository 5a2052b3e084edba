package review

import (
	"strings"
	"testing"
)

// A history has a letter for each revision, the newest first: it fails, passes, or does not build.
func TestSearch(t *testing.T) {
	r := strings.Repeat
	for _, tt := range []struct {
		history  string
		mostRuns int
	}{
		{"f", 0},
		{"fp", 1},
		{"ffff", 3},
		{"ff" + r("p", 5000), 3},
		{r("f", 700) + r("p", 300), 20},
		{r("f", 1000), 11},
		{"fff--p" + r("p", 100), 8},
		{"ff--f-ffp" + r("p", 20), 9},
		{r("f", 40) + r("-", 30) + r("f", 40) + r("p", 100), 30},
		{r("f", 20) + r("-", 5000), 25},
		// A far older revision has the same failure, by a bug that was fixed long ago.
		{"fff" + r("p", 100) + r("f", 400), 5},
	} {
		runs := 0
		b, err := search(len(tt.history), func(i int) (verdict, error) {
			runs++
			return map[byte]verdict{'f': fails, 'p': passes, '-': unbuilt}[tt.history[i]], nil
		})
		young, _, _ := strings.Cut(tt.history, "p")
		if want := strings.LastIndexByte(young, 'f'); err != nil || b.failing != want || b.passing != len(young) || runs > tt.mostRuns {
			t.Errorf("%.40s: %d fails and %d passes after %d runs, want %d and %d after at most %d", tt.history, b.failing, b.passing, runs, want, len(young), tt.mostRuns)
		}
	}
}
