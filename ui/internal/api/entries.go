package api

import (
	"context"
	"strings"

	"approxima/internal/catalog"
)

// entryEdit takes all that a read returns, of which the document and the revision count.
type entryEdit struct{ catalog.Listed }

type entrySearch struct {
	Identified
	Search      string `query:"search" doc:"Matches names, descriptions and steps"`
	Tag         string `query:"tag"`
	Verdict     string `query:"verdict" doc:"The status of the last run that was not cancelled, skipped for a journey that no longer runs, or never, flaky or disabled"`
	Environment string `query:"environment" doc:"Narrows the runs that count"`
	Pages
}

// entries adds the routes that journeys and skills have alike.
func (r routes) entries(kind catalog.Kind) {
	word := func(text string) string { return strings.ReplaceAll(text, "KIND", string(kind)) }
	answer(r, word("GET /apps/{id}/KINDs"), word("List KINDs"), func(ctx context.Context, in *entrySearch) (catalog.Paged[catalog.Listed], error) {
		return r.Workspace.Entries(ctx, catalog.EntryFilter{
			AppID: in.ID, Kind: kind, Search: in.Search, Tag: in.Tag, Verdict: in.Verdict, Environment: in.Environment, Paging: in.paging(),
		})
	})
	create(r, word("POST /apps/{id}/KINDs"), word("Create a KIND"), func(ctx context.Context, in *given[catalog.Document]) (catalog.Entry, error) {
		return r.Workspace.CreateEntry(ctx, in.ID, kind, "", in.Body, "")
	})
	do(r, word("POST /apps/{id}/KINDs/bulk"), word("Change several KINDs"), func(ctx context.Context, in *given[catalog.Bulk]) error {
		in.Body.Kind = kind
		return r.Workspace.ChangeEntries(ctx, in.ID, in.Body)
	})
	answer(r, word("GET /KINDs/{id}"), word("Read a KIND"), func(ctx context.Context, in *Identified) (catalog.Listed, error) {
		return r.entry(ctx, kind, in.ID)
	})
	answer(r, word("PUT /KINDs/{id}"), word("Save a KIND"), func(ctx context.Context, in *given[entryEdit]) (catalog.Entry, error) {
		if _, err := r.entry(ctx, kind, in.ID); err != nil {
			return catalog.Entry{}, err
		}
		if in.Body.Revision < 1 {
			return catalog.Entry{}, catalog.Invalid{"revision": "Give the number of the revision that was edited."}
		}
		return r.Workspace.SaveEntry(ctx, in.ID, in.Body.Revision, in.Body.Document, "")
	})
	do(r, word("DELETE /KINDs/{id}"), word("Delete a KIND"), func(ctx context.Context, in *Identified) error {
		if _, err := r.entry(ctx, kind, in.ID); err != nil {
			return err
		}
		return r.Workspace.DeleteEntry(ctx, in.ID)
	})
	create(r, word("POST /KINDs/{id}/duplicate"), word("Duplicate a KIND"), func(ctx context.Context, in *Identified) (catalog.Entry, error) {
		if _, err := r.entry(ctx, kind, in.ID); err != nil {
			return catalog.Entry{}, err
		}
		return r.Workspace.DuplicateEntry(ctx, in.ID)
	})
	answer(r, word("GET /KINDs/{id}/revisions"), word("List the revisions of a KIND"), func(ctx context.Context, in *listing) (catalog.Paged[catalog.Revision], error) {
		if _, err := r.entry(ctx, kind, in.ID); err != nil {
			return catalog.Paged[catalog.Revision]{}, err
		}
		return r.Workspace.Revisions(ctx, in.ID, in.paging())
	})
	answer(r, word("POST /KINDs/{id}/revisions/{number}/restore"), word("Restore a revision of a KIND"), func(ctx context.Context, in *struct {
		Identified
		Number int `path:"number"`
	}) (catalog.Entry, error) {
		if _, err := r.entry(ctx, kind, in.ID); err != nil {
			return catalog.Entry{}, err
		}
		return r.Workspace.Restore(ctx, in.ID, in.Number)
	})
}

// entry does not find a skill under a journey's route, or a journey under a skill's.
func (r routes) entry(ctx context.Context, kind catalog.Kind, id string) (catalog.Listed, error) {
	entry, err := r.Workspace.Entry(ctx, id)
	if err == nil && entry.Kind != kind {
		return catalog.Listed{}, catalog.ErrNotFound
	}
	return entry, err
}
