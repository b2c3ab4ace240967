package editor_test

import (
	"reflect"
	"regexp"
	"strings"
	"sync"
	"testing"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/ui/internal/uitest"
)

// explorer is a model that makes prepared calls, such as `click {"ref": <link "Cart">}`, and approves every audit.
// <…> stands for the ref of the latest line of an outline that begins so. audited runs during an audit.
func explorer(t *testing.T, audited func(), calls ...string) uitest.Option {
	var mutex sync.Mutex
	return uitest.WithModel(func(request string) (tool, arguments string) {
		mutex.Lock()
		defer mutex.Unlock()
		if strings.Contains(request, `"name":"verdict"`) {
			audited()
			return "verdict", `{"answer": "yes"}`
		}
		if len(calls) == 0 {
			t.Error("the model was asked once too often")
			return "fail", "{}"
		}
		tool, arguments, _ = strings.Cut(calls[0], " ")
		calls = calls[1:]
		return tool, regexp.MustCompile(`<\w+ "[^>]+>`).ReplaceAllStringFunc(arguments, func(line string) string {
			refs := regexp.MustCompile(`\[(\d+)\] `+regexp.QuoteMeta(strings.Trim(line, "<>"))).FindAllStringSubmatch(strings.ReplaceAll(request, `\"`, `"`), -1)
			if refs == nil {
				t.Errorf("the model was shown no line %s", line)
				return "0"
			}
			return refs[len(refs)-1][1]
		})
	})
}

func demoApp(t *testing.T, server *uitest.Server) catalog.App {
	return uitest.Call[catalog.App](t, server, "POST /demo", nil)
}

func addGoal(t *testing.T, server *uitest.Server, goal string) catalog.Entry {
	return uitest.Call[catalog.Entry](t, server, "POST /apps/"+demoApp(t, server).ID+"/journeys", catalog.Document{Name: "Goal", Goal: goal})
}

// explore runs a goal and its validation.
func explore(t *testing.T, server *uitest.Server, entry catalog.Entry) catalog.Finding {
	t.Helper()
	run := server.Await(t, server.Enqueue(t, entry, catalog.RunOptions{Timeout: "2s"}).ID)
	if !run.Discovery.Found() {
		t.Fatalf("%s: %s", run.Status, run.Reason)
	}
	server.Await(t, run.Discovery.ValidationID)
	return uitest.Call[catalog.Finding](t, server, "GET /journeys/"+entry.ID+"/finding", nil)
}

var openCart = []string{`click {"ref": <link "Cart>}`, `done {"checks": [{"value": "Your cart is empty"}]}`}

func TestAGoalBecomesAnOrdinaryJourney(t *testing.T) {
	t.Parallel()
	server := uitest.Start(t, explorer(t, func() {},
		`click {"ref": <link "Sign in">}`, `fill {"ref": <field "Email">, "text": "$EMAIL"}`, `fill {"ref": <field "Password">, "text": "$PASSWORD"}`,
		`click {"ref": <button "Sign in">}`, openCart[0], openCart[1]))
	app := demoApp(t, server)
	server.Journey(t, "/apps/"+app.ID+"/journeys/new",
		`Click "Describe a goal"`, `Enter "Sign in and see an empty <b>cart</b>" in the Goal field`, `Click "Find the steps"`, `I should see "Open the exploration"`,
		`I should see "passed their validation, and are saved as revision 2"`, `The Description field contains "an empty <b>cart</b>"`,
		`The Name field contains "Sign in and see an empty <b>cart</b>"`, `I should not see "Untitled journey"`,
		`I should not see "Describe a goal"`, `Click "Open the validation"`, `I should see "This run validates steps found from a goal"`,
		`Click "Open the exploration"`, `I should see 'Click the "Cart" link'`)

	listed := uitest.Call[catalog.Paged[catalog.Listed]](t, server, "GET /apps/"+app.ID+"/journeys?search=see+an+empty", nil).Items[0]
	if want := []catalog.Step{{Skill: "Sign in"}, {Text: `Click the "Cart" link`}, {Text: `I should see "Your cart is empty"`}}; listed.Goal != "" || !reflect.DeepEqual(listed.Steps, want) {
		t.Fatalf("the journey is %+v", listed.Document)
	}
	if run := server.Await(t, server.Enqueue(t, listed.Entry, catalog.RunOptions{Mode: journey.ModeOffline}).ID); run.Status != journey.Passed {
		t.Errorf("offline it ends as %s: %s", run.Status, run.Reason)
	}
}

func TestStepsThatFailTheirValidationStayADraft(t *testing.T) {
	t.Parallel()
	server := uitest.Start(t, explorer(t, func() {}, `skill {"name": "Sign in"}`, openCart[0], `dead_end {"actions": [2]}`, openCart[1]))
	entry := addGoal(t, server, "Sign in and see an empty cart")
	finding := explore(t, server, entry)
	batch := uitest.Call[catalog.Batch](t, server, "GET /batches/"+finding.Exploration.BatchID, nil)
	if finding.State != catalog.Drafted || finding.Validation.ModelCalls != 0 || batch.Status != journey.Failed || batch.Total != 2 {
		t.Fatalf("got %+v in %+v", finding, batch)
	}
	server.Journey(t, "/journeys/"+entry.ID, `I should see "only a draft, since they did not pass their validation"`,
		`The Goal field contains "an empty cart"`, `Click "Use these steps"`, `I should see "The draft is saved as revision 2"`, `I should not see "Describe a goal"`)
	if saved := uitest.Call[catalog.Entry](t, server, "GET /journeys/"+entry.ID, nil); len(saved.Steps) != 2 || saved.Steps[0].Skill != "Sign in" {
		t.Errorf("the journey is %+v", saved.Document)
	}
}

func TestAJourneyThatWasEditedMeanwhileKeepsItsEdit(t *testing.T) {
	t.Parallel()
	var server *uitest.Server
	var entry catalog.Entry
	edit := func() {
		if _, err := server.Workspace.SaveEntry(t.Context(), entry.ID, entry.Revision, catalog.Document{Name: "Goal", Goal: "Buy a lamp"}, ""); err != nil {
			t.Error(err)
		}
	}
	server = uitest.Start(t, explorer(t, edit, openCart...))
	entry = addGoal(t, server, "See an empty cart")
	finding := explore(t, server, entry)
	server.Journey(t, "/journeys/"+entry.ID, `I should see "the journey was edited meanwhile"`, `Click "Discard"`, `I should no longer see "Use these steps"`)
	status, _ := server.Send(t, "POST /runs/"+finding.Validation.ID+"/finding/use", nil)
	if saved := uitest.Call[catalog.Entry](t, server, "GET /journeys/"+entry.ID, nil); saved.Goal != "Buy a lamp" || status != 409 {
		t.Errorf("the journey is %+v, and using a discarded draft answers %d", saved.Document, status)
	}
}

func TestAnUnreachableGoalChangesNothing(t *testing.T) {
	t.Parallel()
	server := uitest.Start(t, explorer(t, func() {}, openCart[0], `fail {"saw": "The shop has no wish list"}`))
	entry := addGoal(t, server, "Add a lamp to the wish list")
	run := server.Await(t, server.Enqueue(t, entry, catalog.RunOptions{}).ID)
	server.Journey(t, "/runs/"+run.ID, `I should see "The shop has no wish list"`, `I should see 'Click the "Cart" link' in the "What was tried" section`)
	batch := uitest.Call[catalog.Batch](t, server, "GET /batches/"+run.BatchID, nil)
	if saved := uitest.Call[catalog.Entry](t, server, "GET /journeys/"+entry.ID, nil); saved.Revision != 1 || batch.Total != 1 || run.Status != journey.Failed {
		t.Errorf("revision %d after %+v", saved.Revision, batch)
	}
}

func TestAGoalSaysThatItNeedsAModel(t *testing.T) {
	t.Parallel()
	server := uitest.Start(t)
	server.Journey(t, "/apps/"+server.AddApp(t, "Shop").ID+"/journeys/new",
		`Click "Describe a goal"`, `I should see "Finding steps needs a model"`, `The "Find the steps" button is disabled`)
}
