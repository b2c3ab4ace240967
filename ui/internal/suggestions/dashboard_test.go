package suggestions_test

import (
	"fmt"
	"html"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/internal/llm"
	"approxima/internal/server"
	"approxima/ui/internal/uitest"
)

func TestMain(m *testing.M) { uitest.Main(m) }

const (
	clickSave = `Click "Save"`
	clickKeep = `Click "Keep"`
	seeStored = `I should see "All stored"`
	vague     = "Put my draft away somehow"
	claim     = "It feels as though nothing was lost"
	reason    = "It says <b>exactly</b> what is done."
	saved     = `The text of the element with selector "#save-state" is "Saved"`
	noCard    = `The element with selector ".suggestion" does not exist`
)

// rig is a server with an app of one page, whose button a test may rename.
type rig struct {
	*uitest.Server
	t      *testing.T
	app    catalog.App
	button atomic.Value
}

var buttonLine = regexp.MustCompile(`\[(\d+)\] button`)

// answer presses the button and names what that shows. It keeps every suggestion.
func answer(request string) (tool, arguments string) {
	switch {
	case strings.Contains(request, `"name":"review"`):
		return "review", `{"decisions": [{"number": 1, "keep": true, "reason": "` + reason + `"}, {"number": 2, "keep": true, "reason": "So does this."}]}`
	case strings.Contains(request, `"name":"verdict"`):
		return "verdict", `{"answer": "yes"}`
	case strings.Contains(request, `"role":"tool"`) || strings.Contains(request, claim) && strings.Contains(request, "All stored"):
		return "done", `{"checks": [{"value": "All stored"}]}`
	default:
		return "click", `{"ref": ` + buttonLine.FindStringSubmatch(request)[1] + `}`
	}
}

func start(t *testing.T) *rig {
	t.Helper()
	t.Parallel()
	r := &rig{t: t, Server: uitest.Start(t, uitest.WithModel(answer), func(_ testing.TB, o *server.Options) {
		o.Model.Price, o.Defaults.Timeout = &llm.Price{Input: 10}, time.Second
	})}
	r.button.Store("Save")
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `<!DOCTYPE html><h1>Draft</h1><button onclick="this.nextSibling.textContent = 'All stored'">%s</button><p></p>`, html.EscapeString(r.button.Load().(string)))
	}))
	t.Cleanup(site.Close)
	r.app = uitest.Call[catalog.App](t, r.Server, "POST /apps", catalog.AppFields{Name: "Notes", URL: site.URL})
	return r
}

func (r *rig) run(entry catalog.Entry, environment string) catalog.Run {
	r.t.Helper()
	run := r.Await(r.t, r.Enqueue(r.t, entry, catalog.RunOptions{Environment: environment}).ID)
	if run.Status != journey.Passed {
		r.t.Fatalf("%s: %s", run.Status, run.Reason)
	}
	return run
}

func (r *rig) wantSteps(entry catalog.Entry, revision int, want ...string) {
	r.t.Helper()
	now := uitest.Call[catalog.Entry](r.t, r.Server, "GET /"+string(entry.Kind)+"s/"+entry.ID, nil)
	if now.Revision != revision || !slices.EqualFunc(now.Steps, want, func(step catalog.Step, text string) bool { return step.Text == text }) {
		r.t.Errorf("%s is at revision %d with %v, want %d with %q", now.Name, now.Revision, now.Steps, revision, want)
	}
}

func (r *rig) changes(query string) []catalog.SuggestedChange {
	r.t.Helper()
	return uitest.Call[catalog.Paged[catalog.SuggestedChange]](r.t, r.Server, "GET /apps/"+r.app.ID+"/suggestions"+query, nil).Items
}

func TestAcceptingARenameMakesTheNextRunCheaper(t *testing.T) {
	r := start(t)
	entry := r.AddJourney(t, r.app, "Save a draft", clickSave, seeStored)
	r.run(entry, "")
	r.button.Store("Keep")
	r.Journey(t, "/journeys/"+entry.ID,
		`Click the "Run" button`,
		`The element with selector ".step:nth-child(1) .suggested mark" contains "Keep"`,
		`I should see "`+reason+`"`,
		`I should see "no model on a fresh machine"`,
		`I should see "Teaching it took 1 model call, $0.0100"`,
		`Click the "Enlarge the picture" link`,
		`The "The page, enlarged" image is visible`,
		`Press Escape`,
		`Click "Accept"`,
		noCard,
		`The "Step 1" field has focus`,
		saved,
		`Click the "Run" button`,
		`The "Model calls" row contains "−2"`,
		`The "Cost" row contains "−$0.0200"`,
		`The "Healed steps" row contains "−1"`,
		`Click the "Before" link`,
		`I should see "The suggestion is no longer open."`,
		`Click "Open the journey in the editor"`,
		`Click "History"`,
		`The "Revision 2" section contains "Accepted a suggestion"`,
	)
	r.wantSteps(entry, 2, clickKeep, seeStored)
	if rerun := r.run(entry, ""); rerun.ModelCalls != 0 || rerun.Steps[0].By != journey.ByLiteral || rerun.Steps[0].Healed != "" || len(r.changes("")) != 0 {
		t.Errorf("the rerun is %+v", rerun)
	}
}

func TestAcceptingAmongUnsavedEdits(t *testing.T) {
	r := start(t)
	entry := r.AddJourney(t, r.app, "Save a draft", "Refresh the page", vague)
	r.run(entry, "")
	r.Journey(t, "/journeys/"+entry.ID,
		`I should see "Literal"`,
		`I should not see "Reload"`,
		`Click the "Step 1" field`,
		`I should see "Reload"`,
		`Type "Something else" into the "Step 2" field`,
		noCard,
		`Type "`+vague+`" into the "Step 2" field`,
		`Press Alt+ArrowUp`,
		`Type "Go back" into the "Step 2" field`,
		`Click "Accept"`,
		`The "Step 3" field should be "Go back"`,
		`I should see "Unsaved changes"`,
		`Press Ctrl+S`,
		saved,
	)
	r.wantSteps(entry, 3, `Click the "Save" button`, seeStored, "Go back")
}

func TestDismissingAndWithdrawing(t *testing.T) {
	r := start(t)
	uitest.Call[catalog.App](t, r.Server, "POST /apps/"+r.app.ID+"/environments", catalog.Environment{Name: "staging", URL: r.app.URL})
	dismissed, reverted := r.AddJourney(t, r.app, "Dismissed", clickSave), r.AddJourney(t, r.app, "Reverted", clickSave)
	r.button.Store("Keep")
	r.run(dismissed, "staging")
	r.run(reverted, "staging")
	r.JourneyOn(t, journey.Device{Mobile: true}, "/journeys/"+dismissed.ID,
		`I should see "Seen in staging only: default may still have the old words."`,
		`Click "Dismiss"`,
		noCard,
	)
	if again := r.run(dismissed, "staging"); len(again.Suggestions) > 0 {
		t.Errorf("the next run suggests %+v", again.Suggestions)
	}
	r.wantSteps(dismissed, 1, clickSave)
	r.button.Store("Save")
	r.run(reverted, "default")
	if changes := r.changes(""); len(changes) != 1 || changes[0].Places != 1 || changes[0].Suggestions[0].Entry.ID != reverted.ID {
		t.Fatalf("after a dismissal and a pass elsewhere, there is %+v", changes)
	}
	r.run(reverted, "staging")
	r.Journey(t, "/apps/"+r.app.ID+"/suggestions", `I should see "Nothing to review"`)
}

func TestAcceptingInASkillAndEverywhere(t *testing.T) {
	r := start(t)
	const markup = `<img src=x onerror=alert(1)>`
	skill := uitest.Call[catalog.Entry](t, r.Server, "POST /apps/"+r.app.ID+"/skills", map[string]any{"name": "Store", "steps": []string{clickSave}})
	user := uitest.Call[catalog.Entry](t, r.Server, "POST /apps/"+r.app.ID+"/journeys", `{"name": "By skill", "steps": [{"skill": "Store"}]}`)
	direct := r.AddJourney(t, r.app, markup, clickSave, seeStored)
	r.button.Store("Keep")
	run := r.run(user, "")
	r.run(direct, "")
	if own := r.changes("?entry=" + skill.ID); len(own) != 1 || len(own[0].Suggestions) != 1 || own[0].Places != 2 || len(r.changes("?entry="+user.ID)) != 0 {
		t.Errorf("the skill has %+v", own)
	}
	r.Journey(t, "/runs/"+run.ID,
		`The "Open the skill in the editor" link points to /skills/`+skill.ID,
		`Click "Edit the journey"`,
		`Click "This skill has a suggestion"`,
		`The "Accept in all 2" button is visible`,
		`Click "Skills"`,
		`The "Store" row contains "1 suggestion"`,
		`Click "Overview"`,
		`Click "Review 2 suggestions"`,
		`I should see "`+markup+`"`,
		`The element with selector "img[src=x]" does not exist`,
		`Click "Accept in all 2"`,
		`I should see "Nothing to review"`,
	)
	r.wantSteps(skill, 2, clickKeep)
	r.wantSteps(direct, 2, clickKeep, seeStored)
	if rerun := r.run(user, ""); rerun.ModelCalls != 0 || rerun.Steps[0].Healed != "" {
		t.Errorf("the rerun is %+v", rerun)
	}
}

func TestAChangeOfExpectationIsConfirmedOnItsOwn(t *testing.T) {
	r := start(t)
	var entry catalog.Entry
	for _, name := range []string{"One", "Two"} {
		entry = uitest.Call[catalog.Entry](t, r.Server, "POST /apps/"+r.app.ID+"/journeys",
			catalog.Document{Name: name, Steps: []catalog.Step{{Text: clickSave}}, Expect: claim})
		r.run(entry, "")
	}
	accept := "POST /suggestions/" + r.changes("?entry=" + entry.ID)[0].Suggestions[0].ID + "/accept"
	for _, body := range []string{``, `{"everywhere": true, "confirm_expectation": true}`} {
		if status, answer := r.Send(t, accept, body); status != http.StatusConflict {
			t.Errorf("accepting with %q gave %d %s", body, status, answer)
		}
	}
	r.Journey(t, "/journeys/"+entry.ID,
		`I should see "Changes what is expected"`,
		`I should not see "Accept in all"`,
		`Click "Accept"`,
		`Click "Keep it"`,
		`The "Closing check" field contains "It feels"`,
		`Click "Accept"`,
		`Click "Change the expectation"`,
		`The "Closing check" field contains "All stored"`,
		saved,
	)
	r.wantSteps(entry, 2, clickSave)
	if status, _ := r.Send(t, accept, `{"confirm_expectation": true}`); status != http.StatusNotFound {
		t.Errorf("accepting it again gave %d", status)
	}
	if left := r.changes(""); len(left) != 1 || left[0].Places != 1 {
		t.Errorf("the other journey has %+v", left)
	}
}
