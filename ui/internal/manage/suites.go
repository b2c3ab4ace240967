package manage

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"approxima/internal/catalog"
	"approxima/ui/internal/notifications"
	"approxima/ui/internal/view"
)

// suiteState is a suite with what it would run now, and what it ran.
type suiteState struct {
	catalog.Suite
	journeys []catalog.Selected
	// refusal says why it cannot be run at all.
	refusal string
	skipped int
	history catalog.Paged[catalog.Batch]
}

func (h handlers) stateOf(ctx context.Context, suite catalog.Suite, shown catalog.BatchFilter) (suiteState, error) {
	selection, err := h.Workspace.Select(ctx, catalog.Request{AppID: suite.AppID, SuiteID: suite.ID, Unchecked: true})
	state := suiteState{Suite: suite, journeys: selection.Journeys}
	if errors.As(err, new(catalog.Invalid)) || errors.As(err, new(catalog.Refused)) {
		state.refusal = err.Error()
	} else if err != nil {
		return state, err
	}
	for _, each := range state.journeys {
		if each.Skip != "" {
			state.skipped++
		}
	}
	shown.AppID, shown.SuiteID = suite.AppID, suite.ID
	state.history, err = h.Store.Batches(ctx, shown)
	return state, err
}

// startOf says when a batch began, by the clocks of the suite's zone.
func (s suiteState) startOf(batch catalog.Batch) string {
	zone, err := time.LoadLocation(s.Timezone)
	if err != nil {
		zone = time.UTC
	}
	return batch.CreatedAt.In(zone).Format("Mon 2 Jan 2006, 15:04 MST")
}

// toggled is the suite paused if it is running, and the other way round.
func (s suiteState) toggled() catalog.SuiteFields {
	fields := s.SuiteFields
	fields.Paused = !fields.Paused
	return fields
}

func (h handlers) suites(request *http.Request, app catalog.App) (view.Page, error) {
	suites, err := h.Workspace.Suites(request.Context(), app.ID)
	if err != nil {
		return view.Page{}, err
	}
	states := make([]suiteState, len(suites))
	for i, suite := range suites {
		if states[i], err = h.stateOf(request.Context(), suite, catalog.BatchFilter{Telling: true, Paging: catalog.Paging{PerPage: 1}}); err != nil {
			return view.Page{}, err
		}
	}
	return page("Suites", "suites", suitesPage(app, states)), nil
}

func (h handlers) suiteAndApp(request *http.Request) (catalog.Suite, catalog.App, error) {
	suite, err := h.Workspace.Suite(request.Context(), request.PathValue("id"))
	if err != nil {
		return suite, catalog.App{}, err
	}
	app, err := h.Workspace.App(request.Context(), suite.AppID)
	return suite, app, err
}

func (h handlers) suite(request *http.Request) (view.Page, error) {
	suite, app, err := h.suiteAndApp(request)
	if err != nil {
		return view.Page{}, err
	}
	notified, err := notifications.OfSuite(request.Context(), h.Backend, suite)
	if err != nil {
		return view.Page{}, err
	}
	state, err := h.stateOf(request.Context(), suite, catalog.BatchFilter{Paging: view.PagingOf(request)})
	shown := page(suite.Name, "suites", suitePage(app, state, request.URL, notified), "manage-suite-check.js", notifications.Script)
	shown.App = &app
	return shown, err
}

func (h handlers) newSuite(request *http.Request, app catalog.App) (view.Page, error) {
	return h.suiteForm(request.Context(), "New suite", app, catalog.Suite{})
}

func (h handlers) editSuite(request *http.Request) (view.Page, error) {
	suite, app, err := h.suiteAndApp(request)
	if err != nil {
		return view.Page{}, err
	}
	return h.suiteForm(request.Context(), "Edit the suite", app, suite)
}

func (h handlers) suiteForm(ctx context.Context, title string, app catalog.App, suite catalog.Suite) (view.Page, error) {
	journeys, err := h.Workspace.AllEntries(ctx, app.ID, catalog.Journey)
	if err != nil {
		return view.Page{}, err
	}
	credentials, err := h.Store.Credentials(ctx, app.ID)
	if err != nil {
		return view.Page{}, err
	}
	tags, err := h.Workspace.Tags(ctx, app.ID)
	// A tag that no journey has just now stays in the suite.
	tags = slices.Compact(slices.Sorted(slices.Values(append(tags, suite.Tags...))))
	// The suite's own journeys come first, in its order, which a save then keeps.
	places := map[string]int{}
	for i, entry := range suite.Journeys {
		places[entry.JourneyID] = i - len(suite.Journeys)
	}
	slices.SortStableFunc(journeys, func(a, b catalog.Entry) int { return cmp.Compare(places[a.ID], places[b.ID]) })
	shown := page(title, "suites", suiteFormPage(title, app, suite, journeys, places, tags, credentials), "manage-suite.js")
	shown.App = &app
	return shown, err
}
