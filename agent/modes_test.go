package agent_test

import (
	"testing"

	"approxima/internal/journey"
)

const noChecks = `done {"checks": []}`

func TestModeModelSendsEveryStepAndRecordsIt(t *testing.T) {
	a := newApp(t, editor, `Click "Save"`, `"All stored" is shown`)
	for _, by := range []journey.Source{journey.ByModel, journey.ByModel, journey.ByReplay} {
		a.job.Mode = map[journey.Source]journey.Mode{journey.ByModel: journey.ModeModel, journey.ByReplay: journey.ModeOffline}[by]
		result := a.run(a.model(clickSave+noChecks, seeStored))
		a.expect(result, journey.Passed, "", "save")
		if result.Steps[0].By != by || result.Steps[1].By != by {
			t.Errorf("got %+v, want both by %s", result.Steps, by)
		}
	}
}

func TestModeModelHoldsTheModelToALiteralCheck(t *testing.T) {
	a := newApp(t, editor, `"All stored" is shown`)
	a.job.Mode = journey.ModeModel
	model := a.model(clickSave, `done {"checks": [{"value": "Draft"}]}`)
	a.expect(a.run(model), journey.Failed, "All stored")
	model.wasTold(1, "only checks")
}

func TestModeModelHoldsTheModelToAPlainAction(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ step, reply string }{
		"nothing done":       {`Click "Join"`, ""},
		"another action":     {`Click "Join"`, `hover {"ref": <button>}`},
		"another value":      {`Enter "Ann" in the Email field`, `fill {"ref": <field>, "text": "Bob"}`},
		"half of the action": {`Enter "Ann" in the Email field and click "Join"`, `fill {"ref": <field>, "text": "Ann"}`},
	} {
		t.Run(name, func(t *testing.T) {
			a := newApp(t, signUp, c.step)
			a.job.Mode = journey.ModeModel
			a.neverPasses(a.model(c.reply+"\n"+noChecks, giveUp))
		})
	}
}

func TestAStepsOwnActionIsNeverRecordedAsOptional(t *testing.T) {
	a := newApp(t, editor, `Click "Save"`)
	a.job.Mode = journey.ModeModel
	a.run(a.model(`click {"ref": <button "Save">, "optional": true}`+"\n"+noChecks, giveUp))
	a.job.Mode = journey.ModeOffline
	a.change(">Save<", " hidden>Save<")
	a.neverPasses(nil)
}

func TestStrictAllowsNoOtherElementInModeModel(t *testing.T) {
	a := newApp(t, editor, `Click "Store"`)
	a.job.Mode, a.job.Strict = journey.ModeModel, true
	a.neverPasses(a.model(clickSave+noChecks, giveUp))
}

func TestAnExpectationMayBeAllThatAJourneyHas(t *testing.T) {
	a := newApp(t, editor)
	a.job.Journey.Expect.Text = "A writer would worry about losing work"
	model := a.model(clickSave, `done {"checks": [{"value": "Unsaved changes"}]}`)
	a.expect(a.run(model), journey.Passed, "")
	model.wasTold(1, "only checks")
	a.change("Unsaved changes", "Nothing new")
	a.expect(a.run(nil), journey.Failed, "Unsaved changes")
}

func TestATaskIsOneConversationAndItsExpectationComesLast(t *testing.T) {
	a := newApp(t, editor, `Click "Save"`, "Have a look around")
	a.job.Journey.Name, a.job.Journey.AsTask, a.job.Journey.Expect.Text = "Safe drafts", true, `"Draft" is shown`
	model := a.model(clickSave + seeStored)
	result := a.run(model)
	a.expect(result, journey.Passed, "", "save")
	model.wasTold(0, "Safe drafts", `Click "Save"`, "Have a look around", `"Draft" is shown`)
	if len(result.Steps) != 2 || result.Steps[0].By != journey.ByModel {
		t.Errorf("got %+v", result.Steps)
	}
	a.change("<h1>Draft", "<h1>Sketch")
	a.expect(a.run(nil), journey.Failed, "Step 2", "save")
}

func TestTheModelFailsAStepWithWhatItSaw(t *testing.T) {
	a := newApp(t, editor, keepDraft)
	result := a.run(a.model(`fail {"saw": "no way to keep it", "suggestion": "Click Save"}`))
	a.expect(result, journey.Failed, "no way to keep it")
	if result.Steps[0].Suggestion != "Click Save" || result.Screenshot == "" {
		t.Errorf("got %+v", result)
	}
	a.expect(a.run(a.model(`fail {"saw": "which work?", "unclear": true}`)), journey.Indeterminate, "which work?")
}
