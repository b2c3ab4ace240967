package watch

import (
	"errors"
	"net/http"
	"net/url"
	"slices"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/ui/internal/notifications"
	"approxima/ui/internal/view"
)

// watchable bounds the running journeys that a batch's page offers to show.
const watchable = 8

type batchView struct {
	catalog.Batch
	address *url.URL
	// only is the status that the list is narrowed to, if any.
	only    journey.Status
	runs    catalog.Paged[catalog.Run]
	running []catalog.Run
	// results has one for each journey or repeat, once the batch has ended.
	results []journey.Result
}

func (h handlers) batch(request *http.Request) (view.Page, error) {
	ctx := request.Context()
	// The batch is read first: if it has ended, so have all the runs read after it, and the page can stop refreshing.
	batch, err := h.Store.Batch(ctx, request.PathValue("id"))
	if err != nil {
		return view.Page{}, err
	}
	only := journey.Status(request.URL.Query().Get("status"))
	app, appErr := optional(ctx, h.Workspace.App, batch.AppID)
	runs, runsErr := h.Store.Runs(ctx, catalog.RunFilter{
		BatchID: batch.ID, Status: only, Paging: catalog.Paging{Page: view.PagingOf(request).Page, PerPage: catalog.MaxPageSize},
	}, false)
	running, runningErr := h.Store.Runs(ctx, catalog.RunFilter{BatchID: batch.ID, Status: journey.Running, Paging: catalog.Paging{PerPage: watchable}}, false)
	var all []catalog.Run
	if !batch.Status.Open() {
		if all, err = h.Store.BatchRuns(ctx, batch.ID); err != nil {
			return view.Page{}, err
		}
	}
	notified, notifiedErr := notifications.OfBatch(ctx, h.Backend, batch.ID)
	return view.Page{
		Title: view.StatusName(batch.Status) + ": " + batch.Name, App: app, Tab: "runs",
		Styles: []string{"screen.css", "watch.css", notifications.Style}, Scripts: []string{"watch-batch.js"},
		Body: batchPage(batchView{batch, request.URL, only, runs, running.Items, catalog.Results(all)}, notified),
	}, errors.Join(appErr, notifiedErr, runsErr, runningErr)
}

// canNarrow reports whether some journeys are still to be shown to work, and others are not.
func (b batchView) canNarrow() bool {
	return slices.ContainsFunc(b.results, journey.Result.Unsettled) &&
		slices.ContainsFunc(b.results, func(result journey.Result) bool { return !result.Unsettled() })
}

func (h handlers) appBatches(request *http.Request, app catalog.App) (view.Page, error) {
	batches, err := h.Store.Batches(request.Context(), catalog.BatchFilter{
		AppID: app.ID, SuiteID: request.URL.Query().Get("suite"), Paging: view.PagingOf(request),
	})
	anyOpen := slices.ContainsFunc(batches.Items, func(batch catalog.Batch) bool { return batch.Status.Open() })
	return view.Page{Title: "Batches", Tab: "runs", Styles: []string{"watch.css"}, Body: batchesPage(app, request.URL, batches, anyOpen)}, err
}

// share is one stretch of a batch's progress bar, counted in runs.
type share struct {
	status      journey.Status
	from, count int
}

func sharesOf(batch catalog.Batch) []share {
	var shares []share
	from := 0
	for _, status := range []journey.Status{journey.Passed, journey.Failed, journey.Indeterminate, journey.Cancelled, journey.Skipped, journey.Running} {
		if count := batch.Counts[status]; count > 0 {
			shares = append(shares, share{status, from, count})
			from += count
		}
	}
	return shares
}
