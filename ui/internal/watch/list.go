package watch

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/ui/internal/view"
)

// commandLine stands in the filter by app for the runs that have none.
const commandLine = "local"

type option struct{ value, name string }

// listView is a page of runs, with the choices of its filters.
type listView struct {
	address *url.URL
	// app is nil in the list of all runs, and only that one has apps.
	app                          *catalog.App
	apps, environments, journeys []option
	runs                         catalog.Paged[catalog.Run]
}

func filterOf(request *http.Request) catalog.RunFilter {
	query := request.URL.Query()
	return catalog.RunFilter{
		JourneyID: query.Get("journey"), Environment: query.Get("environment"), Status: journey.Status(query.Get("status")),
		Search: strings.TrimSpace(query.Get("search")), Paging: view.PagingOf(request),
	}
}

func (h handlers) allRuns(request *http.Request) (view.Page, error) {
	apps, err := h.Workspace.Apps(request.Context())
	if err != nil {
		return view.Page{}, err
	}
	shown := listView{address: request.URL, environments: environmentsOf(apps...)}
	for _, app := range apps {
		shown.apps = append(shown.apps, option{app.ID, app.Name})
	}
	shown.apps = append(shown.apps, option{commandLine, "Command line"})
	filter := filterOf(request)
	if filter.AppID = request.URL.Query().Get("app"); filter.AppID == commandLine {
		filter.AppID, filter.Local = "", true
	}
	return h.list(request, "All runs", shown, filter)
}

func (h handlers) appRuns(request *http.Request, app catalog.App) (view.Page, error) {
	entries, err := h.Workspace.AllEntries(request.Context(), app.ID, catalog.Journey)
	if err != nil {
		return view.Page{}, err
	}
	shown := listView{address: request.URL, app: &app, environments: environmentsOf(app)}
	for _, entry := range entries {
		shown.journeys = append(shown.journeys, option{entry.ID, entry.Name})
	}
	filter := filterOf(request)
	filter.AppID = app.ID
	return h.list(request, "Runs", shown, filter)
}

func (h handlers) list(request *http.Request, title string, shown listView, filter catalog.RunFilter) (view.Page, error) {
	var err error
	shown.runs, err = h.Store.Runs(request.Context(), filter, false)
	return view.Page{Title: title, Tab: "runs", Styles: []string{"watch.css"}, Body: listPage(title, shown)}, err
}

func environmentsOf(apps ...catalog.App) []option {
	var options []option
	for _, app := range apps {
		for _, environment := range app.Environments {
			if each := (option{environment.Name, environment.Name}); !slices.Contains(options, each) {
				options = append(options, each)
			}
		}
	}
	return options
}

func statusOptions() []option {
	var options []option
	for _, status := range statuses {
		options = append(options, option{string(status), view.StatusName(status)})
	}
	return options
}

func nameOf(options []option, value string) string {
	for _, each := range options {
		if each.value == value {
			return each.name
		}
	}
	return ""
}

func (l listView) filtered() bool {
	query := l.address.Query()
	return slices.ContainsFunc([]string{"search", "status", "environment", "journey", "app", "page"}, func(name string) bool { return query.Get(name) != "" })
}

func (l listView) anyOpen() bool {
	return slices.ContainsFunc(l.runs.Items, func(run catalog.Run) bool { return run.Status.Open() })
}
