// Package client calls the API of an `approxima serve`.
package client

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"approxima/internal/catalog"
)

const (
	// readPatience bounds a read of JSON, and callPatience any other call.
	readPatience = 30 * time.Second
	callPatience = 10 * time.Minute
	maxAnswer    = 512 << 20
)

// ErrUnreachable means that the server did not answer, or could not. Asking again may help.
var ErrUnreachable = errors.New("the server is not answering")

// setback is an ErrUnreachable that the server itself has explained.
type setback string

func (s setback) Error() string { return string(s) }
func (setback) Unwrap() error   { return ErrUnreachable }

// Error is the server's refusal of a request.
type Error struct {
	Status  int    `json:"-"`
	Message string `json:"error"`
	// Fields is set for input that is invalid.
	Fields catalog.Invalid `json:"fields"`
}

func (e *Error) Error() string { return e.Message }

// Client is safe for concurrent use.
type Client struct {
	base *url.URL
	http *http.Client
	// tokenSource names the token in a message.
	token, tokenSource string
}

// New takes the dashboard's address, and sends nothing yet.
func New(address string) (*Client, error) {
	base, err := url.Parse(address)
	if err != nil || base.Hostname() == "" || base.Scheme != "http" && base.Scheme != "https" {
		return nil, errors.New("--server is not an http or https address. Give the dashboard's, such as http://127.0.0.1:8787")
	}
	base.Path, base.RawPath, base.RawQuery, base.Fragment = strings.TrimSuffix(strings.TrimRight(base.Path, "/"), "/api/v1"), "", "", ""
	// A redirect would turn a POST into a GET, and could take the token elsewhere.
	return &Client{base: base, http: &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}}, nil
}

// Page is the address of a page of the dashboard, such as "/batches/ID", without any password.
func (c *Client) Page(path string) string {
	page := c.base.JoinPath(path)
	page.User = nil
	return page.String()
}

// open takes a path under /api/v1, with any query. The caller closes what it returns.
func (c *Client) open(ctx context.Context, method, path string, body []byte) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(ctx, method, c.base.String()+"/api/v1"+path, bytes.NewReader(body))
	if err != nil {
		return nil, fmt.Errorf("ask the server: %w", errors.Unwrap(err))
	}
	if c.token != "" {
		request.Header.Set("Authorization", "Bearer "+c.token)
	}
	response, err := c.http.Do(request)
	if err != nil {
		return nil, c.unreachable(errors.Unwrap(err))
	}
	if response.StatusCode < http.StatusMultipleChoices {
		return response.Body, nil
	}
	defer response.Body.Close()
	refusal := &Error{Status: response.StatusCode}
	_ = json.NewDecoder(io.LimitReader(response.Body, maxAnswer)).Decode(refusal) // Without a message it is not Approxima's.
	if response.StatusCode >= http.StatusInternalServerError {
		if refusal.Message != "" {
			return nil, setback(fmt.Sprintf("the server at %s answered: %s", c.Page(""), refusal.Message))
		}
		return nil, c.unreachable(errors.New(response.Status))
	}
	switch challenged := strings.HasPrefix(response.Header.Get("WWW-Authenticate"), "Bearer"); {
	case challenged:
		refusal.Message = c.unauthorized()
	case response.StatusCode == http.StatusRequestEntityTooLarge && refusal.Message == "":
		refusal.Message = "a proxy in front of the server refused the request as too large. Raise its limit, such as nginx's client_max_body_size"
	}
	refusal.Message = cmp.Or(refusal.Message, c.foreign(response.Status))
	return nil, refusal
}

func (c *Client) unreachable(cause error) error {
	return fmt.Errorf("%w at %s: %s", ErrUnreachable, c.Page(""), cause.Error())
}

func (c *Client) foreign(answer string) string {
	return fmt.Sprintf("%s answered with %s, and not as Approxima does. Check --server", c.Page(""), answer)
}

func (c *Client) fetch(ctx context.Context, method, path string, body []byte) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, callPatience)
	defer cancel()
	answer, err := c.open(ctx, method, path, body)
	if err != nil {
		return nil, err
	}
	defer answer.Close()
	data, err := io.ReadAll(io.LimitReader(answer, maxAnswer+1))
	if err != nil {
		return nil, c.unreachable(err)
	}
	if len(data) > maxAnswer {
		return nil, errors.New(c.foreign("more than " + humanize.IBytes(maxAnswer)))
	}
	return data, nil
}

func call[T any](ctx context.Context, c *Client, method, path string, body []byte) (answer T, err error) {
	data, err := c.fetch(ctx, method, path, body)
	if err == nil && json.Unmarshal(data, &answer) != nil {
		err = errors.New(c.foreign("something other than JSON"))
	}
	return answer, err
}

// send is call with a body of JSON.
func send[T any](ctx context.Context, c *Client, method, path string, value any) (answer T, err error) {
	body, err := json.Marshal(value)
	if err != nil {
		return answer, fmt.Errorf("encode the request: %w", err)
	}
	return call[T](ctx, c, method, path, body)
}

func get[T any](ctx context.Context, c *Client, path string) (T, error) {
	ctx, cancel := context.WithTimeout(ctx, readPatience)
	defer cancel()
	return call[T](ctx, c, http.MethodGet, path, nil)
}

func list[T any](ctx context.Context, c *Client, path string, query url.Values) ([]T, error) {
	return catalog.All(func(paging catalog.Paging) (catalog.Paged[T], error) {
		query.Set("page", strconv.Itoa(paging.Page))
		query.Set("per_page", strconv.Itoa(paging.PerPage))
		return get[catalog.Paged[T]](ctx, c, path+"?"+query.Encode())
	})
}
