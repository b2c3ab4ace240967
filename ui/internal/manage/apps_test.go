package manage_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"sync/atomic"
	"testing"

	"approxima/internal/catalog"
	"approxima/ui/internal/uitest"
)

func TestMain(m *testing.M) { uitest.Main(m) }

// site serves a page that says what says gives.
func site(t *testing.T, says func() string) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, "<!doctype html><title>Site</title><h1>%s</h1>", says())
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestAFirstVisitLeadsToAPassAndThenToTheEditor(t *testing.T) {
	t.Parallel()
	server := uitest.Start(t)
	server.Journey(t, "/",
		`Type "Bakery" into the Name field`,
		`Type "ftp://bakery" into the URL field and press Enter`,
		`The URL field is marked as invalid`,
		`Type "`+site(t, func() string { return "Bread" })+`" into the URL field and press Enter`,
		`Click "Run a first journey"`,
		`I should see "Your first journey passed"`,
		`I should see "Nothing spent on 1 run"`,
		`Click "Add your own steps"`,
		`The URL contains "/journeys/"`,
		`Go to /`,
		`The Bakery card contains "1 passed"`,
		`Click "Open the demo"`,
		`I should see "Nothing has run here yet"`,
		`Click the "Apps" link`,
		`I should see "Demo shop"`,
		`There is no "Open the demo" button`,
	)
}

func TestTheOverviewTellsWhatNewlyFailsAndWhatIsFlaky(t *testing.T) {
	t.Parallel()
	server := uitest.Start(t)
	var sign atomic.Value
	app := uitest.Call[catalog.App](t, server, "POST /apps", catalog.AppFields{Name: "Bakery", URL: site(t, func() string { return sign.Load().(string) })})
	uitest.Call[any](t, server, "POST /apps/"+app.ID+"/environments", catalog.Environment{Name: "staging", URL: server.Shop})
	entry := server.AddJourney(t, app, "The sign", `I should see "Open"`)
	var last catalog.Run
	for _, turn := range [][2]string{{"Shut", "200ms"}, {"Open", ""}, {"Shut", "200ms"}} {
		sign.Store(turn[0])
		last = server.Await(t, server.Enqueue(t, entry, catalog.RunOptions{Timeout: turn[1]}).ID)
	}
	server.Journey(t, "/apps/"+app.ID,
		`The "Newly failing" section contains "The sign"`,
		`The "Newly failing" section contains "Open"`,
		`The "Flaky" section contains "The sign"`,
		`The "Recent runs" section contains "1 passed"`,
		`Click "See the failure of The sign" in the "Newly failing" section`,
		`The URL ends with "/runs/`+last.ID+`"`,
		`Go back`,
		`Select "staging" from "Filter by environment"`,
		`I should see "Nothing has run here yet"`,
		`I should not see "Newly failing"`,
		`Click "Run all"`,
		`The URL contains "/batches/"`,
	)
	if batch := lastBatch(t, server); batch.Options.Environment != "staging" {
		t.Errorf("Run all ignored the filter: %+v", batch)
	}
}

func lastBatch(t *testing.T, server *uitest.Server) catalog.Batch {
	t.Helper()
	return uitest.Call[catalog.Paged[catalog.Batch]](t, server, "GET /batches", nil).Items[0]
}

func fileWith(t *testing.T, name string, content []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// projectWith zips a project whose one journey has that step.
func projectWith(t *testing.T, step string) string {
	t.Helper()
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for name, text := range map[string]string{
		"approxima.yaml":    "name: Bakery\nenvironments:\n  local: {url: \"http://localhost:3000\"}\nsecrets: [TOKEN]\n",
		"journeys/rye.yaml": "name: Buy rye\nsteps:\n  - " + step + "\n",
	} {
		file, err := archive.Create(name)
		if err != nil {
			t.Fatal(err)
		}
		fmt.Fprint(file, text)
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return fileWith(t, "project.zip", data.Bytes())
}

func TestAnImportShowsItsChangesAndConflictsFirst(t *testing.T) {
	t.Parallel()
	server := uitest.Start(t)
	server.Journey(t, "/",
		`Click "Import a project"`,
		`Upload "`+fileWith(t, "notes.zip", []byte("notes"))+`"`,
		`I should see "not a zip"`,
		`Upload "`+projectWith(t, "Click Rye")+`"`,
		`I should see "Nothing has been changed yet"`,
		`Click "Apply the changes"`,
		`Click the "Variables" link`,
		`The TOKEN row contains "Not set"`,
	)
	app := uitest.Call[catalog.Paged[catalog.App]](t, server, "GET /apps", nil).Items[0]
	entry := journeysOf(t, server, app, "")[0].Entry
	entry.Steps = []catalog.Step{{Text: "Click Spelt"}}
	uitest.Call[any](t, server, "PUT /journeys/"+entry.ID, entry)

	upload := []string{`Click "Import a project"`, `Upload "` + projectWith(t, "Click Barley") + `"`}
	server.Journey(t, "/apps/"+app.ID+"/settings", slices.Concat(
		upload, []string{`I should see "changed both here and in the files"`, `I should see "Click Spelt" and "Click Barley"`},
		[]string{`I should see "but newer in the dashboard"`, `Click "Cancel"`},
		upload, []string{`I should see "Click Spelt"`, `Click "Replace with the files"`, `I should see "The project is imported"`},
	)...)
	if steps := journeysOf(t, server, app, "")[0].Steps; steps[0].Text != "Click Barley" {
		t.Errorf("the files did not win: %v", steps)
	}
}

func TestAppSettingsChangeAndDeleteAnApp(t *testing.T) {
	t.Parallel()
	server := uitest.Start(t)
	app := server.AddApp(t, "Bakery")
	server.Journey(t, "/apps/"+app.ID+"/settings",
		`Type "Mill" into "App name"`,
		`Type "login.example.com" into "Allowed hosts"`,
		`Click "Save changes"`,
		`The page title contains "Mill"`,
		`Click "Add an environment"`,
		`In the dialog, type "q&a" into Name and type $SHOP into URL and click Save`,
		`Click "Edit q&a"`,
		`In the dialog, type "staging" into Name and click Save`,
		`Click "Make default: staging"`,
		`The "Make default: default" button is visible`,
		`Click "Delete default"`,
		`Click Delete in the dialog`,
		`I should see "The environment is deleted"`,
		`Click "Add files"`,
		`Upload "`+fileWith(t, "menu.txt", []byte("rye"))+`" to the Files field`,
		`Click "Save the files"`,
		`I should see "journeys/menu.txt"`,
		`Click "Export as zip"`,
		`The name of the downloaded file ends with ".zip"`,
	)
	app = uitest.Call[catalog.App](t, server, "GET /apps/"+app.ID, nil)
	if !reflect.DeepEqual(app.Environments, []catalog.Environment{{Name: "staging", URL: server.Shop}}) || !slices.Equal(app.AllowedHosts, []string{"login.example.com"}) {
		t.Errorf("the app is %+v", app)
	}
	if _, content := server.Send(t, "GET /apps/"+app.ID+"/file?path=journeys/menu.txt", nil); string(content) != "rye" {
		t.Errorf("the file holds %q", content)
	}
	server.Journey(t, "/apps/"+app.ID+"/settings",
		`Click "Delete this app"`,
		`Click "Delete for good"`,
		`I should see "Start with your app"`,
	)
}
