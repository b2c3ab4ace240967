package agent_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"approxima/internal/journey"
	"approxima/internal/llm"
)

const (
	keepIt = `{"decisions": [{"number": 1, "keep": true, "reason": "It is exact."}]}`
	dropIt = `{"decisions": [{"number": 1, "keep": false, "reason": "It is noise."}]}`
)

func (a *app) reviewer(review string, replies ...string) *scripted {
	model := a.model(replies...)
	model.review = review
	return model
}

// suggests checks that a run has one suggestion, of these steps, or with no steps none.
func (a *app) suggests(result journey.Result, steps ...string) journey.Suggestion {
	a.t.Helper()
	if len(result.Suggestions) != min(1, len(steps)) || len(steps) > 0 && !slices.Equal(result.Suggestions[0].Steps, steps) {
		a.t.Fatalf("the run (%s %s) suggests %+v, want %q\nrecordings: %s", result.Status, result.Reason, result.Suggestions, steps, a.recorded())
	}
	return append(result.Suggestions, journey.Suggestion{})[0]
}

// accept puts a suggestion in its step's place, and needs the journey to pass by the reader alone.
func (a *app) accept(s journey.Suggestion, effects ...string) {
	a.t.Helper()
	var steps []journey.Step
	for _, text := range s.Steps {
		steps = append(steps, journey.Step{Text: text})
	}
	a.job.Journey.Steps = slices.Replace(a.job.Journey.Steps, s.Index, s.Index+1, steps...)
	result := a.run(nil)
	a.expect(result, journey.Passed, "", effects...)
	a.suggests(result)
	if slices.ContainsFunc(result.Steps, func(step journey.StepResult) bool { return step.By != journey.ByLiteral || step.Healed != "" }) {
		a.t.Errorf("the accepted steps ran as %+v", result.Steps)
	}
}

func TestAVagueStepIsSpelledOutAndReplaysRepeatThat(t *testing.T) {
	a := newApp(t, editor, keepDraft)
	a.keepsPictures = true
	precise := []string{`Click the "Save" button`, `I should see "All stored"`}
	model := a.reviewer(keepIt, clickSave+seeStored)
	model.usage = llm.Usage{Input: 10, Cost: 0.25}
	result := a.run(model)
	s := a.suggests(result, precise...)
	if s.Kind != journey.Precise || !s.Reviewed || s.ChangesExpectation || s.Reason != "It is exact." || s.Step != keepDraft || s.Picture == "" {
		t.Errorf("got %+v", s)
	}
	if result.ModelCalls != 2 || result.Usage.CostUSD != 0.5 || result.Steps[0].ModelCalls != 1 || s.Saves.ModelCalls != 1 || s.Saves.CostUSD != 0.25 {
		t.Errorf("the review belongs to the run, and not to the step or its saving: %+v", result)
	}

	idle := a.reviewer(dropIt)
	replayed := a.run(idle)
	if again := a.suggests(replayed, precise...); replayed.ModelCalls+len(idle.reviews) > 0 || again.Saves != (journey.Saving{}) || again.Reason != s.Reason || !again.Reviewed {
		t.Errorf("the replay gave %+v", replayed)
	}
	a.job.Dismissed = []string{s.ID()}
	a.suggests(a.run(nil))
	a.accept(s, "save")
}

func TestOnlyAReviewOffersMoreThanARename(t *testing.T) {
	t.Parallel()
	for name, review := range map[string]string{"dropped": dropIt, "failed": "", "garbled": `{"decisions": [{"number": 7, "keep": true}, {"number": 1}]}`} {
		t.Run(name, func(t *testing.T) {
			a := newApp(t, editor, keepDraft)
			model := a.reviewer(review, clickSave+seeStored)
			result := a.run(model)
			a.expect(result, journey.Passed, "", "save")
			if a.suggests(result); len(model.reviews) != 1 {
				t.Errorf("%d reviews", len(model.reviews))
			}
			replayed := a.run(a.reviewer(keepIt))
			if a.suggests(replayed); replayed.ModelCalls != 0 {
				t.Errorf("the replay made %d calls", replayed.ModelCalls)
			}
		})
	}
}

func TestARenameKeepsTheAuthorsSentence(t *testing.T) {
	const shop = `<label>Voucher <input onchange="did(this.value)"></label><ul>
<li>Desk lamp <button onclick="did('desk')">Put in bag</button></li><li>Floor lamp <button onclick="did('floor')">Put in bag</button></li></ul>`
	t.Parallel()
	for _, c := range []struct{ step, reply, want, effect string }{
		{`Then I click on "Add" in the "Floor lamp" item`, `click {"ref": <"Floor lamp" … button>}`, `Then I click on "Put in bag" in the "Floor lamp" item`, "floor"},
		{`Type $CODE into the Coupon field and press Enter`, `fill {"ref": <field>, "text": "$CODE"}`, `Type $CODE into the Voucher field and press Enter`, "SPRING"},
		{`Click the "Add" link in the "Desk lamp" item`, `click {"ref": <button>}`, `Click the "Put in bag" button in the "Desk lamp" item`, "desk"},
	} {
		t.Run(c.step, func(t *testing.T) {
			a := newApp(t, shop, c.step)
			a.job.Variables = map[string]string{"CODE": "SPRING"}
			s := a.suggests(a.teach(c.reply), c.want)
			if s.Kind != journey.Renamed || s.Reviewed || s.ChangesExpectation || !strings.Contains(s.Reason, "is now called") {
				t.Errorf("got %+v", s)
			}
			a.suggests(a.run(nil), c.want)
			a.accept(s, c.effect)
		})
	}
}

func TestARelocationOutdatesAReview(t *testing.T) {
	a := newApp(t, editor, `Click "Store"`)
	a.change(">Save<", ` data-testid="save">Save<`)
	a.suggests(a.run(a.reviewer(dropIt, clickSave)))
	a.suggests(a.run(nil))
	a.change(">Save<", ">Keep<")
	result := a.run(a.reviewer(keepIt))
	if s := a.suggests(result, `Click "Keep"`); s.Reviewed || result.ModelCalls != 0 || s.Saves.DurationMS == 0 {
		t.Errorf("got %+v", result)
	}
}

func TestARenameIsOfferedWithNoModelOnlyOnGrounds(t *testing.T) {
	a := newApp(t, editor, `Click "Save"`)
	a.change(">Save<", ` data-testid="save">Save<`)
	a.expect(a.run(nil), journey.Passed, "", "save")
	a.change(">Save<", ">Keep<")
	result := a.run(nil)
	a.expect(result, journey.Failed, "Save")
	s := a.suggests(result, `Click "Keep"`)
	if s.Reviewed || s.Saves.ModelCalls != 0 || s.Saves.DurationMS < 900 || s.Picture != result.Screenshot {
		t.Errorf("got %+v", s)
	}
	a.change(` data-testid="save"`, "")
	a.suggests(a.run(nil))
	a.accept(s, "save")
}

func TestSuggestionsHoldNoValueOfAVariable(t *testing.T) {
	const login = `<label>Email <input></label><label>Password <input type="password"></label><button onclick="this.after('Welcome back')">Enter</button>`
	const signIn = `fill {"ref": <field "Email">, "text": "ann@example.com"}` + "\n" + `fill {"ref": <field "Password">, "text": "PASS"}` + "\n" +
		`click {"ref": <button>}` + "\n" + `done {"checks": [{"value": "Welcome back"}]}`
	t.Parallel()
	for _, c := range []struct {
		step, password string
		want           []string
	}{
		{"Get in as $EMAIL somehow", "$PASSWORD", []string{`Enter $EMAIL in the "Email" field`, `Enter $PASSWORD in the "Password" field`, `Click the "Enter" button`, `I should see "Welcome back"`}},
		{`Get in as $EMAIL with the password "hunter2x" somehow`, "$TYPED_PASSWORD", nil},
		{"Get in as $EMAIL by a guess", "made-up-9", nil},
		{"Get in as the usual person", "$PASSWORD", nil},
	} {
		t.Run(c.step, func(t *testing.T) {
			a := newApp(t, login, c.step)
			a.job.Variables, a.job.Secrets = map[string]string{"EMAIL": "ann@example.com", "PASSWORD": "s3cret-value"}, []string{"PASSWORD"}
			model := a.reviewer(keepIt, strings.Replace(signIn, "PASS", c.password, 1))
			result := a.run(model)
			a.expect(result, journey.Passed, "")
			a.suggests(result, c.want...)
			for _, review := range model.reviews {
				if strings.Contains(review.text, "s3cret") || strings.Contains(review.text, "ann@") {
					t.Errorf("the reviewer was told %s", review.text)
				}
			}
		})
	}
}

func TestTodaysAnswerIsNotFrozen(t *testing.T) {
	const shop = `<p>Stock: 3</p><button onclick="$('p').textContent = 'Stock: 2'">Buy the desk lamp</button>`
	const buy = `click {"ref": <button>}` + "\n"
	t.Parallel()
	for step, reply := range map[string]string{
		"Buy the cheapest lamp":        buy + `done {"checks": [{"value": "Stock: 2"}]}`,
		"Buy a lamp if there is stock": buy + `done {"checks": [{"value": "Stock: 2"}]}`,
		"Take one from the stock": `remember {"ref": <"Stock>, "as": "STOCK"}` + "\n" + buy +
			`done {"checks": [{"ref": <"Stock>, "value": "=$STOCK - 1"}]}`,
	} {
		t.Run(step, func(t *testing.T) {
			a := newApp(t, shop, step)
			model := a.reviewer(keepIt, reply)
			result := a.run(model)
			a.expect(result, journey.Passed, "")
			if a.suggests(result); len(model.reviews) > 0 {
				t.Error("a review was paid for")
			}
		})
	}
}

func TestAChangeOfExpectationIsFlagged(t *testing.T) {
	const unsaved = `done {"checks": [{"value": "Unsaved changes"}]}`
	reword := func(text string) string {
		arguments, _ := json.Marshal(map[string]string{"saw": "other words", "suggestion": text})
		return "fail " + string(arguments)
	}
	t.Parallel()
	for _, c := range []struct {
		name, expect, reply string
		kind                journey.SuggestionKind
		want                []string
	}{
		{"a vague claim", "It feels as though work remains", unsaved, journey.Precise, []string{`I should see "Unsaved changes"`}},
		{"two checks for one expect", "It feels as though work remains", `done {"checks": [{"value": "Unsaved changes"}, {"value": "Draft"}]}`, "", nil},
		{"a moved check", `The "Status" contains "Unsaved changes"`, `done {"checks": [{"ref": <"Unsaved>, "value": "Unsaved changes"}]}`, journey.Renamed, []string{`The "State" contains "Unsaved changes"`}},
		{"other words", "The page shows Pending edits", reword("The page shows Unsaved changes"), journey.Reworded, []string{"The page shows Unsaved changes"}},
		{"fewer words", "The page shows Unsaved edits", reword("The page shows Unsaved"), "", nil},
		{"another number", "The page shows 3 changes", reword("The page shows 2 changes"), "", nil},
		{"the opposite", "The page shows Pending edits", reword(`I should not see "Pending edits"`), "", nil},
		{"words that need a model", "The page shows Pending edits", reword("It feels as though work remains"), "", nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			a := newApp(t, `<h1>Draft</h1><dl><dt>State</dt><dd>Unsaved changes</dd></dl>`)
			a.job.Journey.Expect.Text = c.expect
			result := a.run(a.reviewer(keepIt, c.reply))
			if s := a.suggests(result, c.want...); s.Kind != c.kind || s.ChangesExpectation != (c.want != nil) {
				t.Errorf("got %+v", s)
			}
			if (result.Status == journey.Failed) != strings.HasPrefix(c.reply, "fail") {
				t.Errorf("the run %s: %s", result.Status, result.Reason)
			}
		})
	}
}

func TestSomeRunsMakeNoReview(t *testing.T) {
	t.Parallel()
	for name, change := range map[string]func(*journey.Job){
		"switched off":     func(job *journey.Job) { job.NoSuggestions = true },
		"a task":           func(job *journey.Job) { job.Journey.AsTask = true },
		"a skill's goal":   func(job *journey.Job) { job.Journey.Steps[0].Implied = true },
		"a skill's expect": func(job *journey.Job) { job.Journey.Steps[0].Closing = true },
		"no turn is spare": func(job *journey.Job) { job.Journey.Limits.Turns = 1 },
	} {
		t.Run(name, func(t *testing.T) {
			a := newApp(t, editor, keepDraft)
			change(&a.job)
			model := a.reviewer(keepIt, clickSave+seeStored)
			result := a.run(model)
			a.expect(result, journey.Passed, "", "save")
			if a.suggests(result); len(model.reviews) > 0 {
				t.Error("a review was paid for")
			}
		})
	}
}
