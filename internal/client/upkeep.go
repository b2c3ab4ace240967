package client

import (
	"context"
	"io"
	"net/http"
	"strconv"

	"approxima/internal/catalog"
)

// Backup streams one, however long that takes. The caller closes it.
func (c *Client) Backup(ctx context.Context, noArtifacts bool) (io.ReadCloser, error) {
	return c.open(ctx, http.MethodGet, "/backup?no_artifacts="+strconv.FormatBool(noArtifacts), nil)
}

// RotateKey has the server seal its secrets with a new key.
func (c *Client) RotateKey(ctx context.Context) (catalog.Rotation, error) {
	return call[catalog.Rotation](ctx, c, http.MethodPost, "/key/rotate", nil)
}
