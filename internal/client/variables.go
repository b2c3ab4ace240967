package client

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"

	"approxima/internal/catalog"
)

// Variables lists an app's variables and secrets, without the secrets' values.
func (c *Client) Variables(ctx context.Context, appID string) ([]catalog.Variable, error) {
	return list[catalog.Variable](ctx, c, "/apps/"+url.PathEscape(appID)+"/variables", url.Values{})
}

// SetVariable adds or replaces one.
func (c *Client) SetVariable(ctx context.Context, appID string, variable catalog.Variable) error {
	body, err := json.Marshal(variable)
	if err == nil {
		_, err = c.fetch(ctx, http.MethodPut, "/apps/"+url.PathEscape(appID)+"/variables", body)
	}
	return err
}
