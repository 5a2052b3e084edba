package history

import (
	"cmp"
	"sync"
	"time"

	"github.com/gnaw-fuzz/gnaw/internal/campaign"
	"github.com/gnaw-fuzz/gnaw/internal/store"
	"github.com/gnaw-fuzz/gnaw/internal/target"
)

// saveInterval is how much history a kill can cost. Each save syncs a file for every target that has moved.
const saveInterval = 30 * time.Second

// A Recorder keeps the history of a campaign, while it passes all that it observes on to another observer.
type Recorder struct {
	campaign.Observer
	store *store.Store
	blank Run

	mu      sync.Mutex
	runs    map[target.Key]Run
	unsaved map[target.Key]bool
	saved   time.Time
}

// NewRecorder starts recording into a store whose lock the caller holds.
func NewRecorder(s *store.Store, conditions target.Conditions, next campaign.Observer) *Recorder {
	return &Recorder{
		Observer: next,
		store:    s,
		blank:    Run{Started: time.Now().UTC(), Conditions: conditions},
		runs:     map[target.Key]Run{},
		unsaved:  map[target.Key]bool{},
		saved:    time.Now(),
	}
}

// Progress takes a sample of each target that has had a turn since its last.
func (r *Recorder) Progress(p campaign.Progress) {
	r.Observer.Progress(p)
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, s := range p.Targets {
		if s.Seconds > r.runs[s.Key].Seconds {
			run := r.update(s)
			run.Samples = thin(append(run.Samples, run.Sample), maxSamples)
			r.runs[s.Key], r.unsaved[s.Key] = run, true
		}
	}
	if time.Since(r.saved) < saveInterval {
		return
	}
	for key := range r.unsaved {
		_, _ = add(r.store, key, r.runs[key]) // Finish tries again, and reports.
	}
	clear(r.unsaved)
	r.saved = time.Now()
}

func (r *Recorder) update(s campaign.Status) Run {
	run := r.blank
	run.Engine, run.Sample, run.LastGrowth, run.Error = s.Engine, Sample{s.Seconds, s.Stats}, s.LastGrowth, s.Error
	run.Auto, run.Samples = s.Auto, r.runs[s.Key].Samples
	return run
}

// Finish stores how the campaign ended, and returns the records of its targets. Failing to store them is only a
// warning, because the run's result stands without them.
func (r *Recorder) Finish(result campaign.Result) []Record {
	r.mu.Lock()
	defer r.mu.Unlock()
	var records []Record
	var failed error
	for _, s := range result.Targets {
		if s.Name != "" { // It is a package whose targets could not be read.
			record, err := add(r.store, s.Key, r.update(s))
			records, failed = append(records, record), cmp.Or(failed, err)
		}
	}
	if failed != nil {
		r.Warn("the run's history is incomplete: " + failed.Error())
	}
	return records
}
