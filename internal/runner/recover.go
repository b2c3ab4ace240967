package runner

import (
	"context"

	"approxima/internal/journey"
	"approxima/store"
)

const crashedReason = "The server ended unexpectedly while this run was going. It is not run again, since it may already have acted on the app, or has been restarted three times."

// Recover takes up the runs that an earlier process left queued, with a worker, or running before their first action, and ends the others.
// Call it before anything else, and from one process for each data folder.
func (q *Queue) Recover(ctx context.Context) (err error) {
	if q.leased, err = q.leases(ctx); err != nil {
		return err
	}
	if err := q.store.RequeueUnacted(ctx, mostRestarts); err != nil {
		return err
	}
	batchIDs, queued, err := sortOut(ctx, q, q.store.OpenRuns, func(run store.OpenRun) (string, string, journey.Status) {
		return run.ID, run.BatchID, run.Status
	})
	if err != nil {
		return err
	}
	var arrivals []arrival
	for _, id := range batchIDs {
		batch, err := q.store.Batch(ctx, id)
		if err != nil {
			return err
		}
		arrivals = append(arrivals, arrival{batch: batch, queued: queued[id]})
	}
	q.admit(arrivals...)
	return q.recoverArms(ctx)
}

func (q *Queue) recoverArms(ctx context.Context) error {
	comparisonIDs, queued, err := sortOut(ctx, q, q.store.OpenArms, func(arm store.OpenArm) (string, string, journey.Status) {
		return arm.ID, arm.ComparisonID, arm.Status
	})
	if err != nil {
		return err
	}
	for _, id := range comparisonIDs {
		comparison, err := q.store.Comparison(ctx, id)
		if err != nil {
			return err
		}
		q.admitArms(comparison, queued[id])
	}
	return nil
}

// sortOut ends those of the listed runs that were interrupted. It opens the streams of the
// others, and returns them by group, with the groups in the order that they came.
func sortOut[Run any](
	ctx context.Context, q *Queue, list func(context.Context) ([]Run, error), describe func(Run) (id, group string, status journey.Status),
) (groups []string, queued map[string][]Run, err error) {
	open, err := list(ctx)
	if err != nil {
		return nil, nil, err
	}
	var interrupted []string
	queued = map[string][]Run{}
	for _, run := range open {
		id, group, status := describe(run)
		if _, isLeased := q.leased[id]; status == journey.Running && !isLeased {
			interrupted = append(interrupted, id)
			continue
		}
		if queued[group] == nil {
			groups = append(groups, group)
		}
		queued[group] = append(queued[group], run)
		q.hub.Open(id)
	}
	ending := store.Ending{From: journey.Running, To: journey.Indeterminate, Reason: crashedReason, At: q.now()}
	ended, err := q.store.EndRuns(ctx, interrupted, ending)
	for _, id := range ended {
		q.runner.options.Ended(id)
	}
	return groups, queued, err
}
