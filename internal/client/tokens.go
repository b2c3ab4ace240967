package client

import (
	"context"
	"net/http"
	"net/url"
	"strings"

	"approxima/internal/catalog"
	"approxima/internal/journey"
)

// Origin names the server the same way however its address was typed.
func (c *Client) Origin() string {
	host := strings.TrimSuffix(strings.ToLower(c.base.Host), map[string]string{"http": ":80", "https": ":443"}[c.base.Scheme])
	return c.base.Scheme + "://" + host
}

// InTheClear reports whether requests leave this machine unencrypted.
func (c *Client) InTheClear() bool {
	return c.base.Scheme == "http" && !journey.Loopback(c.base.Hostname())
}

// WithToken returns a client that presents a token. source says where it came from, for when it is refused.
func (c *Client) WithToken(token, source string) *Client {
	holder := *c
	holder.token, holder.tokenSource = token, source
	return &holder
}

func (c *Client) unauthorized() string {
	remedy := "Run approxima login " + c.Origin() + ", or set APPROXIMA_TOKEN. A token is made under Settings in the dashboard"
	if c.token == "" {
		return c.Origin() + " requires a token. " + remedy
	}
	return c.Origin() + " refused " + c.tokenSource + ", which may be mistyped or revoked. " + remedy
}

// Tokens lists those that are not revoked.
func (c *Client) Tokens(ctx context.Context) ([]catalog.Token, error) {
	return list[catalog.Token](ctx, c, "/tokens", url.Values{})
}

// CreateToken returns a new token with its secret.
func (c *Client) CreateToken(ctx context.Context, name string) (catalog.NewToken, error) {
	return send[catalog.NewToken](ctx, c, http.MethodPost, "/tokens", catalog.TokenFields{Name: name})
}

// RevokeToken ends a token.
func (c *Client) RevokeToken(ctx context.Context, id string) error {
	_, err := c.fetch(ctx, http.MethodDelete, "/tokens/"+url.PathEscape(id), nil)
	return err
}
