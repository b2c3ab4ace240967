// Package editor serves the editor of journeys and skills, and their history.
package editor

import (
	"context"
	"errors"
	"net/http"
	"slices"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/ui/internal/suggestions"
	"approxima/ui/internal/view"
)

// Register adds its pages.
func Register(router *view.Router) {
	for _, kind := range []catalog.Kind{catalog.Journey, catalog.Skill} {
		p := pages{router, kind}
		router.AppPage("/apps/{id}/"+plural(kind)+"/new", p.blank)
		router.Page("/"+plural(kind)+"/{id}", p.stored)
		router.Page("/"+plural(kind)+"/{id}/history", p.history)
	}
}

// pages are those of one kind of entry.
type pages struct {
	*view.Router
	kind catalog.Kind
}

// editing is what the editor shows. An entry that was never saved has no ID.
type editing struct {
	catalog.Listed
	canExplore bool
	app        catalog.App
	// skills are those that it may insert.
	skills      []catalog.Entry
	vocabulary  vocabulary
	credentials []catalog.Credential
	// finding is the journey's latest, or has no state.
	finding catalog.Finding
	changes []catalog.SuggestedChange
	payoff  catalog.Payoff
}

func plural(kind catalog.Kind) string { return string(kind) + "s" }

func address(kind catalog.Kind, id string) string { return "/" + plural(kind) + "/" + id }

func (e editing) title() string {
	if e.ID == "" {
		return "New " + string(e.Kind)
	}
	return e.Name
}

func (p pages) blank(request *http.Request, app catalog.App) (view.Page, error) {
	return p.edit(request.Context(), app, catalog.Listed{Entry: catalog.Entry{AppID: app.ID, Kind: p.kind}})
}

func (p pages) stored(request *http.Request) (view.Page, error) {
	app, entry, err := p.find(request)
	if err != nil {
		return view.Page{}, err
	}
	return p.edit(request.Context(), app, entry)
}

func (p pages) find(request *http.Request) (catalog.App, catalog.Listed, error) {
	entry, err := p.Workspace.Entry(request.Context(), request.PathValue("id"))
	if err != nil {
		return catalog.App{}, entry, err
	}
	if entry.Kind != p.kind {
		return catalog.App{}, entry, catalog.ErrNotFound
	}
	app, err := p.Workspace.App(request.Context(), entry.AppID)
	return app, entry, err
}

func (p pages) edit(ctx context.Context, app catalog.App, entry catalog.Listed) (view.Page, error) {
	skills, err := p.Workspace.AllEntries(ctx, app.ID, catalog.Skill)
	if err != nil {
		return view.Page{}, err
	}
	variables, err := p.Workspace.Variables(ctx, app.ID)
	if err != nil {
		return view.Page{}, err
	}
	hasModel, err := p.Workspace.CanCall(ctx, journey.JourneyAgent)
	if err != nil {
		return view.Page{}, err
	}
	e := editing{Listed: entry, app: app, vocabulary: vocabularyOf(variables, skills, hasModel)}
	if e.canExplore, err = p.Workspace.CanCall(ctx, journey.ExploreAgent); err != nil {
		return view.Page{}, err
	}
	if e.finding, err = p.Store.LatestFinding(ctx, entry.ID); err != nil && !errors.Is(err, catalog.ErrNotFound) {
		return view.Page{}, err
	}
	if e.credentials, err = p.Store.Credentials(ctx, app.ID); err != nil {
		return view.Page{}, err
	}
	e.skills = slices.DeleteFunc(skills, func(skill catalog.Entry) bool { return skill.ID == entry.ID })
	if entry.Suggestions > 0 {
		if e.changes, err = p.Workspace.SuggestedChanges(ctx, app.ID, entry.ID); err != nil {
			return view.Page{}, err
		}
	}
	if e.payoff, err = p.Store.Payoff(ctx, entry.ID); err != nil && !errors.Is(err, catalog.ErrNotFound) {
		return view.Page{}, err
	}
	return view.Page{
		Title: e.title(), App: &app, Tab: plural(p.kind), Body: editor(e), Wide: true,
		Styles: []string{"screen.css", "editor.css", "editor-steps.css", "editor-forms.css", suggestions.Style}, Scripts: []string{"editor.js", suggestions.Script},
	}, nil
}
