package watch_test

import (
	"testing"
	"time"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/store"
	"approxima/ui/internal/uitest"
)

func TestAttemptsRepeatsAndQuarantineAreShown(t *testing.T) {
	t.Parallel()
	server := uitest.Start(t)
	app := server.AddApp(t, "Shop")
	add := func(id string, options catalog.RunOptions, results ...journey.Result) {
		var runs []store.NewRun
		for _, result := range results {
			runs = append(runs, store.NewRun{Run: catalog.Run{Result: result}})
		}
		must(t, server.Store.AddBatch(t.Context(), catalog.Batch{ID: id, AppID: app.ID, Options: options, CreatedAt: time.Now()}, runs))
	}
	add("retried", catalog.RunOptions{URL: app.URL + "/pull/7"},
		journey.Result{ID: "first", Name: "Shaky", Status: journey.Failed},
		journey.Result{ID: "known", Name: "Known", Status: journey.Failed, Quarantined: true},
		journey.Result{ID: "second", Name: "Shaky", Status: journey.Passed, Attempt: 2, RetryOf: "first"})
	add("repeated", catalog.RunOptions{Repeat: 2},
		journey.Result{ID: "one", Name: "Known", Status: journey.Failed, Repeat: 1, Quarantined: true},
		journey.Result{ID: "two", Name: "Known", Status: journey.Passed, Repeat: 2, Quarantined: true})

	wantText(t, fetch(t, server, "/batches/retried").Find("main"), "1 journey passed", "preview", "1 flaky", "1 quarantined", "attempt 2", "Run the failed again")
	wantText(t, fetch(t, server, "/batches/repeated").Find("main"), "1 of 2 passed", journey.OnlyQuarantinedNote)
	wantText(t, fetch(t, server, "/runs/first").Find("nav[aria-label=Attempts]"), "Attempt 1: Failed", "Attempt 2: Passed")
	wantText(t, fetch(t, server, "/runs/known").Find("main"), "in quarantine", "preview")
}
