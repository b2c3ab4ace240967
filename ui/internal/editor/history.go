package editor

import (
	"context"
	"net/http"
	"slices"

	"approxima/internal/catalog"
	"approxima/ui/internal/view"
)

const revisionsPerPage = 20

// change is a revision with its difference from the one that was current before it.
type change struct {
	catalog.Revision
	lines []view.Line
}

func (p pages) history(request *http.Request) (view.Page, error) {
	app, entry, err := p.find(request)
	if err != nil {
		return view.Page{}, err
	}
	paging := catalog.Paging{Page: view.PagingOf(request).Number(), PerPage: revisionsPerPage}
	revisions, err := p.Workspace.Revisions(request.Context(), entry.ID, paging)
	if err != nil {
		return view.Page{}, err
	}
	before, err := p.currentBefore(request.Context(), entry.ID, paging)
	if err != nil {
		return view.Page{}, err
	}
	changes := make([]change, len(revisions.Items))
	for i, revision := range slices.Backward(revisions.Items) {
		changes[i] = change{revision, difference(before, revision.Document)}
		if !revision.Refused {
			before = revision.Document
		}
	}
	return view.Page{
		Title: "History of " + entry.Name, App: &app, Tab: plural(p.kind), Styles: []string{"editor-history.css"},
		Body: history(entry.Entry, changes, view.Pager(request.URL, revisions)),
	}, nil
}

// currentBefore finds what was current before the oldest revision of a page. Before the first, that is nothing.
func (p pages) currentBefore(ctx context.Context, id string, paging catalog.Paging) (catalog.Document, error) {
	for {
		paging.Page++
		older, err := p.Workspace.Revisions(ctx, id, paging)
		if err != nil || len(older.Items) == 0 {
			return catalog.Document{}, err
		}
		for _, revision := range older.Items {
			if !revision.Refused {
				return revision.Document, nil
			}
		}
	}
}
