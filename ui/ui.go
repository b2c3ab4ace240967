// Package ui serves the dashboard and its API, behind the guards that both need.
package ui

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"net/http"
	"strings"

	"approxima/ui/internal/agents"
	"approxima/ui/internal/api"
	"approxima/ui/internal/backend"
	"approxima/ui/internal/compare"
	"approxima/ui/internal/editor"
	"approxima/ui/internal/manage"
	"approxima/ui/internal/static"
	"approxima/ui/internal/suggestions"
	"approxima/ui/internal/view"
	"approxima/ui/internal/watch"
)

// Backend is one server's parts.
type Backend = backend.Backend

// Options configure a Handler.
type Options struct {
	Backend *Backend
	// Hosts are the names and addresses that the server answers to, besides those of loopback.
	// An unspecified address, such as 0.0.0.0, stands for every IP address.
	Hosts []string
	// PublicURL is the origin that people use, which a proxy may hide from the server.
	PublicURL string
	// RequireToken asks every request for a token. Without it, only those that came through a proxy are asked.
	RequireToken bool
}

// Handler serves every route.
func Handler(options Options) http.Handler {
	mux := http.NewServeMux()
	pages := view.NewRouter(mux, options.Backend)
	manage.Register(pages)
	editor.Register(pages)
	watch.Register(pages)
	agents.Register(pages)
	suggestions.Register(pages)
	compare.Register(pages)
	mux.Handle("GET /static/{file...}", http.HandlerFunc(serveStatic))

	routes := api.Handler(options.Backend)
	return guard(options, gate{options, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if isAPI(r) || r.URL.Path == "/healthz" || r.URL.Path == "/metrics" {
			routes.ServeHTTP(w, r)
		} else {
			mux.ServeHTTP(w, r)
		}
	})})
}

func isAPI(r *http.Request) bool { return strings.HasPrefix(r.URL.Path+"/", "/api/") }

// serveStatic has a browser ask each time whether its copy is current, so that an upgrade shows at once.
func serveStatic(w http.ResponseWriter, r *http.Request) {
	name := r.PathValue("file")
	content, err := fs.ReadFile(static.Files, name)
	if err != nil {
		api.WriteError(w, http.StatusNotFound, "There is no such file.")
		return
	}
	w.Header().Set("ETag", fmt.Sprintf(`"%.12x"`, sha256.Sum256(content)))
	w.Header().Set("Cache-Control", "no-cache")
	http.ServeFileFS(w, r, static.Files, name)
}
