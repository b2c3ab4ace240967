package api

import (
	"context"
	"strings"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/internal/project"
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

type pastedText struct {
	Text string `json:"text"`
}

type splitText struct {
	Steps []catalog.Step `json:"steps"`
}

type triedStep struct {
	Step catalog.Step `json:"step"`
}

type pickedPoint struct {
	X float64 `json:"x" minimum:"0" maximum:"1" doc:"A fraction of the viewport's width"`
	Y float64 `json:"y" minimum:"0" maximum:"1" doc:"A fraction of the viewport's height"`
}

func (r routes) editing() {
	answer(r, "POST /apps/{id}/readings", "Read a draft", func(ctx context.Context, in *given[catalog.Draft]) (catalog.Readings, error) {
		in.Body.AppID = in.ID
		readings, err := r.Workspace.Read(ctx, in.Body)
		readings.DescribeForms(in.Body.Document)
		return readings, err
	})
	answer(r, "POST /apps/{id}/steps", "Split text into steps", func(ctx context.Context, in *given[pastedText]) (splitText, error) {
		if _, err := r.Workspace.App(ctx, in.ID); err != nil {
			return splitText{}, err
		}
		return splitText{project.SplitSteps(in.Body.Text)}, nil
	})
	create(r, "POST /apps/{id}/sessions", "Open a session", func(ctx context.Context, in *given[catalog.SessionRequest]) (catalog.Session, error) {
		in.Body.AppID = in.ID
		return r.Sessions.Open(ctx, in.Body)
	})
	answer(r, "POST /sessions/{id}/steps", "Try a step", func(ctx context.Context, in *given[triedStep]) (journey.StepResult, error) {
		return r.Sessions.Try(ctx, in.ID, in.Body.Step)
	})
	answer(r, "POST /sessions/{id}/pick", "Word the element at a point", func(ctx context.Context, in *given[pickedPoint]) (catalog.Picked, error) {
		return r.Sessions.Pick(ctx, in.ID, in.Body.X, in.Body.Y)
	})
	do(r, "DELETE /sessions/{id}", "Close a session", func(_ context.Context, in *Identified) error {
		return r.Sessions.Close(in.ID)
	})
}
