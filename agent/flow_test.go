package agent_test

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"approxima/agent"
	"approxima/internal/journey"
	"approxima/internal/secret"
	"approxima/skills"
)

// holding makes a step from its fields, with sentences or other steps inside it.
func holding(fields string, inside ...any) journey.Step {
	kind, _, _ := strings.Cut(strings.TrimPrefix(fields, `{"`), `"`)
	return journey.Step{Text: fields, Form: &journey.Form{Kind: kind, Fields: json.RawMessage(fields), Steps: listOf(inside...)}}
}

func listOf(steps ...any) (list []journey.Step) {
	for _, step := range steps {
		if text, isSentence := step.(string); isSentence {
			step = journey.Step{Text: text}
		}
		list = append(list, step.(journey.Step))
	}
	return list
}

func orElse(step journey.Step, inside ...any) journey.Step {
	step.Form.Else = listOf(inside...)
	return step
}

func logsOf(result journey.Result) string {
	var logs []string
	for step := range journey.WalkResults(result.Steps) {
		for _, evidence := range step.Evidence {
			if evidence.Op == "log" {
				logs = append(logs, evidence.Caption)
			}
		}
	}
	return strings.Join(logs, " ")
}

const palette = `<h1>Colours</h1><p id="said">Sold out</p>
<button onclick="did('red'); said.textContent = 'Chose red'">red</button>
<button onclick="did('green'); said.textContent = 'Chose green'">green</button>`

func TestBranchesAndLoopsActOnThePage(t *testing.T) {
	a := newApp(t, palette+`<button onclick="did('accept'); this.remove()">Accept</button><table><caption>Users</caption><tbody id="rows"></table>
		<script>const users = [['Ann', 1], ['Bob', 2], ['Ann', 3], ['Ann', 4]];
		function drop(at) { did('drop ' + users.splice(at, 1)[0][1]); draw(); }
		function draw() { rows.innerHTML = users.map((user, at) => '<tr><td>' + user[0] + '<td><button onclick="drop(' + at + ')">Delete</button>').join(''); }
		draw()</script>`)
	accept := func() journey.Step { return holding(`{"if": "The \"Accept\" button is visible"}`, `Click "Accept"`) }
	a.job.Journey.Steps = listOf(
		accept(), orElse(accept(), `Click "red"`),
		holding(`{"repeat": 3, "until": "\"Chose green\" is shown"}`, `Click "green"`),
		holding(`{"each": {"elements": "the rows in the \"Users\" table"}, "as": "ROW"}`, holding(`{"if": "$ROW contains \"Ann\""}`, `Click "Delete" in $ROW`)),
		holding(`{"each": ["red", "green"]}`, `"Chose green" is shown`, holding(`{"if": "$ITEM is \"green\""}`, `Click "Missing"`)),
		`Click "green"`)
	a.job.Journey.After = listOf(`Click $UNKNOWN`, `Click "red"`)
	result := a.run(nil)
	a.expect(result, journey.Failed, "Step 5, round 2 (green), step 2, then, step 1: did not find", "accept", "red", "green", "drop 1", "drop 3", "drop 4", "red")
	if steps := result.Steps; steps[0].Branch != "then" || steps[1].Branch != "else" || steps[5].Status != journey.Skipped || !steps[7].After || steps[7].Status != journey.Passed {
		t.Errorf("got %+v", steps)
	}
}

func TestALoopIsLearntOnceAndAConditionForBothAnswers(t *testing.T) {
	a := newApp(t, palette)
	a.job.Journey.Steps = listOf(
		orElse(holding(`{"if": "the shop has run out, by the look of it"}`, holding(`{"log": "out"}`)), holding(`{"log": "in"}`)),
		holding(`{"each": ["red", "green"], "as": "COLOUR"}`, `Go for $COLOUR, somehow`))
	model := a.model(
		`condition {"checks": ["\"In stock\" is not shown"], "answer": "yes"}`,
		`condition {"checks": ["\"Sold out\" is shown"], "answer": "no"}`,
		`condition {"checks": ["\"Sold out\" is shown"], "answer": "yes"}`,
		`click {"ref": <button "red">}`+"\n"+`done {"checks": [{"value": "Chose red"}]}`)
	first := a.run(model)
	a.expect(first, journey.Passed, "", "red", "green")
	model.wasTold(1, "a guess")
	model.wasTold(2, "say the opposite")
	a.change("Sold out", "Plenty")
	second := a.run(nil)
	a.expect(second, journey.Passed, "", "red", "green")
	if logsOf(first) != "out" || logsOf(second) != "in" || len(a.recordings) != 2 {
		t.Errorf("got %q and %q, with %s", logsOf(first), logsOf(second), a.recorded())
	}
}

func TestFlowWithoutActions(t *testing.T) {
	a := newApp(t, `<h1>Twins</h1><label>Size <input value="1"></label><label>Size <input value="2"></label>`)
	page, err := pool.Open(t.Context(), a.job.Setup(), func(journey.Event) {})
	if err != nil {
		t.Fatal(err)
	}
	defer page.Close()
	log := func(text string) journey.Step { return holding(`{"log": "` + text + `"}`) }
	use := func(skill, value string) journey.Step {
		return journey.Step{Skill: skill, With: map[string]string{"X": value}}
	}
	library := map[string]journey.Journey{
		"inner": {Steps: listOf(log("$X"))},
		"outer": {Steps: listOf(use("inner", "$X+"), holding(`{"repeat": 2, "as": "N"}`, use("inner", "$X$N")), log("$X"))},
	}
	a.job.Variables = map[string]string{"X": "x", "NONE": "[]", "USERS": `[{"name": "$X"}, {"name": "Bo"}]`}
	a.job.Confined, a.job.Files = true, map[string][]byte{"u.csv": []byte("name;password\r\nAnn;hunter2-secret\r\n")}
	for _, c := range []struct {
		steps        []journey.Step
		status       journey.Status
		reason, logs string
	}{
		{listOf(use("outer", "a"), use("outer", "${X}b"), log("$X")), journey.Passed, "", "a+ a1 a2 a xb+ xb1 xb2 xb x end"},
		{listOf(holding(`{"each": "$USERS"}`, log("$name")), holding(`{"each": {"csv": "u.csv"}}`, log("$name $password")), log("$name")),
			journey.Indeterminate, "Step 3: the variable name has no value", "$X Bo Ann $password end"},
		{listOf(holding(`{"each": "$NONE", "allow_empty": true}`, log("no")), holding(`{"each": "$NONE"}`, log("no"))), journey.Failed, "Step 2: there are no items", "end"},
		{listOf(holding(`{"repeat": 2, "while": "$X is \"x\""}`, log("more"))), journey.Failed, "still holds", "more more end"},
		{listOf(orElse(holding(`{"if": "The \"Size\" field has the value \"1\""}`, log("yes")), log("no"))), journey.Indeterminate, "2 elements match", "end"},
		{listOf(orElse(holding(`{"if": {"not": "the shop has run out, by the look of it"}}`, log("yes")), log("no"))), journey.Indeterminate, "needs a model", "end"},
		{listOf(holding(`{"repeat": 1000}`, holding(`{"repeat": 1000}`))), journey.Indeterminate, "may run 10000 steps", "end"},
		{listOf(`$X is "x"`, `Expected: $NONE is empty`, log("equal"), `$X is empty`), journey.Failed, `Step 4: expected $X is empty, but it is "x"`, "equal end"},
		{listOf(holding(`{"script": "javascript", "code": "document.body.replaceChildren()"}`), holding(`{"repeat": 2, "while": "The \"More\" button is visible"}`, log("more"))), journey.Indeterminate, "proves nothing", "end"},
		{listOf(holding(`{"each": [{"X": "a"}, {"Y": "b"}]}`, log("$X"))), journey.Indeterminate, `only some items have the field "X"`, "end"},
		{listOf(log("cancel"), `Wait 20 seconds`), journey.Indeterminate, "Interrupted at step 2", "cancel end"},
		{listOf(log("fine")), journey.Indeterminate, "Clean-up step 1: the variable UNKNOWN", "fine end"},
	} {
		job, redactor := a.job, secret.NewRedactor()
		job.Journey.After = listOf(log("$UNKNOWN"), log("end"))
		if c.status == journey.Passed {
			job.Journey.After = job.Journey.After[1:]
		}
		if job.Journey.Steps, err = skills.Expand(c.steps, func(key string) (journey.Journey, bool) { return library[key], true }); err != nil {
			t.Fatal(err)
		}
		ctx, cancel := context.WithCancel(t.Context())
		result := agent.Run(ctx, job, page, agent.Options{Redactor: redactor, Emit: func(event journey.Event) {
			if noted, is := event.(journey.Evidenced); is && noted.Evidence.Caption == "cancel" {
				cancel()
			}
		}})
		cancel()
		if logs := redactor.Redact(logsOf(result)); result.Status != c.status || !strings.Contains(result.Reason, c.reason) || logs != c.logs {
			t.Errorf("got %s (%s) with %q\nwant %s (%s) with %q", result.Status, result.Reason, logs, c.status, c.reason, c.logs)
		}
	}
}

func TestNestedStepsLeaveOtherKeysAlone(t *testing.T) {
	flat := journey.Journey{Steps: listOf("Pay", "Pay")}
	nested := journey.Journey{Steps: listOf(holding(`{"repeat": 2}`, "Pay", "Pay"), "Pay", "Pay"), After: listOf("Pay")}
	keys := nested.RecordingKeys()
	if !slices.Equal(keys[1:3], flat.RecordingKeys()) || len(slices.Compact(slices.Sorted(slices.Values(keys)))) != 6 || len(nested.Recordable()) != 6 {
		t.Errorf("got %q beside %q", keys, flat.RecordingKeys())
	}
}
