package report

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/gnaw-fuzz/gnaw/internal/campaign"
	"github.com/gnaw-fuzz/gnaw/internal/engine"
	"github.com/gnaw-fuzz/gnaw/internal/target"
)

var (
	escapes = regexp.MustCompile(`\x1b\[[?\d]*[a-zA-Z]|\r`)
	colours = regexp.MustCompile(`\x1b\[\d*m`)
)

func crowd() campaign.Progress {
	p := campaign.Progress{Elapsed: 15 * time.Second, Budget: campaign.Budget{Time: time.Minute}}
	for i := range 200 {
		key := target.Key{Package: fmt.Sprintf("example.com/m/%03d/%s", i, strings.Repeat("long/", i%20)), Name: fmt.Sprint("Fuzz", i)}
		p.Targets = append(p.Targets, campaign.Status{Key: key, Phase: campaign.Waiting, Seconds: 2, Stats: engine.Stats{Executions: 90_000, Edges: 321}})
	}
	p.Targets[150].Findings = 2
	p.Targets[180].Phase = campaign.Fuzzing
	p.Targets[199].Phase = "minimizing"
	return p
}

func TestLiveFitsItsWindow(t *testing.T) {
	var out strings.Builder
	var width, height int
	live := NewLive(&out, func() (int, int) { return width, height }, true)
	for _, size := range [][2]int{{80, 24}, {40, 10}, {200, 300}, {70, 5}, {1, 1}} {
		width, height = size[0], size[1]
		out.Reset()
		live.Progress(crowd())
		lines := strings.Split(escapes.ReplaceAllString(strings.TrimPrefix(out.String(), eraseBelow), ""), "\n")
		if len(lines) > height || len(lines) > 1 && !strings.HasSuffix(out.String(), fmt.Sprintf("\x1b[%dA", len(lines)-1)) {
			t.Errorf("%v: %d lines, or the cursor does not return to the first", size, len(lines))
		}
		for _, line := range lines {
			if utf8.RuneCountInString(line) > width {
				t.Errorf("%v: %q is too wide", size, line)
			}
		}
	}
}

func TestLiveShowsWhatMatters(t *testing.T) {
	for _, colour := range []bool{true, false} {
		var out strings.Builder
		live := NewLive(&out, func() (int, int) { return 80, 24 }, colour)
		live.Progress(crowd())
		for _, want := range []string{
			`45s left, 18M inputs, 2 findings`, `Fuzz150 +waiting +45k +321 +2`,
			`Fuzz180 +fuzzing`, `Fuzz199 +minimizing \d+s`, `and 180 more: waiting 180`,
		} {
			if !regexp.MustCompile(want).MatchString(out.String()) {
				t.Errorf("no %s in\n%s", want, &out)
			}
		}
		if colours.MatchString(out.String()) != colour {
			t.Errorf("with colour %v: %q", colour, &out)
		}

		out.Reset()
		live.Warn("odd \x1b[2J")
		live.Close()
		if text := out.String(); !strings.HasPrefix(text, eraseBelow+`gnaw: odd \x1b[2J`+"\n") || !strings.HasSuffix(text, eraseBelow) {
			t.Errorf("the warning is not above the table, or the table stays: %q", text)
		}
	}
}
