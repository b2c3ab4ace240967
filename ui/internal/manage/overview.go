package manage

import (
	"net/http"
	"net/url"
	"reflect"
	"slices"

	"approxima/internal/catalog"
	"approxima/ui/internal/view"
)

const recentBatches = 6

// firstJourney passes on any site that answers, and needs no model.
var firstJourney = catalog.Document{
	Name:        "The home page opens",
	Description: "A first journey. Add steps that say what a visitor does and sees.",
	Steps: []catalog.Step{
		{Text: "Wait for the page to load"},
		{Text: `I should not see "Internal Server Error"`},
	},
}

type overview struct {
	standing
	app                 catalog.App
	address             *url.URL
	environment         string
	journeys            catalog.Paged[catalog.Listed]
	newlyFailing, flaky []catalog.Listed
	batches             []catalog.Batch
	costs               costChart
	today               catalog.CostState
	tags                []string
	browsers            []catalog.Browser
	suggestions         int
}

func (h handlers) overview(request *http.Request, app catalog.App) (view.Page, error) {
	ctx, environment := request.Context(), request.URL.Query().Get("environment")
	stored, err := h.Workspace.Overview(ctx, app.ID, environment)
	if err != nil {
		return view.Page{}, err
	}
	batches, err := h.Store.Batches(ctx, catalog.BatchFilter{AppID: app.ID})
	if err != nil {
		return view.Page{}, err
	}
	if environment != "" {
		batches.Items = slices.DeleteFunc(batches.Items, func(batch catalog.Batch) bool { return batch.Options.Environment != environment })
	}
	today, err := h.Workspace.CostState(ctx)
	if err != nil {
		return view.Page{}, err
	}
	browsers, err := h.Workspace.Browsers(ctx)
	if err != nil {
		return view.Page{}, err
	}
	sortByUrgency(stored.Journeys)
	shown := overview{
		standing: standingOf(stored.Journeys), app: app, address: request.URL, environment: environment, browsers: browsers,
		journeys: catalog.PageOf(stored.Journeys, view.PagingOf(request)),
		batches:  batches.Items[:min(len(batches.Items), recentBatches)],
		costs:    chartOf(stored.Costs), today: today, suggestions: stored.Suggestions,
	}
	for _, each := range stored.Journeys {
		if each.NewlyFailing {
			shown.newlyFailing = append(shown.newlyFailing, each)
		}
		if each.Flaky {
			shown.flaky = append(shown.flaky, each)
		}
	}
	shown.tags, err = h.Workspace.Tags(ctx, app.ID)
	return page(app.Name, "", overviewPage(shown), "manage-run.js", "manage-first.js"), err
}

// journeysWith is the address of the list of journeys with that verdict.
func (o overview) journeysWith(verdict string) string {
	return withQuery("/apps/"+o.app.ID+"/journeys", "verdict", verdict, "environment", o.environment)
}

// url is the address of the environment that is shown, or of the default one.
func (o overview) url() string {
	for _, environment := range o.app.Environments {
		if environment.Name == o.environment {
			return environment.URL
		}
	}
	return o.app.URL
}

// untouchedFirst is the first journey while it is the only one, and as it was made.
func (o overview) untouchedFirst() (catalog.Listed, bool) {
	if o.total != 1 || len(o.journeys.Items) != 1 {
		return catalog.Listed{}, false
	}
	only := o.journeys.Items[0]
	return only, reflect.DeepEqual(only.Steps, firstJourney.Steps) && len(only.Recent) > 0
}
