package manage

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	"approxima/internal/catalog"
	"approxima/internal/crew"
	"approxima/internal/monitor"
	"approxima/ui/internal/view"
)

type workersView struct {
	monitor.Roster
	address *url.URL
	search  string
	shown   catalog.Paged[crew.Worker]
	// runNames are those of the shown workers' runs, by id.
	runNames map[string]string
}

func (h handlers) workers(r *http.Request) (view.Page, error) {
	roster, err := monitor.ReadRoster(r.Context(), h.Crew, h.Workspace)
	if err != nil {
		return view.Page{}, err
	}
	list := workersView{Roster: roster, address: r.URL, search: strings.TrimSpace(r.URL.Query().Get("search"))}
	// The refused come first, since they need someone's attention.
	var refused, others []crew.Worker
	for _, worker := range roster.Workers {
		switch words := strings.Join(append([]string{worker.Name, worker.Version}, worker.Labels...), "\n"); {
		case !strings.Contains(strings.ToLower(words), strings.ToLower(list.search)):
		case worker.Refused != "":
			refused = append(refused, worker)
		default:
			others = append(others, worker)
		}
	}
	list.shown = catalog.PageOf(slices.Concat(refused, others), view.PagingOf(r))
	var ids []string
	for _, worker := range list.shown.Items {
		ids = append(ids, worker.Runs...)
	}
	list.runNames, err = h.Store.RunNames(r.Context(), ids)
	shown := page("Workers", "workers", workersPage(list))
	shown.Styles = append(shown.Styles, "workers.css")
	return shown, err
}
