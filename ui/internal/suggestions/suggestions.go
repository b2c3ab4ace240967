// Package suggestions serves an app's list of suggestions, and draws them for the editor and a run's page.
package suggestions

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"

	"github.com/a-h/templ"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/internal/workspace"
	"approxima/ui/internal/view"
)

// A page that draws suggestions needs these files, and a Viewer.
const (
	Style  = "suggestions.css"
	Script = "suggestions.js"
)

const (
	changesPerPage = 20
	// placesShown is how many of a change's places are listed before the rest are folded away.
	placesShown = 5
)

// Register adds its page.
func Register(router *view.Router) {
	router.AppPage("/apps/{id}/suggestions", func(request *http.Request, app catalog.App) (view.Page, error) {
		changes, err := router.Workspace.SuggestedChanges(request.Context(), app.ID, "")
		// Accepting all of the last page leaves its address behind.
		lastPage := (len(changes) + changesPerPage - 1) / changesPerPage
		list := catalog.PageOf(changes, catalog.Paging{Page: min(view.PagingOf(request).Number(), lastPage), PerPage: changesPerPage})
		return view.Page{
			Title: "Suggestions", Tab: "suggestions", Body: listPage(app, list, view.Pager(request.URL, list)),
			Styles: []string{Style}, Scripts: []string{Script},
		}, err
	})
}

// made is a suggestion of one run, with what has become of it.
type made struct {
	journey.Suggestion
	// entry has no ID if the journey or skill is gone, or the run was of the command line.
	entry catalog.Reference
	open  bool
}

// OfRun draws what a finished run suggested, if anything.
func OfRun(ctx context.Context, w *workspace.Workspace, run catalog.Run, entry *catalog.Listed) (templ.Component, error) {
	entries := map[string]catalog.Entry{}
	if entry != nil && len(run.Suggestions) > 0 {
		skills, err := w.AllEntries(ctx, entry.AppID, catalog.Skill)
		if err != nil {
			return nil, err
		}
		for _, each := range append(skills, entry.Entry) {
			entries[each.Path] = each
		}
	}
	list, open := make([]made, len(run.Suggestions)), map[string][]catalog.OpenSuggestion{}
	for i, suggestion := range run.Suggestions {
		written := entries[suggestion.Origin.File]
		if open[written.ID] == nil {
			var err error
			if open[written.ID], err = w.Store().SuggestionsOn(ctx, written.ID); err != nil {
				return nil, err
			}
		}
		list[i] = made{suggestion, catalog.Reference{ID: written.ID, Kind: written.Kind, Name: written.Name},
			slices.ContainsFunc(open[written.ID], func(each catalog.OpenSuggestion) bool {
				return each.Step == suggestion.Step && slices.Equal(each.Steps, suggestion.Steps)
			})}
	}
	return runSection(list, run.AppID == ""), nil
}

func editorAddress(entry catalog.Reference) string { return "/" + string(entry.Kind) + "s/" + entry.ID }

// request has the attributes by which a button accepts or dismisses.
func request(s catalog.OpenSuggestion, action, done string, how catalog.Accepting) templ.Attributes {
	body, _ := json.Marshal(how) // It holds only flags.
	attributes := templ.Attributes{"data-api": "POST /suggestions/" + s.ID + "/" + action, "data-body": string(body), "data-done": done}
	if how.ConfirmExpectation {
		attributes["data-confirm"], attributes["data-yes"] = expectationQuestion(s), "Change the expectation"
	}
	return attributes
}
