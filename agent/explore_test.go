package agent_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"approxima/internal/journey"
	"approxima/internal/literal"
)

const club = `<nav><a href="/">Home</a> <a href="/help">Help</a> <a href="/join">Join</a></nav><main></main><script>
$('main').innerHTML = {
  '/': '<h1>Chess club</h1><button onclick="localStorage.liked = 1; this.textContent = \'Liked\'">Like</button>',
  '/help': '<h1>Questions</h1><p>Write to desk@club.test</p>',
  '/join': '<label>Email <input></label><label>Username <input></label><label>Password <input type=password></label>' +
    '<label>Town <input></label><button onclick="join()">Sign up</button><p role=status></p>',
}[location.pathname];
function join() {
  const [email, , password, town] = [...document.querySelectorAll('input')].map(field => field.value);
  did(password ? 'joined ' + town : 'refused');
  $('[role=status]').textContent = password ? 'Welcome, ' + email : 'A password is needed';
}
</script>`

const (
	openJoin  = `click {"ref": <link "Join">}`
	fillEmail = `fill {"ref": <field "Email">, "text": "$RANDOM_EMAIL"}`
	fillPass  = `fill {"ref": <field "Password">, "text": "$RANDOM_PASSWORD"}`
	sendForm  = `click {"ref": <button "Sign up">}`
	welcomed  = `done {"checks": [{"value": "Welcome"}]}`
)

func newGoal(t *testing.T, html, goal string) *app {
	a := newApp(t, html)
	a.job.Journey.Goal = goal
	return a
}

func calls(lines ...string) string { return strings.Join(lines, "\n") }

func skillOf(name string, steps ...string) journey.Journey {
	skill := journey.Journey{Name: name}
	for _, text := range steps {
		skill.Steps = append(skill.Steps, journey.Step{Text: text, Origin: journey.Origin{Skill: name}})
	}
	return skill
}

func (a *app) expectSteps(result journey.Result, want ...string) {
	a.t.Helper()
	if result.Discovery == nil || !slices.Equal(result.Discovery.Lines(), want) {
		found, _ := json.MarshalIndent(result.Discovery, "", " ")
		a.t.Fatalf("%s (%s) with %s\nwant:\n%s", result.Status, result.Reason, found, calls(want...))
	}
}

// validate runs what was found, with a model that may only be asked for its replies.
func (a *app) validate(found *journey.Discovery, replies ...string) journey.Result {
	a.t.Helper()
	a.job.Journey.Goal, a.job.Journey.Steps = "", nil
	for _, step := range found.Steps {
		if at := slices.IndexFunc(a.job.Skills, func(skill journey.Journey) bool { return skill.Name == step.Skill }); at >= 0 {
			a.job.Journey.Steps = append(a.job.Journey.Steps, a.job.Skills[at].Steps...)
		} else {
			a.job.Journey.Steps = append(a.job.Journey.Steps, step)
		}
	}
	a.job = a.job.ToValidate(found.Recordings)
	a.recordings = a.job.Recordings
	return a.run(a.model(replies...))
}

func TestAGoalIsWrittenBackWithoutItsDeadEnds(t *testing.T) {
	a := newGoal(t, club, "Join the club")
	a.job.Variables = map[string]string{"TOWN": "Leeds"}
	model := a.model(
		`click {"ref": <link "Help">}`, `click {"ref": <link "Home">}`, openJoin,
		calls(`fill {"ref": <field "Email">, "text": "ann@example.com"}`),
		calls(fillEmail, `fill {"ref": <field "Username">, "text": "ann"}`),
		calls(`fill {"ref": <field "Town">, "text": "York"}`, `fill {"ref": <field "Town">, "text": "Leeds"}`, sendForm),
		calls(`dead_end {"actions": [7]}`, `fill {"ref": <field "Password">, "text": "Tr0ub4dor"}`),
		calls(fillPass, sendForm, welcomed))
	result := a.run(model)
	a.expectSteps(result, `Click the "Join" link`, `Enter $RANDOM_EMAIL in the "Email" field`, `Enter $TOWN in the "Town" field`,
		`Enter $RANDOM_PASSWORD in the "Password" field`, `Click the "Sign up" button`, `I should see "Welcome"`)
	model.wasTold(0, "YOUR GOAL: Join the club", "$TOWN")
	model.wasTold(4, "Use $RANDOM_EMAIL")
	model.wasTold(5, "Use $RANDOM_USERNAME")
	model.wasTold(7, "a password is not written")
	if tried := calls(result.Discovery.Tried...); strings.Count(tried, "(dead end)") != 4 || len(model.audits) != 1 || strings.Contains(model.audits[0].text, `Click the "Help"`) {
		t.Errorf("tried:\n%s\naudits: %+v", tried, model.audits)
	}
	if replayed := a.run(nil); replayed.Status != journey.Passed || replayed.Steps[0].By != journey.ByReplay {
		t.Errorf("the goal's recording: %+v", replayed)
	}
	a.expect(a.validate(result.Discovery), journey.Passed, "", "joined Leeds")

	a.change(">Sign up<", ">Enrol<")
	a.expect(a.run(a.model()), journey.Failed, "Sign up")
}

func TestARoundTripThatLeftATraceIsKept(t *testing.T) {
	a := newGoal(t, club, "Like the club, and find its address")
	result := a.teach(`click {"ref": <button "Like">}`, `click {"ref": <link "Home">}`, calls(`click {"ref": <link "Help">}`, `done {"checks": [{"value": "desk@club.test"}]}`))
	a.expectSteps(result, `Click the "Like" button`, `Click the "Home" link`, `Click the "Help" link`, `I should see "desk@club.test"`)
}

func TestAGoalNeedsChecksThatProveIt(t *testing.T) {
	a := newGoal(t, club, "Join the club")
	model := a.model(calls(openJoin, `done {"checks": []}`), `done {"checks": [{"value": "Help"}]}`,
		`done {"checks": [{"value": "Username"}]}`, `verdict {"answer": "no", "reason": "only the form has opened"}`, giveUp)
	result := a.run(model)
	a.expect(result, journey.Failed, "I give up")
	model.wasTold(1, "Give at least one")
	model.wasTold(2, "held before you acted")
	model.wasTold(4, "only the form has opened")
	if found := result.Discovery; found.Found() || !slices.Equal(found.Tried, []string{`Click the "Join" link`}) || len(a.recordings) > 0 {
		t.Errorf("got %+v, and recordings %s", found, a.recorded())
	}
}

func TestADeadEndIsNoProof(t *testing.T) {
	a := newGoal(t, club, "Find the club's address")
	model := a.model(calls(`click {"ref": <link "Help">}`, `milestone {"checks": [{"value": "desk@club.test"}]}`, `dead_end {"actions": [1, 2]}`, `done {"checks": [{"value": "Home"}]}`), giveUp)
	a.expect(a.run(model), journey.Failed, "I give up")
	model.wasTold(1, "marked as a dead end")
}

func TestAProofNeedsAnActionThatIsKept(t *testing.T) {
	a := newGoal(t, club, "Like the club")
	model := a.model(calls(`click {"ref": <button "Like">}`, `dead_end {"actions": [1]}`, `done {"checks": [{"value": "Liked"}]}`), giveUp)
	a.expect(a.run(model), journey.Failed, "I give up")
	model.wasTold(1, "marked as a dead end")
}

const projectBoard = `<h1>Projects</h1><label>Name <input></label><p></p>
<button onclick="did('added'); $('p').textContent = $('input').value; $('h1').textContent = 'Created'">Add</button>`

func addProject(name string) string {
	return calls(`fill {"ref": <field "Name">, "text": "`+name+`"}`, `click {"ref": <button "Add">}`, `done {"checks": [{"value": "`+name+`"}]}`)
}

func TestATextThatAnEarlierRunLeftIsNoProof(t *testing.T) {
	a := newGoal(t, projectBoard, "Create the project Apollo")
	model := a.model(addProject("Apollo"), `done {"checks": [{"value": "Apollo"}, {"value": "Created"}]}`)
	a.expectSteps(a.run(model), `Enter "Apollo" in the "Name" field`, `Click the "Add" button`, `I should see "Apollo"`, `I should see "Created"`)
	model.wasTold(1, "the next run would find")
}

func TestATextThatIsNewEachTimeIsProof(t *testing.T) {
	a := newGoal(t, projectBoard, "Create a project")
	if result := a.teach(addProject("Project $RANDOM_STRING")); !result.Discovery.Found() {
		t.Errorf("got %s: %s", result.Status, result.Reason)
	}
}

func TestALongGoalOutlivesAConversation(t *testing.T) {
	a := newGoal(t, `<p id=n>Count 0</p><button onclick="did('add'); n.textContent = 'Count ' + (+n.textContent.slice(6) + 1)">Add</button>`, `Count to "Count 13"`)
	replies := slices.Repeat([]string{`click {"ref": <button "Add">, "why": "One more"}`}, 13)
	replies[1] += "\n" + `milestone {"checks": [{"value": "Count 2"}]}`
	model := a.model(append(replies, `done {"checks": [{"value": "Count 13"}]}`)...)
	result := a.run(model)
	add := []string{`Click the "Add" button`}
	a.expectSteps(result, slices.Concat(add, add, []string{`I should see "Count 2"`}, slices.Repeat(add, 11), []string{`I should see "Count 13"`})...)
	model.wasTold(12, "YOUR GOAL", `13. Click the "Add" button — One more`)
}

func TestASkillIsRunAsOneAction(t *testing.T) {
	a := newGoal(t, club, "Become a member")
	a.job.Skills = []journey.Journey{
		skillOf("Leave", `I should see "Leave"`),
		skillOf("Fill in the form", "Go to /join", `Enter "s3cret-words" in the Password field`, "Make up an address"),
	}
	model := a.model(`skill {"name": "Leave"}`, `skill {"name": "fill in the form"}`,
		calls(fillEmail, `done {"checks": [{"ref": <field "Email">, "subject": "value", "value": "$RANDOM_EMAIL"}]}`), calls(sendForm, welcomed))
	result := a.run(model)
	a.expectSteps(result, "skill: Fill in the form", `Click the "Sign up" button`, `I should see "Welcome"`)
	model.wasTold(0, `"Fill in the form": Go to /join; Enter "$TYPED_PASSWORD"`)
	model.wasTold(1, "the skill stopped at its step 1")
	if result.ModelCalls != 5 || result.Steps[0].ModelCalls != 5 {
		t.Errorf("%d calls, of which the step has %d", result.ModelCalls, result.Steps[0].ModelCalls)
	}
	a.expect(a.validate(result.Discovery), journey.Passed, "", "joined ")
}

func TestStepsThatMatchASkillCollapse(t *testing.T) {
	a := newGoal(t, club, "Join the club")
	a.job.Skills = []journey.Journey{skillOf("Register", "Go to /join", "Type $RANDOM_EMAIL into Email", "Fill Password with $RANDOM_PASSWORD", "Press the Sign up button", `The URL contains "join"`)}
	result := a.teach(openJoin, calls(fillEmail, fillPass, sendForm, welcomed))
	a.expectSteps(result, "skill: Register", `I should see "Welcome"`)
	a.expect(a.validate(result.Discovery), journey.Passed, "", "joined ")
}

func TestWhatTheReaderCannotTakeIsCarriedAsARecording(t *testing.T) {
	a := newGoal(t, `<button onclick="this.remove()">Accept cookies</button><p>Total: <b id=n>3</b></p><p>Tax: <b>1</b></p>
		<button onclick="did('add'); n.textContent = 5">Add two</button>`, "Add two to the total")
	a.job.Journey.Expect.Text = "The sum looks about right"
	result := a.teach(calls(`click {"ref": <button "Accept cookies">, "optional": true}`, `remember {"ref": <"Tax>, "as": "TAX"}`,
		`remember {"ref": <"Total>, "as": "BEFORE", "pattern": "(\\d+)"}`, `click {"ref": <button "Add two">}`),
		`done {"checks": [{"ref": <"Total>, "value": "= $BEFORE + 2"}, {"subject": "looks", "value": "a total is shown"}]}`, `verdict {"answer": "yes"}`,
		`done {"checks": [{"value": "Total: 5"}]}`)
	t.Log(calls(result.Discovery.Lines()...))
	if found := result.Discovery; len(found.Steps) != 5 || len(found.Recordings) != 5 {
		t.Fatalf("got %+v", found)
	}
	for _, recording := range result.Discovery.Recordings {
		if _, refusal := literal.Read(recording.Step); refusal == nil {
			t.Errorf("without its recording, %s would be read as something else", recording.Step)
		}
	}
	a.expect(a.validate(result.Discovery, `verdict {"answer": "yes"}`), journey.Passed, "", "add")
	a.change("= 5", "= 6")
	a.expect(a.run(a.model()), journey.Failed, "Step 4", "add")
}

func TestNoPasswordIsWrittenBack(t *testing.T) {
	a := newGoal(t, club, "Join as desk@club.test with hunter-22, then try a short one, then $CODE")
	a.job.Variables, a.job.Secrets = map[string]string{"CODE": "open-sesame-9"}, []string{"CODE"}
	const short = `fill {"ref": <field "Password">, "text": "q7x"}`
	result := a.teach(openJoin, calls(`fill {"ref": <field "Email">, "text": "desk@club.test"}`, `fill {"ref": <field "Password">, "text": "hunter-22"}`, sendForm, short),
		calls(short, sendForm, `fill {"ref": <field "Town">, "text": "$CODE"}`, welcomed))
	text := calls(result.Discovery.Lines()...)
	for _, password := range []string{"hunter-22", "q7x", "open-sesame"} {
		if strings.Contains(text, password) || !strings.Contains(text, "Enter $TYPED_PASSWORD") {
			t.Errorf("the steps are:\n%s", text)
		}
	}
	if span := result.Discovery.Passwords["TYPED_PASSWORD"]; a.job.Journey.Goal[span[0]:span[1]] != "hunter-22" {
		t.Errorf("the password is said to be at %v", span)
	}
}

func TestAFoundCheckKeepsASelectorOnlyWhereItNeedsOne(t *testing.T) {
	a := newGoal(t, `<h1>Desk</h1><p class="hint">Ask for a locker</p>
<button onclick="$('.result').textContent = 'Request sent today'; $('.detail').textContent = 'You get a locker soon'">Ask</button>
<p class="result"></p><hr><p class="detail"></p>`, "Get a locker")
	result := a.run(a.model(`click {"ref": <button "Ask">}`,
		`done {"checks": [{"ref": <"Request sent>, "value": "Request sent"}, {"ref": <"You get>, "value": "a locker"}]}`))
	a.expectSteps(result, `Click the "Ask" button`, `I should see "Request sent"`, `The element with selector ".detail" contains "a locker"`)
}

func TestAnErrorThatQuotesWhatWasEnteredIsNoProof(t *testing.T) {
	a := newGoal(t, `<h1>Projects</h1><p class="newest"></p><hr><label>Name <input></label>
<button onclick="$('.newest').textContent = 'Added ' + $('input').value; $('input').value = ''">Add</button><p role=alert></p>`, "Create a project")
	result := a.teach(calls(`fill {"ref": <field "Name">, "text": "Apollo"}`, `click {"ref": <button "Add">}`),
		`done {"checks": [{"ref": <"Added Apollo>, "value": "Apollo"}]}`)
	a.change(`$('.newest').textContent = 'Added '`, `$('[role=alert]').textContent = 'Could not add '`)
	if broken := a.validate(result.Discovery); broken.Status != journey.Failed {
		t.Errorf("on a broken page, %q came to %s", result.Discovery.Lines(), broken.Status)
	}
}
