package api

import (
	"context"

	"approxima/internal/monitor"
)

func (r routes) workers() {
	answer(r, "GET /workers", "List the workers and their load", func(ctx context.Context, _ *struct{}) (monitor.Roster, error) {
		return monitor.ReadRoster(ctx, r.Crew, r.Workspace)
	})
}
