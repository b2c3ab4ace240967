package runner

import (
	"context"
	"time"

	"approxima/internal/catalog"
	"approxima/internal/clock"
	"approxima/internal/journey"
	"approxima/internal/workspace"
)

// keepSchedules reads the wall clock at every pulse, since timers stand still while a laptop sleeps.
func (q *Queue) keepSchedules(ctx context.Context) {
	lastFault := ""
	for {
		next, err := q.startDue(ctx)
		switch {
		case err == nil:
			lastFault = ""
		case ctx.Err() == nil && err.Error() != lastFault:
			lastFault = err.Error()
			q.warn("the schedules cannot be kept, and are tried again: %v", err)
		}
		pause := q.pulse
		if until := next.Sub(q.now()); until > 0 {
			pause = min(pause, until)
		}
		if clock.Sleep(ctx, pause) != nil {
			return
		}
	}
}

// startDue takes the due times and stores their batches in one transaction, so
// that a crash neither loses a time nor runs it twice. It returns the next time.
func (q *Queue) startDue(ctx context.Context) (next time.Time, err error) {
	selections := q.workspace.SelectDue(ctx)
	err = q.receive(ctx, func(w *workspace.Workspace) (arrivals []arrival, err error) {
		var due []catalog.Suite
		if due, next, err = w.TakeDue(ctx); err != nil {
			return nil, err
		}
		for _, suite := range due {
			arrived, err := q.startSuite(ctx, w, suite, selections)
			if err != nil {
				return nil, err
			}
			arrivals = append(arrivals, arrived)
		}
		return arrivals, nil
	})
	return next, err
}

// startSuite records a suite that cannot start, so that it holds up no other and its history says why.
func (q *Queue) startSuite(ctx context.Context, w *workspace.Workspace, suite catalog.Suite, selections map[string]catalog.Selection) (arrival, error) {
	going, err := w.Store().HasOpenBatch(ctx, suite.ID)
	if err != nil {
		return arrival{}, err
	}
	unstarted := catalog.Batch{
		ID: catalog.NewID(), AppID: suite.AppID, SuiteID: suite.ID, Name: suite.Name, Trigger: catalog.OnSchedule,
		Options: catalog.RunOptions{Environment: suite.Environment}, Status: journey.Skipped, Reason: catalog.OverlapReason, CreatedAt: q.now(),
	}
	if !going {
		var arrived arrival
		err := w.Atomically(ctx, func(w *workspace.Workspace) (err error) {
			request := catalog.Request{AppID: suite.AppID, SuiteID: suite.ID, Trigger: catalog.OnSchedule}
			selection, isSelected := selections[suite.ID]
			if !isSelected {
				if selection, err = w.Select(ctx, request); err != nil {
					return err
				}
			}
			arrived, err = q.addBatch(ctx, w, request, selection)
			return err
		})
		if err == nil || ctx.Err() != nil {
			return arrived, err
		}
		unstarted.Status, unstarted.Reason = journey.Indeterminate, "The suite could not start: "+err.Error()
	}
	if suite.Environment == "" {
		app, err := w.App(ctx, suite.AppID)
		if err != nil {
			return arrival{}, err
		}
		unstarted.Options.Environment = app.Environments[0].Name
	}
	return arrival{}, w.Store().AddUnstartedBatch(ctx, unstarted)
}
