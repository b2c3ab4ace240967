// Package view is what all pages of the dashboard share: the layout, small
// components and the wording of numbers. Pages only read; changes go through the API.
package view

import (
	"bytes"
	"errors"
	"net/http"
	"strconv"

	"github.com/a-h/templ"

	"approxima/internal/catalog"
	"approxima/ui/internal/backend"
)

// Page is what a handler shows.
type Page struct {
	Title string
	// App, if set, gives the page that app's tabs.
	App *catalog.App
	// Tab is the last part of the address of the tab that is current: "journeys", or "" for an app's overview.
	Tab  string
	Body templ.Component
	// Styles and Scripts name files under /static/, beyond those of every page.
	Styles, Scripts []string
	// Wide lets the page fill a large window.
	Wide bool
	// RedirectTo, if set, is sent in place of the page.
	RedirectTo string
}

// Router serves pages in the layout.
type Router struct {
	*backend.Backend
	mux *http.ServeMux
}

// NewRouter answers every address of mux that has no handler with the not-found page.
func NewRouter(mux *http.ServeMux, backend *backend.Backend) *Router {
	router := &Router{backend, mux}
	mux.Handle("/", router.handler(func(*http.Request) (Page, error) { return Page{}, catalog.ErrNotFound }))
	return router
}

// Page serves GET requests for a pattern such as "/apps/{id}".
func (r *Router) Page(pattern string, build func(*http.Request) (Page, error)) {
	r.mux.Handle("GET "+pattern, r.handler(build))
}

// AppPage is Page for a pattern whose {id} is an app's. It sets the page's App.
func (r *Router) AppPage(pattern string, build func(*http.Request, catalog.App) (Page, error)) {
	r.Page(pattern, func(request *http.Request) (Page, error) {
		app, err := r.Workspace.App(request.Context(), request.PathValue("id"))
		if err != nil {
			return Page{}, err
		}
		page, err := build(request, app)
		page.App = &app
		return page, err
	})
}

func (r *Router) handler(build func(*http.Request) (Page, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, request *http.Request) {
		status := http.StatusOK
		page, err := build(request)
		if err != nil {
			status, page = r.faultPage(request, err)
		}
		if page.RedirectTo != "" {
			http.Redirect(w, request, page.RedirectTo, http.StatusSeeOther)
			return
		}
		var html bytes.Buffer
		if err := layout(page, themeOf(request), r.Crew != nil).Render(request.Context(), &html); err != nil {
			http.Error(w, "The page could not be drawn.", http.StatusInternalServerError)
			return
		}
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.Header().Set("Cache-Control", "no-store")
		w.WriteHeader(status)
		_, _ = html.WriteTo(w)
	}
}

func (r *Router) faultPage(request *http.Request, err error) (int, Page) {
	show := func(title, text string) Page { return Page{Title: title, Tab: "none", Body: fault(title, text)} }
	if invalid, is := errors.AsType[catalog.Invalid](err); is {
		return http.StatusBadRequest, show("This address has a mistake", invalid.Error())
	}
	if errors.Is(err, catalog.ErrNotFound) {
		return http.StatusNotFound, show("Nothing is here", "It may have been deleted, or the address has a mistake.")
	}
	if request.Context().Err() == nil {
		r.Log.Error("a page failed", "path", request.URL.Path, "error", err)
	}
	return http.StatusInternalServerError, show("Something broke", "Approxima could not read what this page shows. The server's log has the cause.")
}

// themeOf reads the choice from a cookie, so that the first paint already has it.
func themeOf(request *http.Request) string {
	if cookie, err := request.Cookie("approxima-theme"); err == nil && (cookie.Value == "light" || cookie.Value == "dark") {
		return cookie.Value
	}
	return "system"
}

// PagingOf reads the page that a request asks for.
func PagingOf(request *http.Request) catalog.Paging {
	number, _ := strconv.Atoi(request.URL.Query().Get("page")) // Anything else is the first page.
	return catalog.Paging{Page: number}
}
