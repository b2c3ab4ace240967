package watch

import (
	"errors"
	"net/http"
	"strconv"

	"approxima/internal/catalog"
	"approxima/ui/internal/view"
)

// side is one run of a pair.
type side struct {
	catalog.Run
	version, prefix string
	wentFirst       bool
}

func (h handlers) pair(request *http.Request) (view.Page, error) {
	ctx := request.Context()
	id, _ := strconv.ParseInt(request.PathValue("pair"), 10, 64) // No pair has the id 0.
	pair, err := h.Store.Pair(ctx, request.PathValue("id"), id)
	if err != nil {
		return view.Page{}, err
	}
	comparison, comparisonErr := h.Store.Comparison(ctx, request.PathValue("id"))
	app, appErr := h.Workspace.App(ctx, comparison.AppID)
	a, aErr := h.Queue.Run(ctx, pair.A.RunID)
	b, bErr := h.Queue.Run(ctx, pair.B.RunID)
	sides := []side{{a, comparison.A, "a-", pair.First == "a"}, {b, comparison.B, "b-", pair.First == "b"}}
	return view.Page{
		Title: pair.Name + ": " + comparison.A + " against " + comparison.B, App: &app, Tab: "comparisons", Wide: true,
		Body: pairPage(comparison, pair, sides), Scripts: []string{"watch-finished.js"},
		Styles: []string{"screen.css", "watch.css", "watch-player.css", "compare.css"},
	}, errors.Join(comparisonErr, appErr, aErr, bErr)
}
