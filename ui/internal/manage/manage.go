// Package manage serves the pages of apps: the overview, lists, variables, suites and settings.
package manage

import (
	"encoding/json"
	"net/url"

	"github.com/a-h/templ"

	"approxima/ui/internal/backend"
	"approxima/ui/internal/notifications"
	"approxima/ui/internal/view"
)

type handlers struct{ *backend.Backend }

// Register adds its pages.
func Register(pages *view.Router) {
	h := handlers{pages.Backend}
	pages.Page("/{$}", h.apps)
	pages.Page("/apps/new", h.newApp)
	pages.AppPage("/apps/{id}", h.overview)
	pages.AppPage("/apps/{id}/journeys", h.journeys)
	pages.AppPage("/apps/{id}/import", h.importCases)
	pages.AppPage("/apps/{id}/skills", h.skills)
	pages.AppPage("/apps/{id}/credentials", h.credentials)
	pages.Page("/credentials/{id}", h.credential)
	pages.AppPage("/apps/{id}/variables", h.variables)
	pages.AppPage("/apps/{id}/suites", h.suites)
	pages.AppPage("/apps/{id}/suites/new", h.newSuite)
	pages.Page("/suites/{id}", h.suite)
	pages.Page("/suites/{id}/edit", h.editSuite)
	pages.AppPage("/apps/{id}/settings", h.appSettings)
	pages.Page("/workers", h.workers)
	pages.Page("/settings", h.settings)
}

func page(title, tab string, body templ.Component, scripts ...string) view.Page {
	return view.Page{Title: title, Tab: tab, Body: body, Styles: []string{"manage.css", notifications.Style}, Scripts: scripts}
}

// withQuery adds to a path those of the pairs of names and values that have a value.
func withQuery(path string, pairs ...string) string {
	query := url.Values{}
	for i := 0; i < len(pairs); i += 2 {
		if pairs[i+1] != "" {
			query.Set(pairs[i], pairs[i+1])
		}
	}
	return (&url.URL{Path: path, RawQuery: query.Encode()}).String()
}

// asJSON writes a value for a data attribute.
func asJSON(value any) (string, error) {
	text, err := json.Marshal(value)
	return string(text), err
}
