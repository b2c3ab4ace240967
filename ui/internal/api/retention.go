package api

import (
	"context"

	"approxima/internal/catalog"
)

func (r routes) retention() {
	answer(r, "GET /settings/retention", "Read the limits of retention", func(ctx context.Context, _ *struct{}) (catalog.RetentionState, error) {
		return r.Store.Retention(ctx)
	})
	answer(r, "PUT /settings/retention", "Change the limits of retention", func(ctx context.Context, in *body[catalog.RetentionChange]) (catalog.RetentionState, error) {
		return r.Retention.Change(ctx, in.Body)
	})
}
