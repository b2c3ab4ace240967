package api

import (
	"context"

	"approxima/internal/catalog"
)

func (r routes) variables() {
	answer(r, "GET /apps/{id}/variables", "List variables", func(ctx context.Context, in *listing) (catalog.Paged[catalog.Variable], error) {
		variables, err := r.Workspace.Variables(ctx, in.ID)
		return catalog.PageOf(variables, in.paging()), err
	})
	do(r, "PUT /apps/{id}/variables", "Set a variable or secret", func(ctx context.Context, in *given[catalog.Variable]) error {
		return r.Workspace.SetVariable(ctx, in.ID, in.Body)
	})
	do(r, "DELETE /apps/{id}/variables", "Delete a variable or secret", func(ctx context.Context, in *struct {
		Named
		Environment string `query:"environment"`
	}) error {
		return r.Workspace.DeleteVariable(ctx, in.ID, in.Environment, in.Name)
	})
}
