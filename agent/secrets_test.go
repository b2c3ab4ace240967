package agent_test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"

	"approxima/internal/journey"
)

const token = `Zq9/x&"k 7+Wv`

const tokenForm = `<label>Key <input></label><button onclick="did($('input').value); show($('input').value)">Enter</button><p id="note"></p>
<script>function show(key) { $('#note').textContent = 'You are in'; }</script>`

const enterToken = `fill {"ref": <field>, "text": "$TOKEN"}
click {"ref": <button "Enter">}
done {"checks": [{"value": "You are in"}]}`

// echoing shows the key in every form, where an outline, a target or its signals may pick it up.
const echoing = `const forms = [key, encodeURIComponent(key), JSON.stringify(key), btoa(key)];
history.pushState(0, '', '?' + new URLSearchParams({key})); document.title = key;
for (const form of forms) for (const tag of ['h2', 'button']) document.body.appendChild(document.createElement(tag)).textContent = 'Copy ' + form;
document.body.insertAdjacentHTML('beforeend', '<button onclick="this.after(\'Goodbye\')">Leave</button>');
$('#note').textContent =`

const leave = `click {"ref": <button "Leave">}` + "\n" + `done {"checks": [{"value": "Goodbye"}]}`

func expectHidden(t *testing.T, where, text, value string) {
	t.Helper()
	escaped, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	// The value's start is the same in most encodings, and also gives away a cut one.
	for _, form := range []string{value[:3], url.QueryEscape(value), strings.Trim(string(escaped), `"`), base64.RawStdEncoding.EncodeToString([]byte(value))[:12]} {
		if strings.Contains(text, form) {
			t.Errorf("%s holds %s: %s", where, form, text)
			return
		}
	}
}

func (a *app) expectKeptHome(model *scripted, value string) {
	a.t.Helper()
	for index, sent := range slices.Concat(model.requests, model.audits) {
		expectHidden(a.t, fmt.Sprint("request ", index+1), sent.text, value)
	}
	if len(a.recordings) == 0 {
		a.t.Error("nothing was recorded")
	}
	// The runner stores recordings through the run's redactor, so the replay that follows gets them that way too.
	for key, recording := range a.recordings {
		stored := journey.Recording{Key: key, Step: a.redactor.Redact(recording.Step), Literal: recording.Literal}
		for _, op := range recording.Plan {
			stored.Plan = append(stored.Plan, op.Rewritten(a.redactor.Redact))
		}
		a.recordings[key] = stored
	}
	expectHidden(a.t, "a recording", a.recorded(), value)
}

func TestASecretIsInNoRequestAndNoRecording(t *testing.T) {
	a := newApp(t, tokenForm, "Get in with $TOKEN somehow and verify that it worked", "Get out somehow")
	a.change("$('#note').textContent =", echoing)
	a.job.Variables, a.job.Secrets = map[string]string{"TOKEN": token}, []string{"TOKEN"}
	model := a.model(enterToken, `look {"text": "Copy"}`, leave)
	a.expect(a.run(model), journey.Passed, "", token)
	a.expectKeptHome(model, token)
	a.job.Variables["TOKEN"] = "An0ther-key"
	a.expect(a.run(nil), journey.Passed, "", "An0ther-key")
}

func TestATypedPasswordIsInNoRequestAndNoRecording(t *testing.T) {
	t.Parallel()
	const password = "Zq9/x&k7+Wv"
	enter := strings.Replace(enterToken, "$TOKEN", "$TYPED_PASSWORD", 1)
	for name, c := range map[string]struct {
		step    string
		replies []string
	}{
		"by a literal step": {`Enter "` + password + `" in the Key field and click "Enter"`, []string{leave}},
		"by the model":      {`Get in somehow with the password "` + password + `"`, []string{enter, leave}},
	} {
		t.Run(name, func(t *testing.T) {
			a := newApp(t, tokenForm, c.step, "Get out somehow")
			a.change("<input>", `<input type="password">`)
			a.change("$('#note').textContent =", strings.Replace(echoing, "forms) for", "forms.slice(0, 1)) for", 1))
			model := a.model(c.replies...)
			a.expect(a.run(model), journey.Passed, "", password)
			a.expectKeptHome(model, password)
			a.expect(a.run(nil), journey.Passed, "", password)
		})
	}
}

func TestASecretIsMaskedInEveryPicture(t *testing.T) {
	t.Parallel()
	// The value is the page's only red text. The run in which it is no secret shows that the test can see it.
	const page = `<style>input, b, select { color: red; font: bold 40px sans-serif; caret-color: black }</style>` + tokenForm
	for name, secrets := range map[string][]string{"a secret": {"TOKEN"}, "no secret": nil} {
		t.Run(name, func(t *testing.T) {
			a := newApp(t, page, "Get in with $TOKEN somehow")
			a.change("$('#note').textContent =", "for (const form of [key, btoa(key).replace(/=/g, ''), encodeURIComponent(key)]) document.body.appendChild(document.createElement('b')).textContent = form + ' '; const menu = document.body.appendChild(document.createElement('select')); Promise.resolve().then(() => menu.add(new Option(key))); $('#note').textContent =")
			a.job.Variables, a.job.Secrets = map[string]string{"TOKEN": token}, secrets
			a.keepsPictures = true
			calls := strings.Split(enterToken, "\n")
			model := a.model(calls[0], calls[1], `crop {"x": 0, "y": 0}`, giveUp)
			a.expect(a.run(model), journey.Failed, "I give up", token)
			pictures := map[string][][]byte{}
			for _, sent := range model.requests {
				pictures["the model"] = append(pictures["the model"], sent.pictures...)
			}
			for _, pictured := range eventsOf[journey.Pictured](a) {
				pictures["the report"] = append(pictures["the report"], pictured.JPEG)
			}
			for _, sink := range []string{"the model", "the report"} {
				shown := slices.IndexFunc(pictures[sink], func(picture []byte) bool { return !redArea(decoded(t, picture)).Empty() })
				if len(pictures[sink]) == 0 || (shown >= 0) != (secrets == nil) {
					t.Errorf("of %d pictures for %s, the first that shows the value has the index %d", len(pictures[sink]), sink, shown)
				}
			}
		})
	}
}

func TestASecretThatIsAnOrdinaryWordChangesNoVerdict(t *testing.T) {
	a := newApp(t, `<h1>Administration</h1><button onclick="did('open'); $('#note').textContent = 'Admin tools ready'">Admin tools</button><p id="note"></p>`,
		"Get at the tools somehow", `"Admin tools ready" is shown`)
	a.job.Variables, a.job.Secrets = map[string]string{"LOGIN": "admin"}, []string{"LOGIN"}
	model := a.model(`click {"ref": <button "$LOGIN tools">}` + "\n" + `done {"checks": [{"value": "$LOGIN tools ready"}]}`)
	a.expect(a.run(model), journey.Passed, "", "open")
	model.wasTold(0, "Administration")
	a.expect(a.run(nil), journey.Passed, "", "open")
	a.change("Admin tools ready", "Guest tools ready")
	a.expect(a.run(nil), journey.Failed, "Step 1", "open")
}

func TestASecretThatAFieldRegroupsIsMasked(t *testing.T) {
	t.Parallel()
	const page = `<style>input { color: red; font: bold 40px sans-serif; caret-color: black }</style>
<label>Card <input oninput="this.value = this.value.replaceAll(' ', '').replace(/(....)(?=.)/g, '$1 ')"></label><button>Pay</button>`
	for name, secrets := range map[string][]string{"a secret": {"CARD"}, "no secret": nil} {
		t.Run(name, func(t *testing.T) {
			a := newApp(t, page, `Enter $CARD in the Card field`, `Click "Pay"`, "Give up")
			a.job.Variables, a.job.Secrets = map[string]string{"CARD": "4000123456789010"}, secrets
			model := a.model(giveUp)
			a.expect(a.run(model), journey.Failed, "I give up")
			if shown := !redArea(decoded(t, model.requests[0].pictures[0])).Empty(); shown != (secrets == nil) {
				t.Errorf("the picture shows the number: %t", shown)
			}
		})
	}
}
