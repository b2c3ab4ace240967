package manage_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"approxima/internal/catalog"
	"approxima/internal/crew"
	"approxima/internal/journey"
	"approxima/internal/monitor"
	"approxima/ui/internal/uitest"
)

// heard is what a server has heard from its workers.
type heard []crew.Worker

func (h heard) Workers() []crew.Worker { return h }
func (h heard) Connected() bool        { return len(h) > 0 }

func TestThePageOfWorkersShowsWhatNeedsAttentionAmongMany(t *testing.T) {
	t.Parallel()
	server := uitest.Start(t)
	wantPage := func(path string, wanted ...string) string {
		t.Helper()
		html := htmlOf(t, server, path)
		for _, text := range wanted {
			if !strings.Contains(html, text) {
				t.Errorf("%s lacks %q: %s", path, text, html)
			}
		}
		return html
	}
	wantPage("/workers", "runs its journeys itself")
	if _, answer := server.Send(t, "GET /workers", nil); !strings.Contains(string(answer), `"enabled":false,"connected":false,"workers":[]`) {
		t.Errorf("without NATS the API says %s", answer)
	}

	app := server.AddApp(t, "Bakery")
	for _, label := range []string{"a.b", "*", ">", "EU", "a b", "-a", strings.Repeat("a", 64)} {
		if status, answer := server.Send(t, "PATCH /apps/"+app.ID, catalog.AppFields{WorkerLabel: &label}); status != http.StatusUnprocessableEntity {
			t.Errorf("the label %q gives %d %s", label, status, answer)
		}
	}
	uitest.Call[any](t, server, "PATCH /apps/"+app.ID, `{"worker_label": " lab "}`)
	uitest.Call[any](t, server, "PATCH /apps/"+app.ID, `{"name": "Bakery"}`)
	wantPage("/apps/"+app.ID+"/settings", `name="worker_label" value="lab"`)
	server.Crew = heard{}
	wantPage("/workers", "cannot reach NATS", "No worker is connected")

	run := journey.Result{ID: catalog.NewID(), Name: "Buy <b>bread", Status: journey.Passed}
	if err := server.Store.SaveRun(t.Context(), run); err != nil {
		t.Fatal(err)
	}
	workers := heard{{Name: "<i>leaving", Labels: []string{"lab"}, Slots: 2, Runs: []string{run.ID}, Draining: true}}
	for number := range 498 {
		workers = append(workers, crew.Worker{Name: fmt.Sprintf("rack-%03d", number), Labels: []string{"eu"}, Slots: 4, SeenAt: time.Now()})
	}
	workers = append(workers, crew.Worker{Name: "stale", Labels: []string{"lab"}, Slots: 8, Refused: "It is too old."})
	server.Crew = workers
	html := wantPage("/workers", "500 workers, 1,992 slots, 1 run going", "No worker takes runs with the label lab", "It is too old.",
		"&lt;i&gt;leaving", "Draining", `href="/runs/`+run.ID+`">Buy &lt;b&gt;bread`, "Page 1 of 10")
	if strings.Contains(html, "rack-048") || strings.Contains(wantPage("/workers?search=RACK-49", "rack-497"), "rack-001") {
		t.Error("the page has workers that were not asked for")
	}
	roster := uitest.Call[monitor.Roster](t, server, "GET /workers", nil)
	if got, want := fmt.Sprint(len(roster.Workers), roster.Labels), "500 [{eu 1992 []} {lab 0 [{"+app.ID+" Bakery}]}]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if cleared := uitest.Call[catalog.App](t, server, "PATCH /apps/"+app.ID, `{"worker_label": ""}`); cleared.WorkerLabel != "" {
		t.Errorf("the label is still %q", cleared.WorkerLabel)
	}
}
