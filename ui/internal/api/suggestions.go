package api

import (
	"context"
	"errors"
	"net/http"

	"approxima/internal/catalog"
)

type suggestionSearch struct {
	Identified
	Entry string `query:"entry" doc:"The id of one journey or skill"`
	Pages
}

type dismissing struct {
	Everywhere bool `json:"everywhere,omitempty" doc:"Takes along the app's other suggestions of the same change"`
}

func (r routes) suggestions() {
	answer(r, "GET /apps/{id}/suggestions", "List suggestions by change", func(ctx context.Context, in *suggestionSearch) (catalog.Paged[catalog.SuggestedChange], error) {
		return r.Workspace.Suggestions(ctx, catalog.SuggestionFilter{AppID: in.ID, EntryID: in.Entry, Paging: in.paging()})
	})
	answer(r, "POST /suggestions/{id}/accept", "Accept a suggestion", func(ctx context.Context, in *given[catalog.Accepting]) (catalog.Accepted, error) {
		accepted, err := r.Workspace.AcceptSuggestion(ctx, in.ID, in.Body)
		return accepted, unlessClosed(err)
	})
	do(r, "POST /suggestions/{id}/dismiss", "Dismiss a suggestion", func(ctx context.Context, in *given[dismissing]) error {
		return unlessClosed(r.Workspace.DismissSuggestion(ctx, in.ID, in.Body.Everywhere))
	})
}

func unlessClosed(err error) error {
	if errors.Is(err, catalog.ErrNotFound) {
		return &Fault{status: http.StatusNotFound, Message: "This suggestion is not open. It may have been accepted, dismissed, replaced or withdrawn meanwhile."}
	}
	return err
}
