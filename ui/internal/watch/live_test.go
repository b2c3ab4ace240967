package watch_test

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
	"time"

	"approxima/internal/catalog"
	"approxima/internal/crew"
	"approxima/internal/journey"
	"approxima/store"
	"approxima/ui/internal/uitest"
)

func TestALiveRunIsCaptionedAndTurnsIntoItsVerdict(t *testing.T) {
	server, address := uitest.Start(t), gate(t)
	entry := server.AddJourney(t, server.AddApp(t, "Gate"), "Wait at the gate", "Go to /", `I should see "Welcome"`, "Go to /held")
	run := server.Enqueue(t, entry, catalog.RunOptions{URL: address, Timeout: "1m"})
	server.Journey(t, "/runs/"+run.ID,
		`I should see "Running step 3 of 3"`,
		`The element with selector ".screen canvas" is visible`,
		`The element with selector ".screen-captions" contains "Welcome"`,
		`The element with selector ".run-steps > :nth-child(2)" has the attribute data-status set to "passed"`,
		"Open "+address+"/open in a new tab",
		"Close the current tab",
		`I should see "3 steps passed"`,
		`The "Play" button is visible`,
	)
}

// silentCrew makes a server one that has workers.
type silentCrew struct{}

func (silentCrew) Workers() []crew.Worker { return nil }
func (silentCrew) Connected() bool        { return true }

func TestThePageOfAQueuedRunNamesTheWorkerThatTakesIt(t *testing.T) {
	server := uitest.Start(t)
	server.Crew = silentCrew{}
	server.Queue.Drain(t.Context())
	run := server.Enqueue(t, server.AddJourney(t, server.AddApp(t, "Gate"), "Look", "Reload"), catalog.RunOptions{})
	take := sync.OnceFunc(func() {
		_, unclaimed := server.Store.ClaimRun(t.Context(), run.ID, time.Now())
		_, ungranted := server.Store.GrantLease(t.Context(), run.ID, store.Lease{Lease: crew.Lease{WorkerName: "rack-7"}})
		if err := errors.Join(unclaimed, ungranted); err != nil {
			t.Error(err)
		}
	})
	worker := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		take()
		_, _ = w.Write([]byte(`<!doctype html><title>Worker</title>`))
	}))
	defer worker.Close()
	server.Journey(t, "/runs/"+run.ID,
		`I should see "Waiting for a browser"`,
		"Open "+worker.URL+" in a new tab",
		"Close the current tab",
		`The "Worker: rack-7" link is visible`,
	)
}

func TestARunIsCancelledFromItsPage(t *testing.T) {
	server := uitest.Start(t)
	entry := server.AddJourney(t, server.AddApp(t, "Gate"), "Wait at the gate", "Go to /held")
	run := server.Enqueue(t, entry, catalog.RunOptions{URL: gate(t), Timeout: "1m"})
	server.Journey(t, "/runs/"+run.ID, `Click the "Cancel" button`, `The "Run again" button is visible`, `The "Verdict" section contains "Cancelled"`)
	if status := server.Await(t, run.ID).Status; status != journey.Cancelled {
		t.Errorf("the run is %s", status)
	}
}

func TestABatchIsFollowedToItsVerdictAndRunAgain(t *testing.T) {
	server, address := uitest.Start(t), gate(t)
	app := server.AddApp(t, "Gate")
	server.AddJourney(t, app, "Arrive", "Go to /", "Go to /held")
	server.AddJourney(t, app, "Blank")
	server.AddJourney(t, app, "Count", "Go to /", "There should be 2 tabs open")
	batch := uitest.Call[catalog.Batch](t, server, "POST /apps/"+app.ID+"/runs", catalog.RunOptions{URL: address, Timeout: "1s"})
	server.Journey(t, "/batches/"+batch.ID,
		`The "Count" row contains "Failed"`,
		`The "Arrive" row contains "Running"`,
		`The element with selector ".screen canvas" is visible`,
		"Open "+address+"/open in a new tab",
		"Close the current tab",
		`I should see "1 of 2 journeys failed"`,
		`The element with selector ".screen" is not visible`,
		`Download the report by clicking the "JUnit" link`,
		`The downloaded file should contain "Arrive"`,
		`Click the "Skipped 1" link`,
		`I should not see "Arrive"`,
		`The "Blank" row contains "Skipped"`,
		`Click "Run the failed again"`,
		`I should see "1 of 1 journey failed"`,
	)
}

func TestABatchIsCancelledFromItsPage(t *testing.T) {
	server := uitest.Start(t)
	app := server.AddApp(t, "Gate")
	for _, name := range []string{"One", "Two", "Three"} {
		server.AddJourney(t, app, name, "Go to /held")
	}
	batch := uitest.Call[catalog.Batch](t, server, "POST /apps/"+app.ID+"/runs", catalog.RunOptions{URL: gate(t), Timeout: "1m"})
	server.Journey(t, "/batches/"+batch.ID, `Click "Cancel all"`, `I should see "3 of 3 journeys cancelled"`)
}
