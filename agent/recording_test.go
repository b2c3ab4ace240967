package agent_test

import (
	"slices"
	"strings"
	"testing"

	"approxima/internal/journey"
)

const signUp = `<label>Email <input></label>
<button onclick="did($('input').value); $('#note').textContent = 'Welcome, ' + $('input').value">Join</button><p id="note"></p>`

func joinAs(typed, expected string) string {
	return `fill {"ref": <field>, "text": "` + typed + `"}
click {"ref": <button>}
done {"checks": [{"value": "Welcome, ` + expected + `"}]}`
}

func TestAChangedStepInvalidatesOnlyItsOwnRecording(t *testing.T) {
	a := newApp(t, editor+people, keepDraft, "Get Ann on board somehow")
	a.teach(clickSave+seeStored, `click {"ref": <"Ann" … button>}`+"\n"+seeInvited)
	a.job.Journey.Steps[0].Text = "Keep my work in any way"
	a.job.Journey.Steps = slices.Insert(a.job.Journey.Steps, 0, journey.Step{Text: `"Draft" is shown`})
	result := a.run(a.model(clickSave + seeStored))
	a.expect(result, journey.Passed, "", "save", "Ann")
	if result.Steps[1].By != journey.ByModel || result.Steps[2].By != journey.ByReplay {
		t.Errorf("got %+v", result.Steps)
	}
}

func TestAVariableIsASlotEvenIfTheModelWritesItsValue(t *testing.T) {
	a := newApp(t, signUp, "Become a member as $WHO somehow")
	a.job.Variables = map[string]string{"WHO": "Annabel"}
	a.teach(joinAs("Annabel", "Annabel"))
	if strings.Contains(a.recorded(), "Annabel") {
		t.Errorf("got %s", a.recorded())
	}
	a.job.Variables["WHO"] = "Robert"
	a.expect(a.run(nil), journey.Passed, "", "Robert")
}

func TestAVariableIsASlotInATarget(t *testing.T) {
	a := newApp(t, people, "Get $WHO on board somehow")
	a.job.Variables = map[string]string{"WHO": "Ann"}
	a.teach(`click {"ref": <"Ann" … button>}` + "\n" + seeInvited)
	a.job.Variables["WHO"] = "Bob"
	a.expect(a.run(nil), journey.Passed, "", "Bob")
}

func TestAShortVariableIsASlotToo(t *testing.T) {
	a := newApp(t, people, "Get $WHO on board somehow")
	a.change("Ann", "Al")
	a.job.Variables = map[string]string{"WHO": "Al"}
	a.teach(`click {"ref": <"Al" … button>}` + "\n" + seeInvited)
	a.job.Variables["WHO"] = "Bob"
	a.expect(a.run(nil), journey.Passed, "", "Bob")
}

func TestARandomValueIsNewOnEveryReplay(t *testing.T) {
	a := newApp(t, signUp, "Become a member under some fresh address")
	a.teach(joinAs("$RANDOM_EMAIL", "$RANDOM_EMAIL"))
	first := a.effects[0]
	if result := a.run(nil); result.Status != journey.Passed || a.effects[0] == first || !strings.Contains(a.effects[0], "@") {
		t.Errorf("got %s (%s) with %q after %q", result.Status, result.Reason, a.effects, first)
	}
}

func TestARecordingServesOnAnotherHost(t *testing.T) {
	a := newApp(t, `<a href="/next">Onward</a>`, "Get further somehow")
	a.teach(`click {"ref": <link>}` + "\n" + `done {"checks": [{"subject": "url", "compare": "equals", "value": "/next"}]}`)
	a.job.BaseURL = a.otherSite()
	a.expect(a.run(nil), journey.Passed, "")
}
