package client

import (
	"context"
	"net/http"
	"net/url"
	"path/filepath"
	"strconv"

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
