package review

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/gnaw-fuzz/gnaw/internal/finding"
	"github.com/gnaw-fuzz/gnaw/internal/git"
	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/workspace"
)

// An Origin is where a finding's bug came from. Its JSON form is what `gnaw bisect --json` prints.
type Origin struct {
	Finding finding.Finding `json:"finding"`
	// Commit is the first at which the input fails by that bug. It is empty if only uncommitted changes do.
	Commit  string `json:"commit"`
	Subject string `json:"subject,omitempty"`
	Date    string `json:"date,omitempty"`
	// Skipped are the commits right before it that were tried and do not build, and Unknown how many there are in all
	// up to the last that passes. Any of those may have had the bug.
	Skipped []string `json:"skipped"`
	Unknown int      `json:"unknown"`
	// Oldest is whether no commit before it passes, so that the bug is as old as the history, or as its code.
	Oldest bool `json:"oldest"`
	Tried  int  `json:"tried"`
}

// Bisect finds the commit that brought a finding. It calls progress after each commit that it tries.
func Bisect(ctx context.Context, ws *workspace.Workspace, f finding.Finding, progress func(git.Commit, string)) (Origin, error) {
	o := Origin{Finding: f, Skipped: []string{}}
	if f.Build.Base != "" || f.Mutant != "" {
		return o, fmt.Errorf("%s is a difference from other code, and no bug that a commit has", f.ID)
	}
	t, err := finding.Locate(ctx, ws, f.Key(), f.Build)
	if err != nil {
		return o, err
	}
	history, err := git.History(ctx, ws.Tool.Root, "HEAD", "")
	if err != nil {
		return o, fmt.Errorf("bisecting needs a git repository with a commit: %w", err)
	}
	test := func(c git.Commit) (verdict, error) {
		v := unbuilt
		old, err := ws.At(ctx, c.Hash, "bisect")
		if err == nil {
			v, _ = try(ctx, ws, old, t, f)
		} else if !errors.Is(err, workspace.ErrNoModule) {
			return untried, err
		}
		if ctx.Err() != nil {
			return untried, context.Cause(ctx)
		}
		o.Tried++
		progress(c, map[verdict]string{fails: "fails", passes: "passes", unbuilt: "does not build"}[v])
		return v, nil
	}
	now := finding.Check(ctx, ws, t, f, target.Conditions{})
	if now.Error != "" {
		return o, errors.New(now.Error)
	} else if now.Finding.Status != finding.Failing || now.Now != nil {
		return o, fmt.Errorf("%s does not fail in the working tree: check out a commit at which it does", f.ID)
	}
	f = now.Finding
	// The search has the working tree in front of the history.
	b, err := search(len(history)+1, func(i int) (verdict, error) { return test(history[i-1]) })
	if err != nil {
		return o, err
	}
	if o.Oldest = b.passing > len(history); o.Oldest && git.IsShallow(ctx, ws.Tool.Root) {
		return o, fmt.Errorf("no commit here is without the bug, but %w", git.ErrShallow)
	}
	history = append([]git.Commit{{}}, history...)
	// A merge that fails has most often brought in a branch that did.
	for first := history[b.failing]; len(first.Parents) > 1 && b.passing == b.failing+1; first = history[b.failing] {
		branch, err := git.History(ctx, ws.Tool.Root, first.Parents[1], first.Parents[0])
		if err != nil {
			return o, err
		}
		history = append([]git.Commit{first}, branch...)
		if b, err = search(len(history), func(i int) (verdict, error) { return test(history[i]) }); err != nil {
			return o, err
		} else if b.failing == 0 {
			break
		}
	}
	first := history[b.failing]
	o.Commit, o.Subject, o.Date, o.Unknown = first.Hash, first.Subject, first.Date, b.passing-b.failing-1
	for i := b.failing + 1; i < b.passing; i++ {
		if b.verdicts[i] == unbuilt {
			o.Skipped = append(o.Skipped, history[i].Hash)
		}
	}
	return o, nil
}

// maxSkips is how many commits in a row are tried, beyond one that does not build, before the rest are given up.
const maxSkips = 12

// A boundary is the oldest revision that is known to fail, and the nearest before it that passes.
type boundary struct {
	failing, passing int // the second is the number of revisions if none does
	verdicts         []verdict
}

// search finds the boundary among n revisions, the newest first, of which that one fails.
func search(n int, test func(int) (verdict, error)) (b boundary, err error) {
	b = boundary{passing: n, verdicts: make([]verdict, n)}
	for skips := 0; skips < maxSkips; {
		i, isBeyondSkip := b.next()
		if i < 0 {
			break
		}
		if b.verdicts[i], err = test(i); err != nil {
			return b, err
		}
		switch b.verdicts[i] {
		case fails:
			b.failing, skips = i, 0
		case passes:
			b.passing, skips = i, 0
		default:
			if isBeyondSkip {
				skips++
			}
		}
	}
	return b, nil
}

// next returns the revision to try, or -1. The gap of untried ones next to the failing revision comes first. Steps
// into a gap grow with the distance gone, since most bugs are young, and a far older revision may fail for other reasons.
func (b boundary) next() (i int, isBeyondSkip bool) {
	between := b.verdicts[b.failing+1 : b.passing]
	start := slices.Index(between, untried)
	if start < 0 {
		return -1, false
	}
	length := slices.Index(between[start:], unbuilt)
	if length < 0 {
		length = len(between) - start
	}
	first := b.failing + 1 + start
	if start > 0 {
		// Trying every one of a long broken stretch would take hours.
		return b.failing + 1 + farthestUntried(between, start), true
	}
	if first+length == len(b.verdicts) {
		return first + min(b.failing, length-1), false
	}
	return first + length/2, false
}

// farthestUntried returns the untried revision that is farthest from any tried one, for its distance from the start.
func farthestUntried(verdicts []verdict, from int) (best int) {
	most := 0.0
	for start := from; start < len(verdicts); {
		length := slices.Index(verdicts[start:], unbuilt)
		if length < 0 {
			length = len(verdicts) - start
		}
		step := min(length/2, 2*start)
		if score := float64(length) / float64(start+step); length > 0 && score > most {
			best, most = start+step, score
		}
		start += length + 1
	}
	return best
}
