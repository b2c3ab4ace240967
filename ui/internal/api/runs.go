package api

import (
	"context"
	"fmt"

	"approxima/internal/catalog"
	"approxima/internal/journey"
)

type runSearch struct {
	App         string         `query:"app"`
	Journey     string         `query:"journey"`
	Batch       string         `query:"batch"`
	Environment string         `query:"environment"`
	Status      journey.Status `query:"status"`
	Search      string         `query:"search" doc:"Matches names, in any case"`
	Local       bool           `query:"local" doc:"Only the runs of the command line"`
	Steps       bool           `query:"steps" doc:"Fill in each run's steps"`
	Pages
}

func (r routes) runs() {
	create(r, "POST /journeys/{id}/runs", "Run a journey", func(ctx context.Context, in *given[catalog.RunOptions]) (catalog.Run, error) {
		entry, err := r.entry(ctx, catalog.Journey, in.ID)
		if err != nil {
			return catalog.Run{}, err
		}
		batch, err := r.enqueue(ctx, catalog.Request{AppID: entry.AppID, JourneyIDs: []string{entry.ID}, RunOptions: in.Body})
		if err != nil {
			return catalog.Run{}, err
		}
		return r.asQueued(ctx, batch)
	})
	answer(r, "GET /runs", "List runs", func(ctx context.Context, in *runSearch) (catalog.Paged[catalog.Run], error) {
		return r.Queue.Runs(ctx, catalog.RunFilter{
			AppID: in.App, JourneyID: in.Journey, BatchID: in.Batch, Environment: in.Environment,
			Local: in.Local, Status: in.Status, Search: in.Search, Paging: in.paging(),
		}, in.Steps)
	})
	answer(r, "GET /runs/{id}", "Read a run", func(ctx context.Context, in *Identified) (catalog.Run, error) {
		return r.Queue.Run(ctx, in.ID)
	})
	answer(r, "POST /runs/{id}/cancel", "Cancel a run", func(ctx context.Context, in *Identified) (catalog.Run, error) {
		if err := r.Queue.Cancel(ctx, in.ID); err != nil {
			return catalog.Run{}, err
		}
		return r.Queue.Run(ctx, in.ID)
	})
	create(r, "POST /runs/{id}/again", "Run a journey again", func(ctx context.Context, in *Identified) (catalog.Run, error) {
		batch, err := r.Queue.Again(ctx, in.ID)
		if err != nil {
			return catalog.Run{}, err
		}
		return r.asQueued(ctx, batch)
	})
}

func (r routes) enqueue(ctx context.Context, request catalog.Request) (catalog.Batch, error) {
	request.Trigger = catalog.OnRequest
	return r.Queue.Enqueue(ctx, request)
}

// asQueued gives the only run of a new batch as it was when queued, though a worker may have taken it since.
func (r routes) asQueued(ctx context.Context, batch catalog.Batch) (catalog.Run, error) {
	runs, err := r.Store.Runs(ctx, catalog.RunFilter{BatchID: batch.ID}, true)
	if err != nil {
		return catalog.Run{}, err
	}
	if len(runs.Items) == 0 {
		return catalog.Run{}, fmt.Errorf("batch %s has no run", batch.ID)
	}
	run := runs.Items[0]
	if batch.Status.Open() {
		run.Result = journey.Result{ID: run.ID, Name: run.Name, File: run.File, Status: journey.Queued}
	}
	return run, nil
}
