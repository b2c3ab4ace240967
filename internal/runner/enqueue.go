package runner

import (
	"context"
	"fmt"
	"iter"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/internal/workspace"
	"approxima/store"
)

// Enqueue stores a batch with a run for each selected journey.
func (q *Queue) Enqueue(ctx context.Context, request catalog.Request) (catalog.Batch, error) {
	// Reading the steps is most of the work, and no writer should wait for it.
	selection, err := q.workspace.Select(ctx, request)
	if err != nil {
		return catalog.Batch{}, err
	}
	var added arrival
	err = q.receive(ctx, func(w *workspace.Workspace) (_ []arrival, err error) {
		added, err = q.addBatch(ctx, w, request, selection)
		return []arrival{added}, err
	})
	if err != nil {
		return catalog.Batch{}, err
	}
	return added.batch, nil
}

// receive stores batches in one transaction, and then lines up their runs. Their
// streams open first, so that whoever can read a queued run can also watch it.
func (q *Queue) receive(ctx context.Context, add func(*workspace.Workspace) ([]arrival, error)) error {
	var arrivals []arrival
	eachRun := func(do func(id string)) {
		for _, arrived := range arrivals {
			for _, run := range arrived.queued {
				do(run.ID)
			}
		}
	}
	// A caller who leaves during the commit must not leave runs stored that are in no line.
	err := q.workspace.Atomically(context.WithoutCancel(ctx), func(w *workspace.Workspace) (err error) {
		arrivals, err = add(w)
		eachRun(q.hub.Open)
		return err
	})
	if err != nil {
		eachRun(q.hub.Close)
	} else if len(arrivals) > 0 {
		q.admit(arrivals...)
	}
	return err
}

func (q *Queue) addBatch(ctx context.Context, w *workspace.Workspace, request catalog.Request, selection catalog.Selection) (arrival, error) {
	// The app may have been deleted since the selection was made.
	_, err := w.App(ctx, selection.AppID)
	if err != nil {
		return arrival{}, err
	}
	batch := catalog.Batch{
		ID: catalog.NewID(), AppID: selection.AppID, SuiteID: request.SuiteID, Name: selection.Name,
		Trigger: request.Trigger, Options: request.RunOptions, Status: journey.Skipped, CreatedAt: q.now(),
	}
	batch.Options.Environment, batch.Options.URL, batch.Partial = selection.Environment, selection.PreviewURL, selection.Partial
	if batch.Trigger == "" {
		batch.Trigger = catalog.OnRequest
	}
	var runs []store.NewRun
	var queued []store.OpenRun
	var ended []string
	skipped := 0
	for round, selected := range inRounds(selection.Journeys, request.Repeat) {
		// That many are refused below.
		if len(queued) > q.capacity {
			break
		}
		run := runOf(selected)
		run.Repeat = round
		runs = append(runs, run)
		if run.Status == journey.Queued {
			queued = append(queued, store.OpenRun{ID: run.ID, JourneyID: run.JourneyID, Credential: run.Journey.Credential})
		} else {
			ended = append(ended, run.ID)
		}
		if run.LeftOut {
			skipped++
		}
	}
	switch {
	case len(runs) == 0 && batch.Trigger == catalog.OnRequest:
		return arrival{}, catalog.Refused("No journey is selected, so there is nothing to run. Add a journey, or choose other journeys or tags.")
	case len(runs) == 0:
		batch.Reason = "The suite holds no journeys."
	case skipped == len(runs):
		batch.Reason = "Nothing is left to run: every selected journey is empty or disabled."
	}
	if err := q.checkRoom(ctx, w.Store(), len(queued)); err != nil {
		return arrival{}, err
	}
	if err := sealSecrets(ctx, w, &batch); err != nil {
		return arrival{}, err
	}
	if err := w.Store().AddBatch(ctx, batch, runs); err != nil {
		return arrival{}, err
	}
	batch, err = w.Store().Batch(ctx, batch.ID)
	return arrival{batch, queued, ended}, err
}

// inRounds yields each journey once for each repeat, with the number of the repeat. One that is not repeated has 0.
func inRounds(journeys []catalog.Selected, repeat int) iter.Seq2[int, catalog.Selected] {
	return func(yield func(int, catalog.Selected) bool) {
		for round := 1; round <= max(repeat, 1); round++ {
			for _, selected := range journeys {
				isRepeated := repeat > 1 && selected.Skip == "" && selected.Fault == ""
				if isRepeated && !yield(round, selected) || !isRepeated && round == 1 && !yield(0, selected) {
					return
				}
			}
		}
	}
}

func (q *Queue) checkRoom(ctx context.Context, s *store.Store, more int) error {
	open, err := s.CountOpenRuns(ctx)
	if err == nil && open+more > q.capacity {
		return catalog.Refused(fmt.Sprintf("The queue is full: it holds at most %d runs. Let some end or cancel them, or select fewer journeys.", q.capacity))
	}
	return err
}

func runOf(selected catalog.Selected) store.NewRun {
	var result journey.Result
	switch {
	case selected.Skip != "":
		result = journey.Unstarted(selected.Expanded, journey.Skipped, selected.Skip)
		result.LeftOut = true
	case selected.Fault != "":
		result = journey.Unstarted(selected.Expanded, journey.Indeterminate, selected.Fault)
	default:
		result = journey.Unstarted(selected.Expanded, journey.Queued, "")
		for i := range result.Steps {
			result.Steps[i].Status = journey.Queued
		}
	}
	result.ID, result.Name = catalog.NewID(), selected.Name
	return store.NewRun{Run: catalog.Run{Result: result, JourneyID: selected.JourneyID, Revision: selected.Revision}, Journey: selected.Expanded}
}
