package client

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"strings"

	"approxima/internal/catalog"
	"approxima/internal/live"
)

// RunSuite queues a suite's journeys.
func (c *Client) RunSuite(ctx context.Context, id string, options catalog.RunOptions) (catalog.Batch, error) {
	return send[catalog.Batch](ctx, c, http.MethodPost, "/suites/"+url.PathEscape(id)+"/runs", options)
}

// Batch reads a batch with its counts.
func (c *Client) Batch(ctx context.Context, id string) (catalog.Batch, error) {
	return get[catalog.Batch](ctx, c, "/batches/"+url.PathEscape(id))
}

// CancelBatch cancels those of its runs that are open.
func (c *Client) CancelBatch(ctx context.Context, id string) error {
	_, err := c.fetch(ctx, http.MethodPost, "/batches/"+url.PathEscape(id)+"/cancel", nil)
	return err
}

// Runs lists a batch's runs in its order, without their steps.
func (c *Client) Runs(ctx context.Context, batchID string) ([]catalog.Run, error) {
	return list[catalog.Run](ctx, c, "/runs", url.Values{"batch": {batchID}})
}

// Run reads a run with its steps.
func (c *Client) Run(ctx context.Context, id string) (catalog.Run, error) {
	return get[catalog.Run](ctx, c, "/runs/"+url.PathEscape(id))
}

// Artifact fetches the picture or log that a result names by key.
func (c *Client) Artifact(ctx context.Context, key string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, readPatience)
	defer cancel()
	run, name, _ := strings.Cut(key, "/")
	return c.fetch(ctx, http.MethodGet, "/artifacts/"+url.PathEscape(run)+"/"+url.PathEscape(name), nil)
}

// Follow passes on a run's updates until its stream ends.
func (c *Client) Follow(ctx context.Context, id string, tell func(live.Update)) error {
	events, err := c.open(ctx, http.MethodGet, "/runs/"+url.PathEscape(id)+"/events", nil)
	if err != nil {
		return err
	}
	defer events.Close()
	lines := bufio.NewScanner(events)
	lines.Buffer(nil, maxAnswer)
	for lines.Scan() {
		var update live.Update
		if data, isData := bytes.CutPrefix(lines.Bytes(), []byte("data: ")); isData && json.Unmarshal(data, &update) == nil {
			tell(update)
		}
	}
	return lines.Err()
}
