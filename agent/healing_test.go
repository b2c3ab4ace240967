package agent_test

import (
	"strings"
	"testing"

	"approxima/internal/journey"
	"approxima/internal/llm"
)

func expectMiss(t *testing.T, step journey.StepResult, kind journey.MissKind) {
	t.Helper()
	if !strings.HasPrefix(step.Miss, string(kind)+": ") {
		t.Errorf("got the miss %q, want %s", step.Miss, kind)
	}
}

func TestARenamedElementIsRelocatedWithNoModel(t *testing.T) {
	a := newApp(t, editor, keepDraft)
	a.change(">Save<", ` data-testid="save">Save<`)
	a.teach(clickSave + seeStored)
	a.change(">Save<", ">Keep<")

	a.job.Strict = true
	a.expect(a.run(nil), journey.Failed, "--strict")

	a.job.Strict = false
	result := a.run(a.model())
	a.expect(result, journey.Passed, "", "save")
	expectMiss(t, result.Steps[0], journey.TargetMissing)
	if step := result.Steps[0]; step.By != journey.ByReplay || !strings.Contains(step.Healed, "Keep") {
		t.Errorf("got %+v", step)
	}
}

func TestAnElementIsNotRelocatedToItsOpposite(t *testing.T) {
	a := newApp(t, `<h1>Ann</h1><button data-testid="follow" onclick="did(this.textContent); this.after('Preference noted')">Follow</button>`, "Keep up with Ann somehow")
	a.teach(`click {"ref": <button>}` + "\n" + `done {"checks": [{"value": "Preference noted"}]}`)
	a.change(">Follow<", ">Unfollow<")
	a.expect(a.run(nil), journey.Failed, "Follow")
}

func TestTheModelHealsARecordingOnce(t *testing.T) {
	a := newApp(t, editor, keepDraft)
	a.teach(clickSave + seeStored)
	a.change(">Save<", ">Keep<")

	a.job.Strict = true
	a.expect(a.run(a.model()), journey.Failed, "--strict")

	a.job.Strict = false
	result := a.run(a.model(`click {"ref": <button "Keep">}` + "\n" + `done {"checks": []}`))
	a.expect(result, journey.Passed, "", "save")
	expectMiss(t, result.Steps[0], journey.TargetMissing)
	if result.Steps[0].Healed == "" {
		t.Error("the step is not marked as healed")
	}
	a.expect(a.run(nil), journey.Passed, "", "save")

	a.change(brokenStore, "")
	a.expect(a.run(nil), journey.Failed, "All stored", "save")
}

func TestAHealedLiteralStepStaysMarked(t *testing.T) {
	a := newApp(t, editor, `Click "Store"`)
	a.teach(clickSave)
	replayed := a.run(nil)
	a.expect(replayed, journey.Passed, "", "save")
	if !strings.Contains(replayed.Steps[0].Healed, "Save") {
		t.Errorf("got %+v", replayed.Steps[0])
	}
	a.job.Strict = true
	a.expect(a.run(nil), journey.Failed, "--strict")
}

func TestHealingALiteralStepKeepsItsValue(t *testing.T) {
	a := newApp(t, `<label>Alias <input oninput="did(this.value)"></label>`, `Enter "Ann" in the "Nickname" field`)
	a.refuses(`fill {"ref": <field>, "text": "Bob"}`, "only this may be done")
}

const banner = `<div role="dialog" style="position: fixed; inset: 0; background: white">
<p>We use cookies</p><button onclick="did('accept'); this.parentNode.remove()">Accept</button></div>`

const acceptBanner = `click {"ref": <button "Accept">, "optional": true}` + "\n"

func TestARecordedBannerMayStayAway(t *testing.T) {
	a := newApp(t, editor+banner+"<hr>", keepDraft)
	a.teach(acceptBanner + clickSave + seeStored)
	a.change(banner, "")
	result := a.run(nil)
	a.expect(result, journey.Passed, "", "save")
	if result.Steps[0].Healed != "" {
		t.Errorf("got %+v", result.Steps[0])
	}
	a.change("<hr>", banner)
	a.expect(a.run(nil), journey.Passed, "", "accept", "save")
}

func TestANewBannerIsLearnedOnce(t *testing.T) {
	a := newApp(t, editor+"<hr>", keepDraft)
	a.teach(clickSave + seeStored)
	a.change("<hr>", banner)
	result := a.run(a.model(acceptBanner + clickSave + seeStored))
	a.expect(result, journey.Passed, "", "accept", "save")
	expectMiss(t, result.Steps[0], journey.TargetBlocked)
	a.expect(a.run(nil), journey.Passed, "", "accept", "save")
	a.change(banner, "")
	a.expect(a.run(nil), journey.Passed, "", "save")
}

func TestATwinMakesARecordedTargetAmbiguous(t *testing.T) {
	a := newApp(t, editor, keepDraft)
	a.teach(clickSave + seeStored)
	a.change(">Publish<", ">Save<")
	result := a.run(nil)
	a.expect(result, journey.Indeterminate, "Save")
	expectMiss(t, result.Steps[0], journey.TargetAmbiguous)
}

func TestAnOutageEvictsNothing(t *testing.T) {
	t.Parallel()
	for name, step := range map[string]string{"a recording": keepDraft, "a healed literal step": `Click "Store"`} {
		t.Run(name, func(t *testing.T) {
			a := newApp(t, editor, step)
			a.teach(clickSave + seeStored)
			taught := a.recorded()
			a.change(">Save<", ">Keep<")
			a.expect(a.run(&scripted{t: t, err: &llm.Error{Kind: llm.Unavailable, Message: "it is down"}}), journey.Indeterminate, "Model error")
			if a.recorded() != taught {
				t.Errorf("the recordings became %s", a.recorded())
			}
		})
	}
}
