package runner

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"approxima/internal/catalog"
	"approxima/internal/demo"
	"approxima/internal/journey"
	"approxima/internal/live"
	"approxima/internal/workspace"
)

const sessionSecret = "warm-light-42"

// editor is one app's sessions, and what the stream of the latest has told.
type editor struct {
	*Sessions
	t     *testing.T
	draft catalog.Draft

	id      string
	viewer  *live.Viewer
	updates []live.Update
	frames  int
}

func newEditor(t *testing.T, site http.Handler) *editor {
	server := httptest.NewServer(site)
	t.Cleanup(server.Close)
	runner := newRig(t, Options{}).Runner
	space := workspace.New(workspace.Options{Store: runner.options.Store, Folder: t.TempDir(), Defaults: journey.Job{Timeout: 3 * time.Second}})
	app, err := space.CreateApp(t.Context(), catalog.AppFields{Name: "Shop", URL: server.URL})
	must(t, err)
	must(t, space.SetVariable(t.Context(), app.ID, catalog.Variable{Name: "KEY", Value: sessionSecret, Secret: true}))
	e := &editor{Sessions: NewSessions(runner, space, &live.Hub{}), t: t, draft: catalog.Draft{AppID: app.ID, Kind: catalog.Journey}}
	t.Cleanup(e.CloseAll)
	return e
}

func sentenceSteps(texts ...string) (steps []catalog.Step) {
	for _, text := range texts {
		steps = append(steps, catalog.Step{Text: text})
	}
	return steps
}

func (e *editor) open(through int, steps ...string) {
	e.t.Helper()
	e.draft.Document = catalog.Document{Steps: sentenceSteps(steps...), Expect: `I see "Never checked"`}
	opened, err := e.Open(e.t.Context(), catalog.SessionRequest{Draft: e.draft, Through: through})
	must(e.t, err)
	e.id, e.viewer, e.updates = opened.ID, e.hub.Watch(opened.ID, 0), nil
}

// await reads the stream up to the next update of a kind.
func (e *editor) await(kind live.Kind) live.Update {
	e.t.Helper()
	ctx, cancel := context.WithTimeout(e.t.Context(), time.Minute)
	defer cancel()
	for {
		updates, frame, err := e.viewer.Next(ctx)
		must(e.t, err)
		if e.updates = append(e.updates, updates...); frame != nil {
			e.frames++
		}
		if index := slices.IndexFunc(updates, func(update live.Update) bool { return update.Kind == kind }); index >= 0 {
			return updates[index]
		}
	}
}

func (e *editor) try(step catalog.Step, want journey.Status) journey.StepResult {
	e.t.Helper()
	result, err := e.Try(e.t.Context(), e.id, step)
	must(e.t, err)
	if ready := e.await(live.Ready); result.Status != want || ready.Status != want {
		e.t.Fatalf("%v: %s (%s) and ready as %s, want %s", step, result.Status, result.Reason, ready.Status, want)
	}
	return result
}

func (e *editor) say(text string) journey.StepResult {
	e.t.Helper()
	return e.try(catalog.Step{Text: text}, journey.Passed)
}

// offers picks the middle of what a check reads, and needs the offer to begin with these sentences.
func (e *editor) offers(check string, want ...string) {
	e.t.Helper()
	box := e.say(check).Evidence[0].Box
	if box == nil {
		e.t.Fatalf("%s has no box", check)
	}
	picked, err := e.Pick(e.t.Context(), e.id, box.X+box.Width/2, box.Y+box.Height/2)
	must(e.t, err)
	if !slices.Equal(picked.Steps[:min(len(want), len(picked.Steps))], want) || strings.Contains(fmt.Sprint(picked.Steps), sessionSecret) || picked.Box.Width == 0 {
		e.t.Errorf("at %s, %+v:\n%s\nwant:\n%s", check, picked.Box, strings.Join(picked.Steps, "\n"), strings.Join(want, "\n"))
	}
}

func wantFault[E error](t *testing.T, err error, phrase string) {
	t.Helper()
	if _, is := errors.AsType[E](err); !is || !strings.Contains(err.Error(), phrase) {
		t.Errorf("got %T %v, want %T with %q", err, err, *new(E), phrase)
	}
}

func TestSessionGoesOnWhereItsStepsEnded(t *testing.T) {
	e := newEditor(t, demo.Handler(demo.Options{}))
	_, err := e.workspace.CreateEntry(t.Context(), e.draft.AppID, catalog.Skill, "", catalog.Document{Name: "Sign in", Steps: sentenceSteps(
		"Go to /sign-in", `Enter "robin@example.com" in Email`, "Enter $KEY in Password", `Click the "Sign in" button`, `I see "Hello, Robin"`,
	)}, "")
	must(t, err)
	e.open(2, `Click the "Desk lamp" link`, "Store the text of the first heading as $PRODUCT", `Click "Never reached"`)
	if ready := e.await(live.Ready); ready.Status != journey.Passed {
		t.Fatal(ready.Text)
	}
	if last := e.try(catalog.Step{Skill: "Sign in"}, journey.Passed); last.Text != `I see "Hello, Robin"` {
		t.Errorf("the skill ended on %s", last.Text)
	}
	e.say("Go to /")
	if seen := e.say("I see $PRODUCT").Evidence[0]; !strings.Contains(seen.Caption, "Desk lamp") || seen.Picture != "" {
		t.Errorf("the stored value gave %+v", seen)
	}
	failed := e.try(catalog.Step{Text: "I see $KEY"}, journey.Failed)
	e.say(`Click the "Cart" link`)

	must(t, e.Close(e.id))
	e.await(live.Ended)
	if _, _, err := e.viewer.Next(t.Context()); !errors.Is(err, io.EOF) || e.frames == 0 {
		t.Errorf("the stream had %d frames and ended with %v", e.frames, err)
	}
	var indexes []int
	for _, update := range e.updates {
		if update.Kind == live.StepEnded {
			indexes = append(indexes, update.Index)
		}
	}
	if want := []int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10}; !slices.Equal(indexes, want) {
		t.Errorf("the steps are numbered %v", indexes)
	}
	told, err := json.Marshal([]any{e.updates, failed})
	must(t, err)
	if strings.Contains(string(told), sessionSecret) || !strings.Contains(failed.Reason, "$KEY") {
		t.Errorf("the secret is not masked in %s", told)
	}
	_, err = e.Try(t.Context(), e.id, catalog.Step{Text: "Go back"})
	if !errors.Is(err, catalog.ErrNotFound) || !errors.Is(e.Close(e.id), catalog.ErrNotFound) {
		t.Errorf("a closed session answered %v", err)
	}
}

func TestSessionReplaysTheEntrysRecordingsAndStaysOpenAfterAFailure(t *testing.T) {
	e := newEditor(t, demo.Handler(demo.Options{}))
	document := catalog.Document{Name: "Draft", Steps: sentenceSteps("Have a look at whatever shines")}
	entry, err := e.workspace.CreateEntry(t.Context(), e.draft.AppID, catalog.Journey, "", document, "")
	must(t, err)
	keys := journey.Journey{Steps: []journey.Step{{Text: document.Steps[0].Text}}}.RecordingKeys()
	click := journey.Op{Kind: journey.Click, Target: &journey.Target{Name: "Lighting", Quoted: true, Role: journey.RoleLink}}
	must(t, e.runner.options.Store.SaveRecordings(t.Context(), entry.ID, made(journey.Recording{Key: keys[0], Plan: journey.Plan{click}}), keys))

	e.draft.EntryID = entry.ID
	e.open(3, document.Steps[0].Text, "Do what no recording knows", "Go back")
	if ready := e.await(live.Ready); ready.Status != journey.Indeterminate || !strings.HasPrefix(ready.Text, "Step 2") {
		t.Fatalf("ready as %+v", ready)
	}
	e.say(`I should see "3 products"`)
}

func TestSessionsAreLimited(t *testing.T) {
	e := newEditor(t, demo.Handler(demo.Options{}))
	_, err := e.Open(t.Context(), catalog.SessionRequest{Draft: e.draft, Through: 1})
	wantFault[catalog.Invalid](t, err, "through")
	for range mostSessions {
		e.open(1, "Wait 50 seconds")
	}
	_, err = e.Open(t.Context(), catalog.SessionRequest{Draft: e.draft})
	wantFault[catalog.Refused](t, err, "Close one")
	_, err = e.Try(t.Context(), e.id, catalog.Step{Text: "Go back"})
	wantFault[catalog.Refused](t, err, "busy")
	_, err = e.Try(t.Context(), e.id, catalog.Step{Skill: "Unknown"})
	wantFault[catalog.Invalid](t, err, "step: ")
	_, err = e.Pick(t.Context(), e.id, 640, 0.5)
	wantFault[catalog.Invalid](t, err, "x: ")

	e.await(live.StepStarted)
	must(t, e.Close(e.id))
	e.patience = time.Millisecond
	e.open(0)
	if ended := e.await(live.Ended); !strings.Contains(ended.Text, "not been used") {
		t.Errorf("an idle session ended with %+v", ended)
	}
}

func TestPickInTheShop(t *testing.T) {
	e := newEditor(t, demo.Handler(demo.Options{}))
	e.open(0)
	e.await(live.Ready)
	e.offers(`The Search field is visible`,
		`Enter "" in the "Search" field`, `Click the "Search" field`, `The "Search" field is empty`)
	e.offers(`The "Sort by" dropdown is visible`,
		`Select "Price: low to high" from the "Sort by" dropdown`, `Select "Price: high to low" from the "Sort by" dropdown`, `The "Sort by" dropdown is "Featured"`)
	e.offers(`The "Add to cart" button in the "Desk lamp" card is visible`,
		`Click the "Add to cart" button in the "Desk lamp" item`, `Hover over the "Add to cart" button in the "Desk lamp" item`)
	e.offers(`I see "$48.00"`,
		`I should see "$48.00"`, `Click "$48.00" in the "Desk lamp" item`)
	e.offers(`The first heading is visible`,
		`I should see "Good things for quiet rooms"`, `The first heading is "Good things for quiet rooms"`)
}

func TestPickFindsThatVeryElementAndNoSecret(t *testing.T) {
	e := newEditor(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/inner" {
			fmt.Fprint(w, `<!doctype html><p><button onclick="this.after(' Inner')"><b>Save</b></button>`)
			return
		}
		fmt.Fprint(w, `<!doctype html><p><button>Save</button></p><iframe src="/inner"></iframe><div id="host"></div>
<p>Costs $PRICE today</p><p id="key">Key: `+sessionSecret+`</p><p><input aria-label="Token" value="`+sessionSecret+`">
<ul><li><b>Tea</b> <i>Sold out</i><li><b>Milk</b> <i>Sold out</i></ul><p><button disabled>Pay</button> <button onclick="confirm('Sure?')">Ask</button>
<script>host.attachShadow({ mode: 'closed' }).innerHTML = '<label><input type="checkbox" checked> <span>Gift wrap</span></label>'</script>`)
	}))
	e.open(0)
	e.await(live.Ready)
	e.offers(`The second "Save" button is visible`,
		`Click the second "Save" button`)
	e.offers(`"Gift wrap" is checked`,
		`Uncheck the "Gift wrap" checkbox`, `Check the "Gift wrap" checkbox`, `The "Gift wrap" checkbox is checked`)
	e.offers(`I see "Costs $$PRICE today"`,
		`I should see "Costs $$PRICE today"`)
	e.offers(`The element with selector "#key" is visible`,
		`The fourth element with selector "body > p" is visible`)
	e.offers(`The Token field is visible`,
		`Enter "" in the "Token" field`, `Click the "Token" field`, `The "Token" field is visible`)
	e.offers(`The Pay button is visible`,
		`The "Pay" button is disabled`)
	e.offers(`The second "Sold out" is visible`, `The "Milk" item contains "Sold out"`)
	e.say(`I do not see "Inner"`)
	if picked, err := e.Pick(t.Context(), e.id, 0.9, 0.99); err != nil || len(picked.Steps) > 0 {
		t.Errorf("the background gave %+v, %v", picked, err)
	}
	e.say(`Click "Ask"`)
	_, err := e.Pick(t.Context(), e.id, 0.1, 0.1)
	wantFault[catalog.Refused](t, err, "Sure?")
}
