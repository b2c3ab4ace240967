package client

import (
	"context"
	"net/http"
	"net/url"
	"strconv"

	"approxima/internal/catalog"
	"approxima/internal/transfer"
)

// Apps lists all apps by name. catalog.FindApp chooses among them.
func (c *Client) Apps(ctx context.Context) ([]catalog.App, error) {
	return list[catalog.App](ctx, c, "/apps", url.Values{})
}

// Suites lists the suites of all apps.
func (c *Client) Suites(ctx context.Context) ([]catalog.Suite, error) {
	return list[catalog.Suite](ctx, c, "/suites", url.Values{})
}

// Import sends a zip of a project's folder.
func (c *Client) Import(ctx context.Context, archive []byte, options transfer.Options) (transfer.Report, error) {
	query := url.Values{
		"app": {options.AppID}, "name": {options.Name}, "url": {options.URL},
		"dry_run": {strconv.FormatBool(options.DryRun)}, "force": {strconv.FormatBool(options.Force)},
	}
	return call[transfer.Report](ctx, c, http.MethodPost, "/import?"+query.Encode(), archive)
}

// Export fetches a zip of an app's files.
func (c *Client) Export(ctx context.Context, appID string) ([]byte, error) {
	return c.fetch(ctx, http.MethodGet, "/apps/"+url.PathEscape(appID)+"/export", nil)
}

// CreateApp makes an app.
func (c *Client) CreateApp(ctx context.Context, fields catalog.AppFields) (catalog.App, error) {
	return send[catalog.App](ctx, c, http.MethodPost, "/apps", fields)
}
