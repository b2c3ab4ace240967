// Package api is the JSON API under /api/v1, with its OpenAPI document and the streams of runs.
package api

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"
	jsonv2 "github.com/go-json-experiment/json"
	jsonv1 "github.com/go-json-experiment/json/v1"
	"github.com/gosimple/slug"

	"approxima/internal/catalog"
	"approxima/internal/workspace"
	"approxima/ui/internal/backend"
)

const (
	prefix   = "/api/v1"
	jsonType = "application/json"
)

// The largest bodies, in bytes.
const (
	maxJSON   = 1 << 20
	maxFile   = workspace.MaxFileSize
	maxImport = 100 << 20
)

// routes are the API's operations under one heading of its document.
type routes struct {
	*backend.Backend
	huma huma.API
	tag  string
}

// Handler serves /healthz and all under /api/.
func Handler(b *backend.Backend) http.Handler {
	mux := http.NewServeMux()
	api := humago.New(mux, huma.Config{
		OpenAPI: document(b.Version),
		Formats: map[string]huma.Format{jsonType: {Marshal: marshal, Unmarshal: json.Unmarshal}},
	})
	// No route takes a form, so a body is JSON whatever it is called, as by curl -d.
	api.UseMiddleware(func(ctx huma.Context, next func(huma.Context)) {
		request, _ := humago.Unwrap(ctx)
		request.Header.Set("Content-Type", jsonType)
		next(ctx)
	})
	under := func(tag string) routes { return routes{b, api, tag} }
	under("Apps").apps()
	under("Journeys").entries(catalog.Journey)
	under("Skills").entries(catalog.Skill)
	under("Editing").editing()
	under("Suggestions").suggestions()
	under("Variables").variables()
	under("Credentials").credentials()
	under("Files").files()
	under("Suites").suites()
	under("Notifications").notifications()
	under("Runs").runs()
	under("Goals").goals()
	under("Batches").batches()
	under("Comparisons").comparisons()
	under("Streams").streams()
	under("Import and export").transfers()
	under("Import and export").cases()
	under("Agents").agents()
	under("Tokens").tokens()
	under("Remote browsers").browsers()
	under("Server").server()
	under("Server").retention()
	under("Server").workers()
	under("Upkeep").upkeep()

	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, pattern := mux.Handler(r); pattern == "" {
			refuseRoute(mux, w, r)
			return
		}
		mux.ServeHTTP(w, r)
	})
}

// marshal writes an empty list as [], which scripts can iterate over.
func marshal(w io.Writer, value any) error {
	return jsonv2.MarshalWrite(w, value, jsonv1.DefaultOptionsV1(), jsonv2.FormatNilSliceAsNull(false), jsonv2.FormatNilMapAsNull(false))
}

func refuseRoute(mux *http.ServeMux, w http.ResponseWriter, r *http.Request) {
	var methods []string
	for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete} {
		if _, pattern := mux.Handler(&http.Request{Method: method, URL: r.URL}); pattern != "" {
			methods = append(methods, method)
		}
	}
	if len(methods) == 0 {
		WriteError(w, http.StatusNotFound, "There is no such route. "+prefix+"/openapi.json lists them all.")
		return
	}
	w.Header().Set("Allow", strings.Join(methods, ", "))
	WriteError(w, http.StatusMethodNotAllowed, fmt.Sprintf("This route does not take %s. Use %s.", r.Method, strings.Join(methods, " or ")))
}

// operation describes a route such as "GET /apps", whose path lies under the prefix.
func (r routes) operation(route, summary string) huma.Operation {
	method, path, _ := strings.Cut(route, " ")
	return huma.Operation{
		Method: method, Path: prefix + path, Summary: summary, OperationID: slug.Make(summary),
		Tags: []string{r.tag}, MaxBodyBytes: maxJSON,
		// A misspelt dry_run or environment must not change the wrong thing.
		RejectUnknownQueryParameters: method != http.MethodGet,
	}
}

// register turns the errors of handle into the API's.
func register[In, Out any](r routes, operation huma.Operation, handle func(context.Context, *In) (*Out, error)) {
	huma.Register(r.huma, operation, func(ctx context.Context, in *In) (*Out, error) {
		out, err := handle(ctx, in)
		if err != nil {
			return nil, r.explain(ctx, operation, err)
		}
		return out, nil
	})
}

type body[T any] struct{ Body T }

func reply[In, Out any](r routes, operation huma.Operation, handle func(context.Context, *In) (Out, error)) {
	register(r, operation, func(ctx context.Context, in *In) (*body[Out], error) {
		out, err := handle(ctx, in)
		return &body[Out]{out}, err
	})
}

// answer adds a route that answers 200 with JSON.
func answer[In, Out any](r routes, route, summary string, handle func(context.Context, *In) (Out, error)) {
	reply(r, r.operation(route, summary), handle)
}

// create adds a route that answers 201 with JSON.
func create[In, Out any](r routes, route, summary string, handle func(context.Context, *In) (Out, error)) {
	operation := r.operation(route, summary)
	operation.DefaultStatus = http.StatusCreated
	reply(r, operation, handle)
}

// do adds a route that answers 204.
func do[In any](r routes, route, summary string, handle func(context.Context, *In) error) {
	register(r, r.operation(route, summary), func(ctx context.Context, in *In) (*struct{}, error) { return nil, handle(ctx, in) })
}

// Identified is the input of a route with an {id}. huma reads only the embedded types that are exported.
type Identified struct {
	ID string `path:"id"`
}

// Pages is the input of a list.
type Pages struct {
	Page    int `query:"page" doc:"Counted from 1"`
	PerPage int `query:"per_page" doc:"50 unless given, and at most 500"`
}

func (p Pages) paging() catalog.Paging { return catalog.Paging(p) }

// given is the input of a route with an {id} and a body.
type given[T any] struct {
	Identified
	Body T
}

// listing is the input of a list that belongs to an {id}.
type listing struct {
	Identified
	Pages
}
