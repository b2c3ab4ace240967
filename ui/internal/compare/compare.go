// Package compare serves the pages on which versions of the agent are compared.
package compare

import (
	"errors"
	"net/http"
	"net/url"
	"slices"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/ui/internal/backend"
	"approxima/ui/internal/view"
)

const tab = "comparisons"

var styles = []string{"watch.css", "compare.css"}

type handlers struct{ *backend.Backend }

// Register adds its pages.
func Register(pages *view.Router) {
	h := handlers{pages.Backend}
	pages.AppPage("/apps/{id}/comparisons", h.list)
	pages.Page("/comparisons/{id}", h.comparison)
}

// shortPage keeps what lies under a list within reach.
func shortPage(request *http.Request) catalog.Paging {
	return catalog.Paging{Page: view.PagingOf(request).Page, PerPage: 15}
}

type listView struct {
	address     *url.URL
	app         catalog.App
	shadowing   catalog.Shadowing
	shadowable  catalog.ComparisonPlan
	versions    []catalog.AgentVersion
	suites      []catalog.Suite
	comparisons catalog.Paged[catalog.Comparison]
	unpriced    []string
}

func (h handlers) list(request *http.Request, app catalog.App) (view.Page, error) {
	ctx, shown := request.Context(), listView{address: request.URL, app: app}
	var failures [6]error
	shown.shadowing, failures[0] = h.Workspace.Shadowing(ctx, app.ID)
	shown.shadowable, failures[1] = h.Workspace.Shadowable(ctx, app.ID)
	shown.versions, failures[2] = h.Workspace.AgentVersions(ctx, journey.JourneyAgent)
	shown.suites, failures[3] = h.Store.Suites(ctx, app.ID)
	shown.comparisons, failures[4] = h.Store.Comparisons(ctx, app.ID, shortPage(request))
	shown.unpriced, failures[5] = h.Workspace.UnpricedModels(ctx)
	return view.Page{Title: "Compare", Tab: tab, Body: listPage(shown), Styles: styles, Scripts: []string{"compare-now.js"}}, errors.Join(failures[:]...)
}

// inRole is the stable or the beta version, or empty.
func (l listView) inRole(role string) string {
	if at := slices.IndexFunc(l.versions, func(version catalog.AgentVersion) bool { return version.Role == role }); at >= 0 {
		return l.versions[at].Version
	}
	return ""
}

// challenger is the beta or, with none, the last version that is not the stable one.
func (l listView) challenger() (version string) {
	for _, each := range l.versions {
		switch each.Role {
		case catalog.Beta:
			return each.Version
		case "":
			version = each.Version
		}
	}
	return version
}

// isLive is also true of an app whose next real run may start a comparison.
func (l listView) isLive() bool {
	return l.shadowing.On || slices.ContainsFunc(l.comparisons.Items, isRunning)
}

func isRunning(c catalog.Comparison) bool { return c.Status == catalog.ComparisonRunning }

type comparisonView struct {
	catalog.Comparison
	address *url.URL
	// pairs are the disagreements, unless allPairs is set.
	pairs    catalog.Paged[catalog.PairedRuns]
	allPairs bool
}

func (h handlers) comparison(request *http.Request) (view.Page, error) {
	ctx := request.Context()
	comparison, err := h.Workspace.Comparison(ctx, request.PathValue("id"))
	if err != nil {
		return view.Page{}, err
	}
	shown := comparisonView{Comparison: comparison, address: request.URL, allPairs: request.URL.Query().Get("pairs") == "all"}
	if shown.pairs, err = h.Store.Pairs(ctx, comparison.ID, !shown.allPairs, shortPage(request)); err != nil {
		return view.Page{}, err
	}
	app, err := h.Workspace.App(ctx, comparison.AppID)
	return view.Page{Title: title(comparison), App: &app, Tab: tab, Body: comparisonPage(shown), Styles: styles}, err
}

func title(c catalog.Comparison) string { return c.Name + ": " + c.A + " against " + c.B }
