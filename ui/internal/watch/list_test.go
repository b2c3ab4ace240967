package watch_test

import (
	"testing"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/internal/storetest"
	"approxima/ui/internal/uitest"
)

func seed(t testing.TB, server *uitest.Server, runs int, names ...string) storetest.History {
	app := server.AddApp(t, "Shop")
	history := storetest.History{AppID: app.ID, Runs: runs, Environments: []string{"default", "staging"}}
	for _, name := range names {
		history.Journeys = append(history.Journeys, catalog.Reference{ID: server.AddJourney(t, app, name, "Go to /").ID, Name: name})
	}
	uitest.Call[catalog.App](t, server, "POST /apps/"+app.ID+"/environments", catalog.Environment{Name: "staging", URL: server.Shop})
	must(t, storetest.Seed(t.Context(), server.Store, history))
	return history
}

func TestRunsArePagedSearchedAndFiltered(t *testing.T) {
	server := uitest.Start(t)
	history := seed(t, server, 60, "Buy a lamp", "Sign in")
	server.Journey(t, "/apps/"+history.AppID+"/runs",
		`I should see "60 runs"`,
		`Click the "Next" link`,
		`I should see "Page 2 of 2"`,
		`Select "Sign in" from the Journey dropdown`,
		`I should see "30 runs"`,
		`Select "staging" from the Environment dropdown`,
		`I should see "15 runs"`,
		`Select "Cancelled" from the Verdict dropdown`,
		`Click "Clear the filters"`,
		`Click "All runs"`,
		`Type "LAMP" into "Search the runs" and press Enter`,
		`I should see "30 runs"`,
		`Click the first "Buy a lamp" link`,
		`Click the "Batch: 2 journeys" link`,
		`The table contains "Sign in"`,
	)
}

func TestAListRefreshesOnlyWhileARunIsOpen(t *testing.T) {
	server := uitest.Start(t)
	entry := server.AddJourney(t, server.AddApp(t, "Gate"), "Wait", "Go to /held")
	wantText(t, fetch(t, server, "/runs").Find("main"), "No runs yet")
	run := server.Enqueue(t, entry, catalog.RunOptions{URL: gate(t), Timeout: "1m"})
	for _, open := range []bool{true, false} {
		for _, path := range []string{"/runs", "/apps/" + entry.AppID + "/batches", "/batches/" + run.BatchID} {
			if live := fetch(t, server, path).Find("[data-live]").Length() > 0; live != open {
				t.Errorf("%s: refreshing is %t while open is %t", path, live, open)
			}
		}
		if open && uitest.Call[catalog.Run](t, server, "POST /runs/"+run.ID+"/cancel", nil).Status != journey.Cancelled {
			t.Fatal("the run was not cancelled")
		}
	}
}

func TestARunAtAnotherAddressSaysSo(t *testing.T) {
	server := uitest.Start(t)
	entry := server.AddJourney(t, server.AddApp(t, "Gate"), "Wait", "Go to /held")
	address := gate(t)
	run := server.Enqueue(t, entry, catalog.RunOptions{URL: address})
	for _, path := range []string{"/runs/" + run.ID, "/batches/" + run.BatchID} {
		wantText(t, fetch(t, server, path).Find(".particulars"), "Run at "+address+", not at the environment's address")
	}
}
