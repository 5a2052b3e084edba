package history

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/gnaw-fuzz/gnaw/internal/campaign"
	"github.com/gnaw-fuzz/gnaw/internal/engine"
	"github.com/gnaw-fuzz/gnaw/internal/store"
	"github.com/gnaw-fuzz/gnaw/internal/target"
)

var key = target.Key{Package: "example.com/m/p", Name: "FuzzX"}

// night is a run of 100 seconds and 1,000 inputs.
func night(n int, edges int, lastGrowth float64) Run {
	return Run{
		Started:    time.Date(2026, 1, n, 0, 0, 0, 0, time.UTC),
		Sample:     Sample{100, engine.Stats{Executions: 1000, Edges: edges}},
		LastGrowth: lastGrowth,
	}
}

func TestTrend(t *testing.T) {
	for _, test := range []struct {
		name             string
		runs             []Run
		quiet            float64
		growing, stalled bool
	}{
		{"never run", nil, 0, false, false},
		{"new coverage late", []Run{night(1, 50, 80)}, 20, true, false},
		{"new coverage only early", []Run{night(1, 50, 10)}, 90, false, true},
		{"going over the corpus is no growth", []Run{night(1, 50, 80), night(2, 50, 70), night(3, 50, 70)}, 220, false, true},
		{"growing again", []Run{night(1, 50, 10), night(2, 51, 70)}, 30, true, false},
		{"a broken build between", []Run{night(1, 50, 80), {Error: "no"}, night(3, 50, 70)}, 120, false, true},
		{"a broken build last", []Run{night(1, 50, 80), {Error: "no"}}, 20, false, false},
	} {
		r := Record{key, test.runs}
		if r.SecondsSinceGrowth() != test.quiet || r.Growing() != test.growing || r.Stalled() != test.stalled {
			t.Errorf("%s: quiet for %vs, growing %v, stalled %v", test.name, r.SecondsSinceGrowth(), r.Growing(), r.Stalled())
		}
	}
}

func TestMostlySkips(t *testing.T) {
	for skips, want := range map[uint64]bool{0: false, 500: false, 501: true} {
		run := night(1, 1, 1)
		run.Skips = skips
		if got := (Record{key, []Run{run}}).MostlySkips(); got != want {
			t.Errorf("with %d of 1000 skipped: %v", skips, got)
		}
	}
}

func TestTimelineSpansRuns(t *testing.T) {
	got := Record{key, []Run{night(1, 50, 1), night(2, 60, 1)}}.Timeline()
	want := []Sample{{100, engine.Stats{Executions: 1000, Edges: 50}}, {200, engine.Stats{Executions: 2000, Edges: 60}}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

type unobserved struct{ campaign.Observer }

func (unobserved) Progress(campaign.Progress) {}

func TestHistoryIsBounded(t *testing.T) {
	const turns = 1000
	s := &store.Store{Dir: t.TempDir()}
	for n := range maxRuns + 5 {
		recorder := NewRecorder(s, target.Conditions{}, unobserved{})
		recorder.blank.Started = night(n, 0, 0).Started
		status := []campaign.Status{{Key: key}}
		for range turns {
			status[0].Seconds++
			recorder.Progress(campaign.Progress{Targets: status})
		}
		recorder.Finish(campaign.Result{Targets: status})
	}
	if info, err := os.Stat(s.Path(fileName(key))); err != nil || info.Size() > 64<<10 {
		t.Fatalf("the record is missing or over 64 KiB: %v", err)
	}
	r := load(t, s)[0]
	samples := r.Last().Samples
	if len(r.Runs) != maxRuns || len(samples) != maxSamples || samples[0].Seconds != 1 || samples[maxSamples-1].Seconds != turns {
		t.Fatalf("%d runs, the last with %v", len(r.Runs), samples)
	}
	for i, s := range samples[1:] {
		if gap := s.Seconds - samples[i].Seconds; gap > 2*turns/maxSamples {
			t.Errorf("no sample in the %vs before %vs", gap, s.Seconds)
		}
	}
}

func TestMergeInAnyOrder(t *testing.T) {
	killed := night(2, 55, 1)
	killed.Seconds = 30
	var shards []*store.Store
	for _, runs := range [][]Run{{night(1, 50, 1), killed}, {night(2, 60, 1)}, {night(1, 50, 1), night(3, 70, 1)}} {
		shards = append(shards, &store.Store{Dir: t.TempDir()})
		if _, err := add(shards[len(shards)-1], key, runs...); err != nil {
			t.Fatal(err)
		}
	}
	want := []Record{{key, []Run{night(1, 50, 1), night(2, 60, 1), night(3, 70, 1)}}}
	for _, order := range [][]int{{0, 1, 2}, {2, 1, 0}, {1, 0, 2, 0}} {
		merged := &store.Store{Dir: t.TempDir()}
		for _, i := range order {
			if err := Merge(merged, shards[i], func(text string) { t.Error(text) }); err != nil {
				t.Fatal(err)
			}
		}
		if diff := cmp.Diff(want, load(t, merged)); diff != "" {
			t.Errorf("order %v: %s", order, diff)
		}
	}
}

func TestLoadSkipsDamage(t *testing.T) {
	s := &store.Store{Dir: t.TempDir()}
	for name, text := range map[string]string{
		"FuzzTorn.json":  `{"package":`,
		"FuzzOther.json": `{"package": "../..", "name": "FuzzOther", "runs": [{}]}`,
		"FuzzGood.json":  `{"package": "p", "name": "FuzzGood", "runs": [{}]}`,
		".DS_Store":      "",
	} {
		if err := s.Write("history/p/"+name, []byte(text)); err != nil {
			t.Fatal(err)
		}
	}
	var warnings []string
	records, err := Load(s, func(text string) { warnings = append(warnings, text) })
	if err != nil || len(records) != 1 || len(warnings) != 2 || !strings.Contains(warnings[1], "FuzzTorn.json") {
		t.Errorf("records %v, warnings %q, error %v", records, warnings, err)
	}
}

func load(t *testing.T, s *store.Store) []Record {
	t.Helper()
	records, err := Load(s, func(text string) { t.Error(text) })
	if err != nil {
		t.Fatal(err)
	}
	return records
}
