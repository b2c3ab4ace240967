package manage_test

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/ui/internal/uitest"
)

func journeysOf(t *testing.T, server *uitest.Server, app catalog.App, query string) []catalog.Listed {
	t.Helper()
	return uitest.Call[catalog.Paged[catalog.Listed]](t, server, "GET /apps/"+app.ID+"/journeys?per_page=500&"+query, nil).Items
}

func htmlOf(t *testing.T, server *uitest.Server, path string) string {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, server.URL+path, nil)
	if err != nil {
		t.Fatal(err)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	html, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != http.StatusOK {
		t.Fatalf("%s: %s, %v", path, response.Status, err)
	}
	return string(html)
}

func TestBulkActionsReachWhatIsTickedAndNothingElse(t *testing.T) {
	t.Parallel()
	server := uitest.Start(t)
	app := server.AddApp(t, "Bakery")
	for number := range 52 {
		server.AddJourney(t, app, fmt.Sprintf("Loaf %02d", number), "Click Buy")
	}
	server.AddJourney(t, app, "Cake", "Click Buy")
	server.Journey(t, "/apps/"+app.ID+"/journeys",
		`Type "loaf" into "Search journeys" and press Enter`,
		`I should see "52 journeys"`,
		`Tick "Select all"`,
		`Click "Select all 52"`,
		`I should see "52 of 52 selected"`,
		`Click the "Tag" button`,
		`Type "bread" into "Tag name" and press Enter`,
		`I should see "Tagged 52 journeys"`,
		`Click "Next"`,
		`Tick "Select Loaf 51"`,
		`Click "Disable"`,
		`The "Loaf 51" row contains "Disabled"`,
		`Select "Disabled" from "Filter by verdict"`,
		`I should not see "Loaf 50"`,
		`Tick "Select Loaf 51"`,
		`Click "Delete"`,
		`Click Delete in the dialog`,
		`I should see "No journey matches"`,
	)
	if all, tagged := len(journeysOf(t, server, app, "")), len(journeysOf(t, server, app, "tag=bread")); all != 52 || tagged != 51 {
		t.Errorf("%d journeys are left and %d are tagged, want 52 and 51", all, tagged)
	}
}

func TestTheRunDialogSaysWhatWillRunAndRunsIt(t *testing.T) {
	t.Parallel()
	server := uitest.Start(t)
	app := server.AddApp(t, "Bakery")
	server.AddJourney(t, app, "Blank")
	server.AddJourney(t, app, "Pay", "Type $CARD into Card")
	uitest.Call[any](t, server, "POST /apps/"+app.ID+"/journeys", catalog.Document{Name: "Look", Tags: []string{"smoke"}, Steps: []catalog.Step{{Text: "Scroll down"}}})
	server.Journey(t, "/apps/"+app.ID+"/journeys",
		`Click "Run journeys"`,
		`The dialog contains "1 journey will run", "1 will be skipped" and "CARD"`,
		`Tick "Journeys with a tag"`,
		`I should see "Tick at least one tag"`,
		`Tick "smoke"`,
		`I should see "1 journey will run"`,
		`I should not see "will be skipped"`,
		`Click "Cancel"`,
		`Tick "Select Blank" and "Select Look"`,
		`Click the "Run" button`,
		`I should see "1 will be skipped"`,
		`I should not see "cannot run"`,
		`Click "More options"`,
		`Select "Never" from "Use of the model"`,
		`Click "Start the run"`,
		`The URL contains "/batches/"`,
		`Go to /apps/`+app.ID+`/journeys`,
		`The Look row contains "Passed"`,
		`Click "Duplicate Look"`,
		`I should see "This is the copy"`,
	)
	if batch := lastBatch(t, server); batch.Total != 2 || batch.Options.Mode != journey.ModeOffline {
		t.Errorf("the batch is %+v", batch)
	}
}

func TestASkillInUseSaysWhyItStays(t *testing.T) {
	t.Parallel()
	server := uitest.Start(t)
	app := server.AddApp(t, "Bakery")
	for _, name := range []string{"Sign in", "Spare"} {
		uitest.Call[any](t, server, "POST /apps/"+app.ID+"/skills", catalog.Document{Name: name, Steps: []catalog.Step{{Text: "Click Go"}}})
	}
	uitest.Call[any](t, server, "POST /apps/"+app.ID+"/journeys", catalog.Document{Name: "Order rye", Steps: []catalog.Step{{Skill: "Sign in"}}})
	server.Journey(t, "/apps/"+app.ID+"/skills",
		`Click "Delete Sign in"`,
		`The dialog contains "cannot be deleted" and "Order rye"`,
		`Press Escape`,
		`Click "Delete Spare"`,
		`Click Delete in the dialog`,
		`I should see "The skill is deleted"`,
		`I should not see "Spare"`,
		`The "Sign in" row contains "Order rye"`,
	)
}

func TestASuiteIsScheduledRunAndPaused(t *testing.T) {
	t.Parallel()
	server := uitest.Start(t)
	app := server.AddApp(t, "Bakery")
	server.AddJourney(t, app, "Blank")
	server.AddJourney(t, app, "Other", "Scroll down")
	server.Journey(t, "/apps/"+app.ID+"/suites",
		`Click "New suite"`,
		`Type "Dawn" into the Name field`,
		`Tick "The ones I choose"`,
		`Click "Save the suite"`,
		`The "All journeys, also those added later" radio button is marked as invalid`,
		`Tick "Blank"`,
		`Type "61 * * * *" into the Schedule field`,
		`I should see "cannot be read"`,
		`Click "Nightly"`,
		`Type "Asia/Tokyo" into "Time zone"`,
		`I should see "Next runs, in Asia/Tokyo" and "02:00"`,
		`Click "Save the suite"`,
		`I should see "Every day at 02:00" and "Blank: It is empty"`,
		`Click "Pause"`,
		`I should see "Paused"`,
		`Click "Run now"`,
		`The URL contains "/batches/"`,
		`Go to /apps/`+app.ID+`/suites`,
		`I should see "1 will be skipped" and "Paused"`,
		`Click "Dawn"`,
		`The History section contains "Skipped:"`,
		`Click "Edit"`,
		`Type "Dusk" into the Name field and press Enter`,
		`The heading reads "Dusk"`,
	)
	suite := uitest.Call[catalog.Paged[catalog.Suite]](t, server, "GET /suites", nil).Items[0]
	if suite.Schedule != "0 2 * * *" || suite.Timezone != "Asia/Tokyo" || !suite.Paused || len(suite.Journeys) != 1 {
		t.Errorf("an edit of its name left the suite as %+v", suite)
	}
}

func TestHostileTextStaysText(t *testing.T) {
	t.Parallel()
	const hostile = `"><img src=x onerror=alert(1)>`
	server := uitest.Start(t)
	app := server.AddApp(t, hostile)
	path := "/apps/" + app.ID
	uitest.Call[any](t, server, "POST "+path+"/skills", catalog.Document{Name: hostile})
	uitest.Call[any](t, server, "POST "+path+"/journeys", catalog.Document{Name: hostile, Tags: []string{hostile}, Disabled: true, Steps: []catalog.Step{{Skill: hostile}}})
	uitest.Call[any](t, server, "PUT "+path+"/variables", catalog.Variable{Name: "TEXT", Value: hostile})
	suite := uitest.Call[catalog.Suite](t, server, "POST "+path+"/suites", catalog.SuiteFields{Name: hostile})
	for _, page := range []string{
		"/", path, path + "/journeys", path + "/journeys?search=%22%3E%3Cimg+src=x", path + "/skills", path + "/variables",
		path + "/suites", path + "/settings", "/suites/" + suite.ID, "/suites/" + suite.ID + "/edit",
	} {
		if html := htmlOf(t, server, page); strings.Contains(html, "<img src=x") || !strings.Contains(html, "&lt;img src=x") {
			t.Errorf("%s does not show the text as text", page)
		}
	}
	server.Journey(t, path, `Click "Choose what to run"`, `The dialog contains "<img src=x onerror=alert(1)>: It is disabled"`)
}
