package runner

import (
	"context"
	"errors"
	"fmt"

	"approxima/internal/clock"
	"approxima/internal/journey"
	"approxima/store"
)

const (
	// triesBeforeLoss is how often a write may fail before the run is ended without it.
	triesBeforeLoss = 5
	// maxDoublings caps the pause between tries.
	maxDoublings = 6
)

// follow stores a step's progress before viewers hear of it. The result replaces it all, so a failure loses little.
func (q *Queue) follow(ctx context.Context, taken *ticket, event journey.Event) {
	id := taken.id
	var err error
	switch event := event.(type) {
	case journey.Acting:
		// Without the mark, a crash would have the action done twice.
		if err := q.store.MarkActing(ctx, id); err != nil {
			taken.stop(fmt.Errorf("%w: %w", errUnrecorded, err))
		}
	case journey.Started:
		if taken.resumed != nil {
			defer q.retell(taken)
		}
	case journey.Restarted:
		err = q.store.CountRestart(ctx, id)
	case journey.StepStarted:
		err = q.store.StartStep(ctx, id, event.Index, event.Text)
	case journey.StepEnded:
		err = q.store.EndStep(ctx, id, event.Index, event.Result)
	}
	if err != nil {
		q.warn("a step's progress was not stored: %v", err)
	}
	q.hub.Publish(id, event)
}

// persist tries a write that moves a run on from a status, and reports whether it was made. If it keeps
// failing, the run ends with no verdict as soon as that much can be stored. Once ctx has ended,
// what cannot be stored is left for Recover.
func (q *Queue) persist(ctx context.Context, id string, from journey.Status, write func() error) bool {
	for tries := 1; ; tries++ {
		err := write()
		if err == nil {
			return true
		}
		if errors.Is(err, store.ErrMovedOn) {
			q.tellStoredEnd(context.WithoutCancel(ctx), id)
			return false
		}
		q.warn("%v (try %d)", err, tries)
		if tries >= triesBeforeLoss {
			ending := store.Ending{From: from, To: journey.Indeterminate, Reason: "The run could not be stored: " + err.Error(), At: q.now()}
			if ended, _ := q.store.EndRuns(context.WithoutCancel(ctx), []string{id}, ending); len(ended) > 0 {
				q.endStream(id, ending.To, ending.Reason)
				return false
			}
			if ctx.Err() != nil {
				return false
			}
		}
		_ = clock.Sleep(ctx, q.firstPause<<min(tries-1, maxDoublings)) // A server that is stopping uses up its tries at once.
	}
}

// tellStoredEnd ends the stream of a run that something else has ended, if it is still open.
func (q *Queue) tellStoredEnd(ctx context.Context, id string) {
	run, err := q.store.StoredRun(ctx, id)
	q.mutex.Lock()
	defer q.mutex.Unlock()
	if err == nil && !run.Status.Open() {
		q.endStream(id, run.Status, run.Reason)
	}
	q.hub.Close(id)
}
