package server

import (
	"net/http"
	"os"
	"slices"
	"testing"
	"time"

	"approxima/browser"
	"approxima/internal/catalog"
	"approxima/internal/journey"
)

func start(t *testing.T, options Options) *Server {
	t.Helper()
	options.Workers, options.Browser = 2, browser.Options{Path: os.Getenv("APPROXIMA_BROWSER")}
	s, err := Start(t.Context(), options)
	check(t, err)
	t.Cleanup(func() { check(t, s.Close()) })
	return s
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestTheDemoOutlastsARestartWithItsEdits(t *testing.T) {
	ctx, folder := t.Context(), t.TempDir()
	first := start(t, Options{Folder: folder, Demo: true})
	app, err := first.OpenDemo(ctx)
	check(t, err)
	var names []string
	for _, environment := range app.Environments {
		names = append(names, environment.Name)
	}
	if app.Name != "Demo shop" || !app.Demo || !slices.Equal(names, []string{"shop", "redesign", "bugs"}) {
		t.Fatalf("got %+v", app)
	}
	journeys, err := first.Workspace.AllEntries(ctx, app.ID, catalog.Journey)
	check(t, err)
	check(t, first.Workspace.DeleteEntry(ctx, journeys[0].ID))
	own := catalog.Environment{Name: "bugs", URL: "http://shop.test"}
	_, err = first.Workspace.SaveEnvironment(ctx, app.ID, "bugs", own, false)
	check(t, err)
	check(t, first.Close())

	second := start(t, Options{Folder: folder})
	apps, err := second.Workspace.Apps(ctx)
	check(t, err)
	if len(apps) != 1 || apps[0].Environments[2].URL != own.URL {
		t.Fatalf("got %+v", apps)
	}
	suites, err := second.Workspace.Suites(ctx, app.ID)
	check(t, err)
	selection, err := second.Workspace.Select(ctx, catalog.Request{AppID: app.ID, SuiteID: suites[0].ID})
	check(t, err)
	if len(selection.Journeys) != len(journeys)-1 {
		t.Errorf("the suite has %d of %d journeys", len(selection.Journeys), len(journeys))
	}
	// With no model, this one passes only if its recordings were imported.
	recorded := journeys[slices.IndexFunc(journeys, func(entry catalog.Entry) bool { return entry.Path == "judgement/the-cheapest-lamp.yaml" })]
	batch, err := second.Queue.Enqueue(ctx, catalog.Request{AppID: app.ID, JourneyIDs: []string{recorded.ID}, RunOptions: catalog.RunOptions{Environment: "redesign"}})
	for ticks := time.Tick(20 * time.Millisecond); err == nil && batch.Status.Open(); <-ticks {
		batch, err = second.Store.Batch(ctx, batch.ID)
	}
	check(t, err)
	if batch.Status != journey.Passed {
		t.Errorf("got %+v", batch)
	}
}

func TestTheDemoLeavesAnAppOfItsNameAlone(t *testing.T) {
	s := start(t, Options{Folder: t.TempDir()})
	own, err := s.Workspace.CreateApp(t.Context(), catalog.AppFields{Name: "Demo shop", URL: "http://shop.test"})
	check(t, err)
	app, err := s.OpenDemo(t.Context())
	check(t, err)
	if app.ID == own.ID || app.Name != "Demo shop 2" {
		t.Errorf("got %+v", app)
	}
	for _, address := range []string{app.URL, s.URL + "/healthz"} {
		response, err := http.Get(address)
		check(t, err)
		if response.Body.Close(); response.StatusCode != http.StatusOK {
			t.Errorf("%s: %s", address, response.Status)
		}
	}
}
