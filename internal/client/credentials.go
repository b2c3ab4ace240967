package client

import (
	"context"
	"net/http"
	"net/url"

	"approxima/internal/catalog"
)

// Credentials lists an app's by name.
func (c *Client) Credentials(ctx context.Context, appID string) ([]catalog.Credential, error) {
	return list[catalog.Credential](ctx, c, "/apps/"+url.PathEscape(appID)+"/credentials", url.Values{})
}

// SaveLogin hands the server a login that a person made.
func (c *Client) SaveLogin(ctx context.Context, credentialID string, login catalog.CapturedLogin) (catalog.Credential, error) {
	return send[catalog.Credential](ctx, c, http.MethodPut, "/credentials/"+url.PathEscape(credentialID)+"/login", login)
}

// ForgetLogins clears all that a credential has saved.
func (c *Client) ForgetLogins(ctx context.Context, credentialID string) error {
	_, err := c.fetch(ctx, http.MethodDelete, "/credentials/"+url.PathEscape(credentialID)+"/login", nil)
	return err
}
