// Package watch serves the pages of runs and batches, live and finished.
package watch

import (
	"context"
	"errors"
	"net/url"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/ui/internal/backend"
	"approxima/ui/internal/view"
)

type handlers struct{ *backend.Backend }

// Register adds its pages.
func Register(pages *view.Router) {
	h := handlers{pages.Backend}
	pages.Page("/runs", h.allRuns)
	pages.Page("/runs/{id}", h.run)
	pages.Page("/runs/{id}/logs", h.logs)
	pages.Page("/batches/{id}", h.batch)
	pages.Page("/comparisons/{id}/pairs/{pair}", h.pair)
	pages.AppPage("/apps/{id}/runs", h.appRuns)
	pages.AppPage("/apps/{id}/batches", h.appBatches)
}

// statuses is the order in which they deserve attention.
var statuses = []journey.Status{
	journey.Failed, journey.Indeterminate, journey.Passed, journey.Running, journey.Queued, journey.Cancelled, journey.Skipped,
}

// optional reads something that a run may never have had, or may have outlived.
func optional[T any](ctx context.Context, read func(context.Context, string) (T, error), id string) (*T, error) {
	if id == "" {
		return nil, nil
	}
	return unlessMissing(read(ctx, id))
}

func unlessMissing[T any](found T, err error) (*T, error) {
	if errors.Is(err, catalog.ErrNotFound) {
		return nil, nil
	}
	return &found, err
}

func artifactAddress(key string) string {
	return (&url.URL{Path: "/api/v1/artifacts/" + key}).EscapedPath()
}
