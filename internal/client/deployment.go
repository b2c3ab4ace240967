package client

import (
	"context"
	"net/http"
	"net/url"

	"approxima/internal/catalog"
	"approxima/internal/deployment"
)

// Probe has the server ask once whether a suite's app answers.
func (c *Client) Probe(ctx context.Context, suiteID string, probe catalog.Probe) (deployment.Readiness, error) {
	return send[deployment.Readiness](ctx, c, http.MethodPost, "/suites/"+url.PathEscape(suiteID)+"/readiness", probe)
}
