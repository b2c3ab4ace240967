package agent_test

import (
	"strings"
	"testing"

	"approxima/internal/journey"
)

const invoice = `<h1>Invoice</h1><table><tr><th>Item<th>Price<th>Stock
<tr><td>Bulb<td>$9.00<td>Ready<tr><td>Shade<td>$20.00<td>Ready<tr><td>Stand<td>$100.00<td>Ready</table><p>Total: <b>$129.00</b></p>`

func TestAPredicateHoldsOnReplayUntilTheAppBreaks(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		reply          string
		harmless, harm [2]string
	}{
		"sorted": {`done {"checks": [{"ref": <"$9.00">, "compare": "ascending"}]}`, [2]string{"Bulb<td>$9.00", "Cord<td>$3.00"}, [2]string{"$100.00", "$10.00"}},
		"every": {
			`done {"checks": [{"ref": <"Ready">, "every": true, "compare": "equals", "value": "Ready"}]}`,
			[2]string{"</table>", "<tr><td>Cord<td>$1.00<td>Ready</table>"}, [2]string{"$100.00<td>Ready", "$100.00<td>Sold out"},
		},
		"count": {`done {"checks": [{"ref": <table>, "subject": "count", "value": "3"}]}`, [2]string{"Bulb", "Cord"}, [2]string{"</table>", "<tr><td>Plug<td>$1.00<td>Ready</table>"}},
		"sum": {
			`remember {"ref": <"$9.00">, "as": "PRICES", "every": true}` + "\n" + `done {"checks": [{"ref": <"Total>, "value": "= sum($PRICES)"}]}`,
			[2]string{"9.00", "8.00"}, [2]string{"$20.00", "$21.00"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			a := newApp(t, invoice, "The figures make sense to an accountant")
			a.teach(c.reply)
			a.change(c.harmless[0], c.harmless[1])
			a.expect(a.run(nil), journey.Passed, "")
			a.change(c.harm[0], c.harm[1])
			a.expect(a.run(nil), journey.Failed, "")
		})
	}
}

func TestEveryDoesNotHoldOfAnEmptyTable(t *testing.T) {
	a := newApp(t, invoice, "The figures make sense to an accountant")
	a.teach(`done {"checks": [{"ref": <"Ready">, "every": true, "value": "Ready"}]}`)
	a.change("<tr><td>", "<tr hidden><td>")
	a.neverPasses(nil)
}

func TestVolatileTextIsRefused(t *testing.T) {
	a := newApp(t, `<p>Order 48213 placed</p><p>Due 2031-04-05</p><p>At 14:32</p>`, "The receipt makes sense to a buyer")
	check := func(value string) string { return `done {"checks": [{"value": "` + value + `"}]}` }
	model := a.model(check("Order 48213 placed"), check("Due 2031-04-05"), check("At 14:32"), `done {"checks": [{"compare": "matches", "value": "Order \\d+ placed"}]}`)
	a.expect(a.run(model), journey.Passed, "")
	for index := 1; index <= 3; index++ {
		model.wasTold(index, "will differ on another run")
	}
	a.change("48213", "50001")
	a.expect(a.run(nil), journey.Passed, "")
}

func TestADateThatTheStepGivesIsNotVolatile(t *testing.T) {
	a := newApp(t, `<p>Due 2031-04-05</p>`, "A buyer would gather that payment falls due on 2031-04-05")
	a.expect(a.run(a.model(`done {"checks": [{"value": "Due 2031-04-05"}]}`)), journey.Passed, "")
}

const (
	chart     = `<h1>Sales</h1><canvas width="300" height="100" style="background: linear-gradient(to top right, blue 50%, white 50%)"></canvas>`
	seeChart  = `done {"why": "I am quite sure", "checks": [{"subject": "looks", "value": "the chart falls"}]}`
	chartStep = "The chart looks like a decline"
)

func TestLooksAreJudgedAfreshOnEveryRun(t *testing.T) {
	a := newApp(t, chart, chartStep)
	for _, model := range []*scripted{a.model(seeChart, approve), a.model(approve)} {
		result := a.run(model)
		a.expect(result, journey.Passed, "")
		if len(model.requests) != len(model.replies) {
			t.Fatalf("got %d requests", len(model.requests))
		}
		judged := model.requests[len(model.requests)-1]
		if judged.system != prompt(t, "judge.md") || judged.turn != 0 || len(judged.pictures) != 1 || strings.Contains(judged.text, "quite sure") {
			t.Errorf("the judge's conversation is not fresh: %s", judged.text)
		}
		if evidence := result.Steps[0].Evidence[0]; !evidence.Judged || evidence.Picture == "" {
			t.Errorf("got %+v", evidence)
		}
	}
	a.expect(a.run(a.model(`verdict {"answer": "no", "reason": "it rises"}`)), journey.Failed, "it rises")
}

func TestLooksHaveNoVerdictWithoutEyes(t *testing.T) {
	a := newApp(t, chart, chartStep)
	a.teach(seeChart, approve)
	a.expect(a.run(&scripted{t: t, replies: []string{approve}, blind: true}), journey.Indeterminate, "takes no pictures")
	a.expect(a.run(a.model(`verdict {"answer": "unsure"}`)), journey.Indeterminate, "cannot tell")
	a.expect(a.run(a.model("Yes.", "Yes!")), journey.Indeterminate, "no verdict")
	a.job.Mode = journey.ModeOffline
	a.expect(a.run(a.model()), journey.Indeterminate, "needs a model")
}

func TestTheActorCannotAppealAgainstTheJudge(t *testing.T) {
	a := newApp(t, chart, chartStep)
	a.expect(a.run(a.model(seeChart, `verdict {"answer": "no", "reason": "it rises"}`)), journey.Failed, "it rises")
}

func TestWordsBeforeADigitAreNoLabelWhenTheCheckExpectsThem(t *testing.T) {
	a := newApp(t, `<button onclick="$('#note').textContent = 'Added Plan 5'">Add</button><p id="note"></p>`, "Add the next plan somehow")
	a.expect(a.run(a.model(`click {"ref": <button "Add">}`, `done {"checks": [{"ref": <"Added Plan 5">, "value": "Plan 5"}]}`)), journey.Passed, "")
	a.expect(a.run(nil), journey.Passed, "")
}

func TestLooksAreNeverJudgedFromAnEarlierPicture(t *testing.T) {
	a := newApp(t, `<canvas></canvas><button>Draw</button><button onclick="$('canvas').remove(); alert('No data')">Redraw</button>`,
		"Click Draw", "Click Redraw", "The chart slopes downwards")
	key := a.job.Journey.RecordingKeys()[2]
	a.recordings[key] = journey.Recording{Key: key, Plan: journey.Plan{{Kind: journey.Expect, Check: &journey.Check{Subject: journey.Looks, Value: "the chart falls"}}}}
	a.keepsPictures = true
	result := a.run(a.model())
	a.expect(result, journey.Indeterminate, `cannot be pictured while the alert "No data" is open`)
}
