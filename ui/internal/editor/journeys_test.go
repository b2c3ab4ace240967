package editor_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/ui/internal/uitest"
)

func TestMain(m *testing.M) { uitest.Main(m) }

const saved = `The text of the element with selector "#save-state" is "Saved"`

func start(t *testing.T) (*uitest.Server, catalog.App) {
	t.Helper()
	t.Parallel()
	server := uitest.Start(t)
	return server, server.AddApp(t, "Shop")
}

func addSkill(t *testing.T, server *uitest.Server, app catalog.App, name string, steps ...string) catalog.Entry {
	t.Helper()
	return uitest.Call[catalog.Entry](t, server, "POST /apps/"+app.ID+"/skills", map[string]any{"name": name, "steps": steps})
}

// appOf adds an app that is served by handler.
func appOf(t *testing.T, server *uitest.Server, handler http.HandlerFunc) catalog.App {
	t.Helper()
	site := httptest.NewServer(handler)
	t.Cleanup(site.Close)
	return uitest.Call[catalog.App](t, server, "POST /apps", catalog.AppFields{Name: "Site", URL: site.URL})
}

func journeysOf(t *testing.T, server *uitest.Server, app catalog.App) []catalog.Listed {
	t.Helper()
	return uitest.Call[catalog.Paged[catalog.Listed]](t, server, "GET /apps/"+app.ID+"/journeys", nil).Items
}

// wantOnly checks the document of an app's one journey, given as JSON.
func wantOnly(t *testing.T, server *uitest.Server, app catalog.App, want string) {
	t.Helper()
	journeys := journeysOf(t, server, app)
	if len(journeys) != 1 {
		t.Fatalf("the app has %d journeys", len(journeys))
	}
	if got, err := json.Marshal(journeys[0].Document); err != nil || string(got) != want {
		t.Errorf("saved %s (%v)\nwant  %s", got, err, want)
	}
}

func TestWritingAJourneyByKeyboard(t *testing.T) {
	server, app := start(t)
	server.Journey(t, "/apps/"+app.ID+"/journeys/new",
		`Type "Lamps" into the Name field`,
		`Type "Store the heading as TITLE" into the "Step 1" field and press Enter`,
		`"Literal" is shown`,
		`Type "Wait for $$TI" into the "Step 2" field`,
		`I should see "Stored by step 1"`,
		`Press Enter`,
		`The "Step 2" field should be "Wait for $$TITLE"`,
		`Press Enter`,
		`Type "Make it nice for $$NOBODY" into the "Step 3" field`,
		`I should see "Needs the model"`,
		`I should see "unknown variable $$NOBODY"`,
		`The "set up a model" link points to /settings`,
		`Clear the "Step 3" field`,
		`Press the Backspace key`,
		`The "Step 2" field has focus`,
		`There is no "Step 3" field`,
		`Press Enter`,
		`Type "Go back" into the "Step 3" field`,
		`Press Alt+ArrowUp`,
		`Press the up arrow`,
		`The "Step 1" field has focus`,
		`I should see "Unsaved changes"`,
		`Press Ctrl+S`,
		`The "History" link is visible`,
		`I should not see "Unsaved changes"`,
		`Refresh the page`,
		`The "Step 2" field should be "Go back"`,
	)
	wantOnly(t, server, app, `{"name":"Lamps","steps":["Store the heading as TITLE","Go back","Wait for $TITLE"]}`)
}

func TestArrangingStepsAndMendingARefusedSave(t *testing.T) {
	server, app := start(t)
	skill := addSkill(t, server, app, "Sign in", "Click Account")
	entry := server.AddJourney(t, app, "Order", "Click One", "Click Two")
	server.Journey(t, "/journeys/"+entry.ID,
		`Click "Paste steps"`,
		"Type \"1. Click Three\n2. Click Four\" into the \"One step on each line\" field",
		`Click "Add the steps"`,
		`The "Step 4" field should be "Click Four"`,
		`Click "Insert a skill"`,
		`The "Sign in" button has focus`,
		`Press Enter`,
		`The "Sign in" link points to /skills/`+skill.ID,
		`Click "Move step 5 up"`,
		`Drag the element with selector ".step:nth-child(4) .grip" onto the "Step 1" field`,
		`Click the "Step 2" field`,
		`Click "Delete step 2"`,
		`The "Step 2" field should be "Click Two"`,
		`Click "Undo delete"`,
		`Type "skill: Sign in" into the "Step 3" field`,
		`Type "smoke, cart" into the Tags field`,
		`Tick "Disabled"`,
		`Click "More"`,
		`Type "Mars/Base" into the "Time zone" field`,
		`Click "Save"`,
		`I should see "This time zone is not known"`,
		`The "Step 3" field is marked as invalid`,
		`Type "Click 2" into the "Step 3" field`,
		`Type "UTC" into the "Time zone" field and press Enter`,
		saved,
		`I should not see "This time zone is not known"`,
	)
	wantOnly(t, server, app,
		`{"name":"Order","steps":[{"skill":"Sign in"},"Click One","Click 2","Click Three","Click Four"],"tags":["smoke","cart"],"timezone":"UTC","disabled":true}`)
}

func TestAConflictKeepsBothTexts(t *testing.T) {
	server, app := start(t)
	entry := server.AddJourney(t, app, "Order", "Click First")
	server.Journey(t, "/journeys/"+entry.ID,
		`Type "Click Mine" into the "Step 1" field`,
		`Open /journeys/`+entry.ID+` in a new tab`,
		`Type "Click Other" into the "Step 1" field and press Ctrl+S`,
		saved,
		`Switch to the first tab`,
		`Click "Save"`,
		`The "Theirs" section contains "Click Other"`,
		`The "Mine" section contains "Click Mine"`,
		`The "Theirs" section contains "Allow shadow runs"`,
		`Click "Go on with theirs"`,
		`The "Step 1" field should be "Click Other"`,
		`Click "History"`,
		`The "Revision 3" section contains "Refused"`,
		`The "Revision 2" section contains "Click First"`,
		`Click "Restore revision 3"`,
		`The "Step 1" field should be "Click Mine"`,

		`Switch to the second tab`,
		`Type "Click Last" into the "Step 1" field and press Ctrl+S`,
		`Click "Save mine over it"`,
		saved,
	)
	wantOnly(t, server, app, `{"name":"Order","steps":["Click Last"]}`)
}

func TestARunTicksTheRows(t *testing.T) {
	server, app := start(t)
	addSkill(t, server, app, "Browse", `Click the "Lighting" link`, `I should see "3 products"`)
	entry := uitest.Call[catalog.Entry](t, server, "POST /apps/"+app.ID+"/journeys", `{"name": "Lamps", "steps": [{"skill": "Browse"}, "Go back"]}`)
	server.Journey(t, "/journeys/"+entry.ID,
		`Type "Make it nice" into the "Step 3" field`,
		`Click the "Run" button`,
		`The "Recent runs" section is visible`,
		`The element with selector ".step:nth-child(1) .outcome [data-status=passed]" is visible`,
		`The element with selector ".step:nth-child(2) .reason" is visible`,
		`The "Browser" section contains "Step 3:"`,
		`Type "Click the Floor lamp link" into the "Step 3" field`,
		`Type "I can see $129.00" into the "Closing check" field`,
		`Click the "Run" button`,
		`The "Recent runs" section contains "Passed"`,
		`The element with selector ".step:nth-child(2) .outcome [data-status=passed]" is visible`,
		`The element with selector "#expect + .outcome [data-status=passed]" is visible`,
		`Click "Open the full run"`,
		`The URL contains "/runs/"`,
	)
	if last := journeysOf(t, server, app)[0].Recent[0]; last.Status != journey.Passed || last.Revision != 3 {
		t.Errorf("the last run is %+v, not a pass of what was typed", last)
	}
}

func TestCancellingARun(t *testing.T) {
	server, app := start(t)
	entry := server.AddJourney(t, app, "Slow", "Wait 50 seconds")
	server.Journey(t, "/journeys/"+entry.ID,
		`Click the "Run" button`,
		`The "Running" image in the "Steps" section is visible`,
		`Click "Cancel"`,
		`The "Browser" section contains "Cancelled"`,
		`The "Running" image is not visible`,
	)
}

func TestTryingAndPickingInASession(t *testing.T) {
	server, _ := start(t)
	app := appOf(t, server, func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<!DOCTYPE html><h1>Counter</h1><button style="position: fixed; inset: 30%" onclick="this.before('Counted')">Count</button>`)
	})
	server.Journey(t, "/apps/"+app.ID+"/journeys/new",
		`Type "Counting" into the Name field`,
		`Type "Wait for Counter" into the "Step 1" field and press Enter`,
		`Type "Refresh the page" into the "Step 2" field`,
		`Click "Run to here, step 1"`,
		`The "Try it" button is enabled`,
		`Click the "The page under test" image`,
		`Click the first "Try" button`,
		`The "Sentences" list contains "Literal"`,
		`Click the first "Add" button`,
		`Type 'I should see "Counted"' into the "Try a sentence" field and press Enter`,
		`The "Passed" image in the "Sentences" list is visible`,
		`Click the "Add" button`,
		`I should see "Added as step 3"`,
		`Click "Close the browser"`,
		`The "Open the start page" button is visible`,
		`Click "Save"`,
		`The "History" link is visible`,
	)
	wantOnly(t, server, app, `{"name":"Counting","steps":["Wait for Counter","Click the \"Count\" button","I should see \"Counted\"","Refresh the page"]}`)
}

func TestAPickedFieldAwaitsItsWordsWhereTheRunStopped(t *testing.T) {
	server, _ := start(t)
	app := appOf(t, server, func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<!DOCTYPE html><textarea aria-label="Note" style="position: fixed; inset: 30%; width: 40%; height: 40%"></textarea>`)
	})
	entry := server.AddJourney(t, app, "Note", "Make it nice", "Refresh the page")
	server.Journey(t, "/journeys/"+entry.ID,
		`Click "Run to here, step 2"`,
		`The "Try it" button is enabled`,
		`Click the "The page under test" image`,
		`Click the first "Try" button`,
		`The "Try a sentence" field has focus`,
		`Click the first "Add" button`,
		`The "Step 2" field has focus`,
		`Press the 7 key`,
		`Press Ctrl+S`,
		saved,
	)
	wantOnly(t, server, app, `{"name":"Note","steps":["Make it nice","Enter \"7\" in the \"Note\" field","Refresh the page"]}`)
}

func TestARunLeadsToTheRowThatEndedIt(t *testing.T) {
	server, app := start(t)
	addSkill(t, server, app, "Browse", `Click the "Lighting" link`, `I should see "3 products"`)
	entry := uitest.Call[catalog.Entry](t, server, "POST /apps/"+app.ID+"/journeys", `{"name": "Lamps", "steps": [{"skill": "Browse"}, "Make it nice", "Go back"]}`)
	run := uitest.Call[catalog.Run](t, server, "POST /journeys/"+entry.ID+"/runs", nil)
	server.Journey(t, "/runs/"+run.ID,
		`The "Run again" button is visible`,
		`I should see "No verdict at step 3 of 4"`,
		`Click "Edit the journey"`,
		`The "Step 3" field has focus`,
		`The "Step 4" field should be "Go back"`,
		`The "Step 1: 2 steps · Arguments" button is visible`,
		`Click "Move step 3 up"`,
		`The "Step 1" field should be "Make it nice"`,
		`The "Step 4" field should be "Go back"`,
	)
}

func TestASkillInUseIsKept(t *testing.T) {
	server, app := start(t)
	skill := addSkill(t, server, app, "Sign in", "Click Account")
	uitest.Call[catalog.Entry](t, server, "POST /apps/"+app.ID+"/journeys", `{"name": "Order", "steps": [{"skill": "Sign in"}]}`)
	server.JourneyOn(t, journey.Device{Mobile: true}, "/skills/"+skill.ID,
		`The "Delete" button is disabled`,
		`Click "Order" in the "Used by" section`,
		`Click "Duplicate"`,
		`I should see "This is the copy."`,
		`Type "Not worth keeping" into the Description field`,
		`Click the "Delete" button`,
		`Click "Delete the journey"`,
		`The URL ends with "/journeys"`,
	)
	wantOnly(t, server, app, `{"name":"Order","steps":[{"skill":"Sign in"}]}`)
	if status, _ := get(t, server, "/journeys/"+skill.ID); status != http.StatusNotFound {
		t.Errorf("a skill's id under /journeys gave %d", status)
	}
}

func TestRunningASkillIncludesItsClosingCheck(t *testing.T) {
	server, app := start(t)
	server.Journey(t, "/apps/"+app.ID+"/skills/new",
		`Type "Visit the cart" into the Name field`,
		`Type "/cart" into the "Start page" field`,
		`Type "Refresh the page" into the "Step 1" field`,
		`Type "It all looks lovely" into the "Closing check" field`,
		`Click the "Run" button`,
		`The element with selector "#verdict" contains "No verdict"`,
		`The element with selector ".step .outcome [data-status=passed]" is visible`,
		`The element with selector "#expect + .outcome [data-status=indeterminate]" is visible`,
	)
}

func TestMarkupStaysText(t *testing.T) {
	server, app := start(t)
	const markup = `</script><img src=x onerror=alert(1)>`
	addSkill(t, server, app, markup, "Go back")
	entry := uitest.Call[catalog.Entry](t, server, "POST /apps/"+app.ID+"/journeys", catalog.Document{
		Name: markup, Description: markup, Steps: []catalog.Step{{Text: `Click "` + markup + `"`}, {Skill: markup}},
	})
	textOnly := []string{`I should see "` + markup + `"`, `The element with selector "img[src=x]" does not exist`}
	server.Journey(t, "/journeys/"+entry.ID, slices.Concat([]string{`I should see "Literal"`}, textOnly, []string{`Click "History"`, `I should see "Revision 1"`}, textOnly)...)
}
