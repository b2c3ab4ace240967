package api

import (
	"context"

	"approxima/internal/catalog"
)

type namedBrowser struct {
	Name string `path:"name"`
}

func (r routes) browsers() {
	answer(r, "GET /browsers", "List the remote browsers", func(ctx context.Context, in *Pages) (catalog.Paged[catalog.Browser], error) {
		browsers, err := r.Workspace.Browsers(ctx)
		return catalog.PageOf(browsers, in.paging()), err
	})
	create(r, "POST /browsers", "Add a remote browser, or replace its address", func(ctx context.Context, in *body[catalog.BrowserFields]) (catalog.Browser, error) {
		return r.Workspace.SaveBrowser(ctx, in.Body)
	})
	do(r, "DELETE /browsers/{name}", "Remove a remote browser", func(ctx context.Context, in *namedBrowser) error {
		return r.Workspace.DeleteBrowser(ctx, in.Name)
	})
}
