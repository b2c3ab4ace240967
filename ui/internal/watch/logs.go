package watch

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	"approxima/internal/catalog"
	"approxima/internal/report"
	"approxima/ui/internal/view"
)

const logPageSize = 100

// logsView is one page of one of a run's logs. The run's own page fetches it, and so never waits for a large log.
type logsView struct {
	run        catalog.Run
	address    *url.URL
	logs       []report.Log
	chosen     report.Log
	search     string
	errorsOnly bool
	rows       catalog.Paged[report.LogRow]
}

func (h handlers) logs(request *http.Request) (view.Page, error) {
	run, err := h.Store.StoredRun(request.Context(), request.PathValue("id"))
	if err != nil {
		return view.Page{}, err
	}
	query := request.URL.Query()
	shown := logsView{
		run: run, address: request.URL, logs: report.ReadLogs(run.Result, h.Artifacts.Read),
		search: query.Get("search"), errorsOnly: query.Has("errors"),
	}
	shown.chosen = chooseLog(shown.logs, query.Get("log"))
	sought := strings.ToLower(strings.TrimSpace(shown.search))
	matching := slices.DeleteFunc(shown.chosen.Rows, func(row report.LogRow) bool {
		return shown.errorsOnly && !row.Problem || !strings.Contains(strings.ToLower(row.Kind+" "+row.Text+" "+row.Note), sought)
	})
	// A request is logged when it ends, and listed when it began.
	slices.SortStableFunc(matching, func(a, b report.LogRow) int { return a.At.Compare(b.At) })
	shown.rows = catalog.PageOf(matching, catalog.Paging{Page: view.PagingOf(request).Page, PerPage: logPageSize})

	app, err := optional(request.Context(), h.Workspace.App, run.AppID)
	return view.Page{Title: "Logs of " + run.Name, App: app, Tab: "runs", Wide: true, Styles: []string{"watch.css"}, Body: logsPage(shown)}, err
}

// chooseLog takes the log that is asked for, or else the first with errors, or else the first with lines.
func chooseLog(logs []report.Log, title string) report.Log {
	for _, suits := range []func(report.Log) bool{
		func(log report.Log) bool { return log.Title == title },
		func(log report.Log) bool { return log.Problems > 0 },
		func(log report.Log) bool { return log.Total > 0 },
	} {
		if index := slices.IndexFunc(logs, suits); index >= 0 {
			return logs[index]
		}
	}
	return logs[0]
}
