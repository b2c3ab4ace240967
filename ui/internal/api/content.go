package api

import (
	"bytes"
	"context"
	"mime"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"
)

const (
	bytesType = "application/octet-stream"
	zipType   = "application/zip"
	// uploadPatience is how long a file or an import may take to arrive.
	uploadPatience = 10 * time.Minute
)

// content is an answer that is passed on as it is.
type content struct {
	mediaType string
	// saveAs makes it a download, which no browser shows as a page of the dashboard.
	saveAs    string
	immutable bool
	data      []byte
}

func (c content) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", c.mediaType)
	if c.saveAs != "" {
		w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": c.saveAs}))
	}
	if c.immutable {
		w.Header().Set("Cache-Control", "private, max-age=31536000, immutable")
	}
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(c.data))
}

// delegate adds a route whose answer is written by the handler that prepare returns.
func delegate[In any, H http.Handler](r routes, operation huma.Operation, prepare func(context.Context, *In) (H, error)) {
	register(r, operation, func(ctx context.Context, in *In) (*huma.StreamResponse, error) {
		handler, err := prepare(ctx, in)
		return &huma.StreamResponse{Body: func(ctx huma.Context) {
			request, w := humago.Unwrap(ctx)
			handler.ServeHTTP(w, request)
		}}, err
	})
}

// download adds a route that answers with one of mediaTypes.
func download[In any](r routes, route, summary string, mediaTypes []string, read func(context.Context, *In) (content, error)) {
	operation := r.operation(route, summary)
	described := map[string]*huma.MediaType{}
	for _, mediaType := range mediaTypes {
		described[mediaType] = &huma.MediaType{}
	}
	operation.Responses = map[string]*huma.Response{"200": {Content: described}}
	delegate(r, operation, read)
}

// upload describes a route whose body is up to limit raw bytes.
func (r routes) upload(route, summary string, limit int64) huma.Operation {
	operation := r.operation(route, summary)
	operation.MaxBodyBytes, operation.BodyReadTimeout = limit, uploadPatience
	return operation
}
