package client

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"

	"approxima/internal/catalog"
	"approxima/internal/deployment"
)

// Probe has the server ask once whether a suite's app answers.
func (c *Client) Probe(ctx context.Context, suiteID string, probe catalog.Probe) (deployment.Readiness, error) {
	body, err := json.Marshal(probe)
	if err != nil {
		return deployment.Readiness{}, fmt.Errorf("encode the options: %w", err)
	}
	return call[deployment.Readiness](ctx, c, http.MethodPost, "/suites/"+url.PathEscape(suiteID)+"/readiness", body)
}
