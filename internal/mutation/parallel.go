package mutation

import (
	"cmp"
	"context"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

// workPerCheck is how many times as long as a check of its whole copy a worker works between two of them.
const workPerCheck = 20

// inWorkers shares items among the suite's workers, and stops at the first error.
//
// Looking at every file of a large repository takes longer than trying a mutant, so a worker does that only after a
// batch of items. If it finds a change that had been missed, the batch is done again, and that directory is from then
// on restored before every process. Hence do may be called again for an item, and only keep may record its result.
func inWorkers[T, R any](
	ctx context.Context, s *suite, task string, items []T, do func(context.Context, *worker, T) (R, error), keep func(T, R),
) error {
	queue := make(chan T, len(items))
	for _, item := range items {
		queue <- item
	}
	close(queue)
	var done atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	for _, w := range s.workers {
		group.Go(func() error {
			for len(queue) > 0 {
				batch, results, err := runBatch(ctx, s, w, queue, do)
				if err != nil {
					return err
				}
				for i, item := range batch {
					keep(item, results[i])
					s.observer.Mutating(Progress{s.pkg.ImportPath, task, int(done.Add(1)), len(items)})
				}
			}
			return nil
		})
	}
	return group.Wait()
}

// runBatch takes items from the queue until a check of the whole copy is due, and does them until that check shows that
// no change to the files was missed.
func runBatch[T, R any](
	ctx context.Context, s *suite, w *worker, queue <-chan T, do func(context.Context, *worker, T) (R, error),
) (items []T, results []R, err error) {
	due := time.Now().Add(workPerCheck * w.checkTime)
	for item := range queue {
		result, err := do(ctx, w, item)
		if err != nil {
			return nil, nil, err
		}
		items, results = append(items, item), append(results, result)
		if !time.Now().Before(due) {
			break
		}
	}
	for {
		if missed, err := w.check(); err != nil || !missed {
			return items, results, cmp.Or(err, ctx.Err())
		}
		s.unmutatedPasses.Clear()
		for i, item := range items {
			if results[i], err = do(ctx, w, item); err != nil {
				return nil, nil, err
			}
		}
	}
}

// check restores the whole copy, and reports whether anything since the last check may have seen changed files.
func (w *worker) check() (missed bool, err error) {
	start := time.Now()
	err = w.copy.RestoreAll()
	// The shortest, because a pause or the first writing of the copy says nothing about the next check.
	if took := time.Since(start); w.checkTime == 0 || took < w.checkTime {
		w.checkTime = took
	}
	return w.copy.Missed(), err
}
