package runner

import (
	"context"
	"errors"
	"fmt"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/store"
)

const cancelledReason = "The run was cancelled."

var errCancelled = errors.New("cancelled")

// Cancel ends an open run as cancelled, and returns once it has. One that has ended is refused.
func (q *Queue) Cancel(ctx context.Context, runID string) error {
	run, err := q.store.StoredRun(ctx, runID)
	if err == nil && run.Status.Open() {
		if err := q.cancel(ctx, []string{runID}); err != nil {
			return err
		}
		// It may have reached its own end first.
		if run, err = q.store.StoredRun(ctx, runID); run.Status == journey.Cancelled {
			return nil
		}
	}
	if err != nil {
		return err
	}
	return catalog.Refused(fmt.Sprintf("This run has already ended (%s), so there is nothing to cancel.", run.Status))
}

// CancelBatch cancels those of its runs that are open, and returns once they have ended.
func (q *Queue) CancelBatch(ctx context.Context, batchID string) error {
	if _, err := q.store.Batch(ctx, batchID); err != nil {
		return err
	}
	runs, err := q.store.BatchRuns(ctx, batchID)
	if err != nil {
		return err
	}
	var open []string
	for _, run := range runs {
		if run.Status.Open() {
			open = append(open, run.ID)
		}
	}
	return q.cancel(ctx, open)
}

// cancel ends the queued runs first, so that no worker that it frees starts one of them.
func (q *Queue) cancel(ctx context.Context, ids []string) error {
	ending := store.Ending{From: journey.Queued, To: journey.Cancelled, Reason: cancelledReason, At: q.now()}
	ended, err := q.store.EndRuns(context.WithoutCancel(ctx), ids, ending)
	if err != nil {
		return err
	}
	var stopping []*ticket

	q.mutex.Lock()
	gone := q.dequeue(ended, ending.To, ending.Reason)
	for _, id := range ids {
		if running := q.taken[id]; running != nil && !gone[id] {
			running.stop(errCancelled)
			stopping = append(stopping, running)
		}
	}
	q.mutex.Unlock()

	for _, running := range stopping {
		select {
		case <-running.done:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}
