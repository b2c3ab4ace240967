package api

import (
	"context"

	"approxima/internal/catalog"
)

type environmentFields struct {
	catalog.Environment
	Default bool `json:"default,omitempty" doc:"Make it the first, which runs use unless told otherwise"`
}

// Named is the input of a route for one of an app's environments or variables, whose names are free text.
type Named struct {
	Identified
	Name string `query:"name" required:"true"`
}

func (r routes) apps() {
	answer(r, "GET /apps", "List apps", func(ctx context.Context, in *Pages) (catalog.Paged[catalog.App], error) {
		apps, err := r.Workspace.Apps(ctx)
		return catalog.PageOf(apps, in.paging()), err
	})
	create(r, "POST /apps", "Create an app", func(ctx context.Context, in *body[catalog.AppFields]) (catalog.App, error) {
		return r.Workspace.CreateApp(ctx, in.Body)
	})
	answer(r, "GET /apps/{id}", "Read an app", func(ctx context.Context, in *Identified) (catalog.App, error) {
		return r.Workspace.App(ctx, in.ID)
	})
	answer(r, "PATCH /apps/{id}", "Change an app", func(ctx context.Context, in *given[catalog.AppFields]) (catalog.App, error) {
		return r.Workspace.UpdateApp(ctx, in.ID, in.Body)
	})
	do(r, "DELETE /apps/{id}", "Delete an app", func(ctx context.Context, in *Identified) error {
		return r.Queue.DeleteApp(ctx, in.ID)
	})
	answer(r, "POST /demo", "Open the demo", func(ctx context.Context, _ *struct{}) (catalog.App, error) {
		return r.OpenDemo(ctx)
	})
	answer(r, "GET /apps/{id}/overview", "Read an overview", func(ctx context.Context, in *struct {
		Identified
		Environment string `query:"environment"`
	}) (catalog.Overview, error) {
		return r.Workspace.Overview(ctx, in.ID, in.Environment)
	})

	create(r, "POST /apps/{id}/environments", "Add an environment", func(ctx context.Context, in *given[environmentFields]) (catalog.App, error) {
		return r.Workspace.SaveEnvironment(ctx, in.ID, "", in.Body.Environment, in.Body.Default)
	})
	answer(r, "PUT /apps/{id}/environments", "Change an environment", func(ctx context.Context, in *struct {
		Named
		Body environmentFields
	}) (catalog.App, error) {
		return r.Workspace.SaveEnvironment(ctx, in.ID, in.Name, in.Body.Environment, in.Body.Default)
	})
	do(r, "DELETE /apps/{id}/environments", "Delete an environment", func(ctx context.Context, in *Named) error {
		return r.Workspace.DeleteEnvironment(ctx, in.ID, in.Name)
	})
}
