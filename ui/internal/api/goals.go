package api

import (
	"context"

	"approxima/internal/catalog"
)

func (r routes) goals() {
	answer(r, "GET /journeys/{id}/finding", "Read the steps last found for a goal", func(ctx context.Context, in *Identified) (catalog.Finding, error) {
		return r.Store.LatestFinding(ctx, in.ID)
	})
	answer(r, "GET /runs/{id}/finding", "Read the steps that a run found or validated", func(ctx context.Context, in *Identified) (catalog.Finding, error) {
		return r.Store.Finding(ctx, in.ID)
	})
	answer(r, "POST /runs/{id}/finding/use", "Use a draft as its journey's steps", func(ctx context.Context, in *Identified) (catalog.Entry, error) {
		return r.Workspace.UseFinding(ctx, in.ID)
	})
	do(r, "DELETE /runs/{id}/finding", "Discard a draft", func(ctx context.Context, in *Identified) error {
		return r.Workspace.DiscardFinding(ctx, in.ID)
	})
}
