package report

import (
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/gnaw-fuzz/gnaw/internal/campaign"
	"github.com/gnaw-fuzz/gnaw/internal/finding"
)

// Lines of progress start often and thin out, so that a night's log stays short.
const (
	firstInterval = 3 * time.Second
	lastInterval  = 5 * time.Minute
)

// A Log shows a campaign's progress as plain lines.
type Log struct {
	mu    sync.Mutex
	w     io.Writer
	began time.Time
	next  time.Duration
	last  string // the latest line of a campaign's progress
}

// NewLog returns a log that writes to w.
func NewLog(w io.Writer) *Log { return &Log{w: w, began: time.Now(), next: firstInterval} }

// Warn prints a warning.
func (l *Log) Warn(text string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	Message(l.w, text)
}

// Found announces a finding.
func (l *Log) Found(f finding.Finding) { l.Warn(foundText(f)) }

// due reports whether it is time for a line of progress, and if so books the next. The caller holds l.mu.
func (l *Log) due() bool {
	now := time.Since(l.began)
	if now < l.next {
		return false
	}
	l.next = now + min(lastInterval, max(firstInterval, now/4))
	return true
}

// Progress prints a line if one is due.
func (l *Log) Progress(p campaign.Progress) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.due() {
		return
	}
	var doing string
	for _, t := range p.Targets {
		if isPreparing(t.Phase) {
			doing = fmt.Sprintf("; %s %s", t.Phase, t.Key)
		}
	}
	inputs, edges, findings := totals(p)
	line := fmt.Sprintf("%v: %s, %s, %s%s", p.Elapsed.Round(time.Second), plural(inputs, "input"), plural(edges, "edge"), plural(findings, "finding"), doing)
	if line != l.last {
		Message(l.w, line)
	}
	l.last = line
}

// Covering prints how far a measurement of coverage has got, if a line is due.
func (l *Log) Covering(done, total int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.due() {
		Message(l.w, coveringText(done, total))
	}
}

// Close does nothing: the lines stay.
func (l *Log) Close() {}

func foundText(f finding.Finding) string {
	return fmt.Sprintf("found %s  %s (%s)", f.ID, headline(f.Failure), f.Key().Name)
}

func coveringText(done, total int) string {
	return fmt.Sprintf("measured the coverage of %d of %s", done, plural(total, "target"))
}

func totals(p campaign.Progress) (inputs uint64, edges, findings int) {
	for _, t := range p.Targets {
		inputs, edges, findings = inputs+t.Executions, edges+t.Edges, findings+t.Findings
	}
	return inputs, edges, findings
}

// isPreparing reports whether a phase is work other than fuzzing, such as building or minimizing.
func isPreparing(p campaign.Phase) bool {
	return p != campaign.Fuzzing && p != campaign.Waiting && p != campaign.Done && p != campaign.Failed
}
