package watch

import (
	"errors"
	"net/http"
	"net/url"

	"github.com/a-h/templ"

	"approxima/internal/catalog"
	"approxima/internal/report"
	"approxima/ui/internal/suggestions"
	"approxima/ui/internal/view"
)

// runView is a run with what lies around it. Each of those may be nil.
type runView struct {
	catalog.Run
	journey  *catalog.Listed
	batch    *catalog.Batch
	lastPass *catalog.Run
	finding  *catalog.Finding
	attempts []catalog.Run
	// mayChangeWorker says that it is yet to be taken by a worker, or may move to another.
	mayChangeWorker bool
	// suggested is set once the run has ended.
	suggested templ.Component
}

func (h handlers) run(request *http.Request) (view.Page, error) {
	ctx := request.Context()
	run, err := h.Queue.Run(ctx, request.PathValue("id"))
	if err != nil {
		return view.Page{}, err
	}
	if run.Pairing != nil {
		run.JourneyID = run.Pairing.JourneyID
	}
	app, appErr := optional(ctx, h.Workspace.App, run.AppID)
	entry, entryErr := optional(ctx, h.Workspace.Entry, run.JourneyID)
	batch, batchErr := optional(ctx, h.Store.Batch, run.BatchID)
	if err := errors.Join(appErr, entryErr, batchErr); err != nil {
		return view.Page{}, err
	}
	shown := runView{Run: run, journey: entry, batch: batch, mayChangeWorker: h.Crew != nil && run.Status.Open()}
	if shown.finding, err = optional(ctx, h.Store.Finding, run.ID); err != nil {
		return view.Page{}, err
	}
	if shown.attempts, err = h.Store.Attempts(ctx, run.FirstAttempt()); err != nil {
		return view.Page{}, err
	}
	page := view.Page{
		Title: view.StatusName(run.Status) + ": " + run.Name, App: app, Tab: "runs", Wide: true,
		Styles: []string{"screen.css", "watch.css", "watch-player.css", suggestions.Style},
	}
	if run.Pairing != nil {
		page.Tab = "comparisons"
	}
	if run.Status.Open() {
		page.Body, page.Scripts = livePage(shown), []string{"watch-live.js"}
		return page, nil
	}
	if report.Troubled(run.Status) && report.DecidingStep(run.Result) >= 0 {
		if shown.lastPass, err = unlessMissing(h.Store.LastPass(ctx, run)); err != nil {
			return view.Page{}, err
		}
	}
	if shown.suggested, err = suggestions.OfRun(ctx, h.Workspace, run, entry); err != nil {
		return view.Page{}, err
	}
	page.Body, page.Scripts = finishedPage(shown), []string{"watch-finished.js", suggestions.Script}
	return page, nil
}

// editor opens at the step that ended the run, unless the journey has been edited since.
func (r runView) editor() string {
	address := "/journeys/" + r.JourneyID
	if index := report.DecidingStep(r.Result); index >= 0 && report.Troubled(r.Status) && r.journey.Revision == r.Revision {
		return address + "#" + stepID("", index)
	}
	return address
}

func (r runView) otherRuns() string {
	if r.AppID == "" {
		return "/runs?" + url.Values{"app": {commandLine}, "search": {r.Name}}.Encode()
	}
	return "/apps/" + r.AppID + "/runs?journey=" + r.JourneyID
}
