package manage

import (
	"net/http"
	"net/url"
	"strings"

	"approxima/internal/catalog"
	"approxima/ui/internal/view"
)

// entryList is one page of an app's journeys or skills.
type entryList struct {
	catalog.Paged[catalog.Listed]
	app      catalog.App
	browsers []catalog.Browser
	address  *url.URL
	filter   catalog.EntryFilter
}

func (l entryList) filtered() bool {
	return l.filter.Search != "" || l.filter.Tag != "" || l.filter.Verdict != ""
}

func (h handlers) list(request *http.Request, app catalog.App, kind catalog.Kind) (entryList, error) {
	query := request.URL.Query()
	filter := catalog.EntryFilter{
		AppID: app.ID, Kind: kind, Paging: view.PagingOf(request),
		Search: strings.TrimSpace(query.Get("search")), Tag: query.Get("tag"),
		Verdict: query.Get("verdict"), Environment: query.Get("environment"),
	}
	entries, err := h.Workspace.Entries(request.Context(), filter)
	// Deleting all of the last page leaves its address behind.
	if err == nil && len(entries.Items) == 0 && entries.Total > 0 {
		filter.Page = (entries.Total + entries.PerPage - 1) / entries.PerPage
		entries, err = h.Workspace.Entries(request.Context(), filter)
	}
	return entryList{entries, app, nil, request.URL, filter}, err
}

func (h handlers) journeys(request *http.Request, app catalog.App) (view.Page, error) {
	list, err := h.list(request, app, catalog.Journey)
	if err != nil {
		return view.Page{}, err
	}
	if list.browsers, err = h.Workspace.Browsers(request.Context()); err != nil {
		return view.Page{}, err
	}
	tags, err := h.Workspace.Tags(request.Context(), app.ID)
	return page("Journeys", "journeys", journeysPage(list, tags), "manage-journeys.js"), err
}

func (h handlers) skills(request *http.Request, app catalog.App) (view.Page, error) {
	list, err := h.list(request, app, catalog.Skill)
	return page("Skills", "skills", skillsPage(list)), err
}

// extent says how much a document holds.
func extent(document catalog.Document) string {
	if len(document.Steps) == 0 && document.Goal != "" {
		return "A goal"
	}
	return view.Count(len(document.Steps), "step")
}
