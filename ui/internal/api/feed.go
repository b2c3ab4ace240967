package api

import (
	"context"
	"io"
	"time"

	"approxima/internal/journey"
	"approxima/internal/live"
)

// retoldFrom is where the numbers of a stored run's updates begin. They are fewer than the live
// ones were, so a viewer that resumes from a live number must be told them all.
const retoldFrom = 1_000_000

// A feed is what one viewer reads, as live.Viewer has it.
type feed interface {
	Next(context.Context) ([]live.Update, *journey.Framed, error)
}

// runFeed follows a run from after the update with that number, whether or not it has ended.
func (r routes) runFeed(ctx context.Context, id string, after int) (feed, error) {
	for {
		if viewer := r.Hub.Watch(id, after); viewer != nil {
			return viewer, nil
		}
		run, err := r.Store.StoredRun(ctx, id)
		if err != nil {
			return nil, err
		}
		if !run.Status.Open() {
			updates := retell(run.Result)
			return new(retold(updates[min(max(after-retoldFrom, 0), len(updates)):])), nil
		}
		// The run is stored a moment before its stream opens.
		select {
		case <-time.After(20 * time.Millisecond):
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-r.Streaming.Done():
			return nil, errShuttingDown
		}
	}
}

// retold is the updates of a stored run that have yet to be read.
type retold []live.Update

func (t *retold) Next(context.Context) ([]live.Update, *journey.Framed, error) {
	updates := *t
	if len(updates) == 0 {
		return nil, nil, io.EOF
	}
	*t = nil
	return updates, nil, nil
}

func retell(result journey.Result) []live.Update {
	var updates []live.Update
	tell := func(update live.Update) {
		update.Sequence = retoldFrom + len(updates) + 1
		updates = append(updates, update)
	}
	tell(live.Update{Kind: live.Started, Text: result.Name})
	for index, step := range result.Steps {
		if step.Status == journey.Skipped {
			continue
		}
		tell(live.Update{Kind: live.StepStarted, Index: index, Text: step.Text})
		for _, evidence := range step.Evidence {
			tell(live.Update{Kind: live.Caption, Index: index, Text: evidence.Caption})
			tell(live.Update{Kind: live.Evidence, Index: index, Evidence: &evidence})
		}
		tell(live.Update{Kind: live.StepEnded, Index: index, Status: step.Status, Step: &step})
	}
	tell(live.Update{Kind: live.Ended, Status: result.Status, Text: result.Reason})
	return updates
}
