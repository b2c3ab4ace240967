package client

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"path/filepath"
	"strconv"

	"approxima/internal/catalog"
	"approxima/internal/intake"
)

// ImportCases sends a file of test cases.
func (c *Client) ImportCases(ctx context.Context, appID string, source intake.Source, options intake.Options) (intake.CaseReport, error) {
	query := url.Values{
		"file": {filepath.Base(source.Name)}, "sheet": {source.Sheet}, "map": source.Map, "beside": options.Beside,
		"dry_run": {strconv.FormatBool(options.DryRun)}, "force": {strconv.FormatBool(options.Force)},
	}
	return call[intake.CaseReport](ctx, c, http.MethodPost, "/apps/"+url.PathEscape(appID)+"/cases?"+query.Encode(), source.Data)
}

// CreateApp makes an app.
func (c *Client) CreateApp(ctx context.Context, fields catalog.AppFields) (catalog.App, error) {
	body, err := json.Marshal(fields)
	if err != nil {
		return catalog.App{}, err
	}
	return call[catalog.App](ctx, c, http.MethodPost, "/apps", body)
}
