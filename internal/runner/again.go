package runner

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"approxima/internal/catalog"
)

// Again queues a run's journey as it is now, with the same options, but once.
func (q *Queue) Again(ctx context.Context, runID string) (catalog.Batch, error) {
	run, err := q.store.StoredRun(ctx, runID)
	if err != nil {
		return catalog.Batch{}, err
	}
	if run.Pairing != nil {
		return catalog.Batch{}, catalog.Refused("This run was made to compare agents. Run its journey, or start another comparison.")
	}
	if run.BatchID == "" {
		return catalog.Batch{}, catalog.Refused("This run came from the command line, and its journey is a file. Run it there again, or import its project.")
	}
	batch, err := q.unsealedBatch(ctx, run.BatchID)
	if err != nil {
		return catalog.Batch{}, err
	}
	batch.Options.Repeat = 0
	return q.repeat(ctx, batch, []catalog.Run{run}, "This run's journey has been deleted, so it cannot be run again.")
}

// AgainBatch does so for a batch's journeys, or only for those that ended without passing, leaving out
// any that were deleted. A whole batch of a suite runs that suite, as it is now.
func (q *Queue) AgainBatch(ctx context.Context, batchID string, onlyUnpassed bool) (catalog.Batch, error) {
	batch, err := q.unsealedBatch(ctx, batchID)
	if err != nil {
		return catalog.Batch{}, err
	}
	batch.Options.Failed = false
	if batch.SuiteID != "" && !onlyUnpassed && !batch.Partial {
		if _, err := q.workspace.Suite(ctx, batch.SuiteID); err == nil {
			return q.Enqueue(ctx, catalog.Request{AppID: batch.AppID, SuiteID: batch.SuiteID, RunOptions: batch.Options})
		} else if !errors.Is(err, catalog.ErrNotFound) {
			return catalog.Batch{}, err
		}
	}
	all, err := q.store.BatchRuns(ctx, batchID)
	if err != nil {
		return catalog.Batch{}, err
	}
	unsettled := map[string]bool{}
	for _, result := range catalog.Results(all) {
		unsettled[result.ID] = result.Unsettled()
	}
	var runs []catalog.Run
	for _, run := range all {
		if !onlyUnpassed || !run.Status.Open() && unsettled[run.ID] {
			runs = append(runs, run)
		}
	}
	if onlyUnpassed && len(runs) == 0 {
		return catalog.Batch{}, catalog.Refused("None of these journeys has ended without passing, so there is nothing to run again.")
	}
	return q.repeat(ctx, batch, runs, "These journeys have been deleted, so they cannot be run again.")
}

// repeat queues the journeys of runs that still exist, with the batch's options.
func (q *Queue) repeat(ctx context.Context, batch catalog.Batch, runs []catalog.Run, allGone catalog.Refused) (catalog.Batch, error) {
	entries, err := q.workspace.AllEntries(ctx, batch.AppID, catalog.Journey)
	if err != nil {
		return catalog.Batch{}, err
	}
	exists := map[string]bool{}
	for _, entry := range entries {
		exists[entry.ID] = true
	}
	request := catalog.Request{AppID: batch.AppID, RunOptions: batch.Options}
	request.Failed, request.OnlyTags = false, nil
	for _, run := range runs {
		if exists[run.JourneyID] {
			request.JourneyIDs = append(request.JourneyIDs, run.JourneyID)
		}
	}
	// A request that names no journey would select them all.
	if len(request.JourneyIDs) == 0 {
		return catalog.Batch{}, allGone
	}
	if request, err = q.withinSuite(ctx, batch.SuiteID, request); err != nil {
		return catalog.Batch{}, err
	}
	return q.Enqueue(ctx, request)
}

// withinSuite keeps a request in a suite that still has all of its journeys, since the suite may give them their credentials.
func (q *Queue) withinSuite(ctx context.Context, suiteID string, request catalog.Request) (catalog.Request, error) {
	suite, err := q.workspace.Suite(ctx, suiteID)
	if errors.Is(err, catalog.ErrNotFound) {
		return request, nil
	} else if err != nil {
		return request, err
	}
	narrowed := catalog.Request{AppID: request.AppID, SuiteID: suiteID, RunOptions: request.RunOptions, Among: map[string]bool{}, Unchecked: true}
	for _, id := range request.JourneyIDs {
		narrowed.Among[id] = true
	}
	selection, err := q.workspace.Select(ctx, narrowed)
	switch {
	case err == nil && len(selection.Journeys) == len(narrowed.Among):
		narrowed.Unchecked = false
		return narrowed, nil
	case slices.ContainsFunc(suite.Journeys, func(entry catalog.SuiteEntry) bool { return entry.Credential != "" }):
		return request, cmp.Or[error](err, catalog.Refused("Some of these journeys have left the suite, which chooses their credentials. Run the suite as it is now."))
	default:
		return request, nil
	}
}
