package agent_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/pquerna/otp/totp"

	"approxima/internal/journey"
)

const (
	userName   = "ann@example.com"
	password   = "Plum-Kettle-42"
	totpSecret = "JBSWY3DPEHPK3PXP"
	plainForm  = `<form onsubmit="return attempt(this.u.value, this.p.value)"><label>Email <input name=u></label>
		<label>Password <input name=p type=password></label><button>Log in</button></form><p id=said></p>`
	members = `<h1>Orders</h1><button onclick="leave()">Log out</button><button onclick="leave()">Save</button>
		<form><h2>Colleague</h2><input name=username><input type=password><button>Create user</button></form>`
)

// newGuardedApp shows door to a visitor and members to whoever has its cookie.
func newGuardedApp(t *testing.T, door string, steps ...string) *app {
	a := newApp(t, `<body><template id=door>`+door+`</template><template id=members>`+members+`</template><script>
		const welcome = () => { document.cookie = 'session=f81d4fae7dec11d0a765; path=/'; top.location.href = '/' };
		const leave = () => { document.cookie = 'session=; path=/; max-age=0'; location.href = '/' };
		function attempt(user, password, next = welcome) {
			did(user + ' ' + password);
			if (password === '`+password+`') next(); else $('#said').textContent = 'Wrong password ' + password + ' for ' + user;
			return false;
		}
		document.body.append(document.importNode($(document.cookie.includes('f81d4fae') ? '#members' : '#door').content, true));
	</script>`, steps...)
	a.job.Timeout = 4 * time.Second
	a.job.Credential = &journey.Credential{Name: "staff", Username: userName, Password: password}
	return a
}

func (a *app) steps(texts ...string) {
	a.job.Journey.Steps = nil
	for _, text := range texts {
		a.job.Journey.Steps = append(a.job.Journey.Steps, journey.Step{Text: text})
	}
}

func (a *app) failedSignIn(status journey.Status, submitted bool) {
	a.t.Helper()
	failures := eventsOf[journey.SignInFailed](a)
	if len(failures) != 1 || failures[0].Status != status || failures[0].Submitted != submitted || len(eventsOf[journey.SignedIn](a)) > 0 {
		a.t.Fatalf("got %+v, want one failure that is %s, submitted %t", failures, status, submitted)
	}
}

const sent = userName + " " + password

func TestALoginIsMadeReusedAndFoundExpired(t *testing.T) {
	a := newGuardedApp(t, plainForm, `"Orders" is shown`)
	a.expect(a.run(nil), journey.Passed, "", sent)
	login := eventsOf[journey.SignedIn](a)[0].Login
	if left := a.redactor.Redact(password + " f81d4fae7dec11d0a765 " + userName); left != "$PASSWORD $LOGIN "+userName {
		t.Errorf("redaction leaves %q", left)
	}

	a.job.Login = &login
	a.steps(`Click "Log out"`, `"Orders" is not shown`, `"Email" is shown`)
	a.expect(a.run(nil), journey.Passed, "")
	a.steps(`Click "Save"`, `"Error" is not shown`, `"Log in" is shown`)
	a.expect(a.run(nil), journey.Failed, "Session expired or login required at step 2")
	a.steps(`Click "Save"`)
	a.expect(a.run(nil), journey.Failed, "Session expired or login required at step 1")
	// The model has no replies, so asking it fails the test.
	a.steps(`Click "Save"`, "Deal with the oldest order")
	a.expect(a.run(a.model()), journey.Failed, "Session expired or login required at step 2")

	a.change("includes('f81d4fae')", "includes('another')")
	result := a.run(nil)
	if a.expect(result, journey.Indeterminate, "has expired"); len(eventsOf[journey.LoginExpired](a)) != 1 || result.Steps[0].Status != journey.Skipped {
		t.Errorf("no expiry before the first step: %+v", result)
	}
}

func TestABadLoginIsSentOnceAndNamesNobody(t *testing.T) {
	a := newGuardedApp(t, plainForm, `"Orders" is shown`)
	a.job.Credential.Password = "Not-The-One-7"
	result := a.run(a.model())
	a.expect(result, journey.Failed, `Login failed: the page said "Wrong password $PASSWORD for $USERNAME"`, userName+" Not-The-One-7")
	if a.failedSignIn(journey.Failed, true); result.Screenshot == "" || result.Steps[0].Status != journey.Skipped {
		t.Errorf("want a screenshot and no step: %+v", result)
	}

	a.job.Credential = &journey.Credential{Name: "staff"}
	a.expect(a.run(nil), journey.Indeterminate, "approxima credential capture staff")
	a.failedSignIn(journey.Indeterminate, false)
}

func TestAGermanSignInOfThreeStagesBehindALinkAndABanner(t *testing.T) {
	a := newGuardedApp(t, `<a href="#" onclick="$('#one').hidden = false">Anmelden</a>
		<form><input type=search><button>Suchen</button></form>
		<form><input type=email><input type=password autocomplete=new-password><button>Los</button></form>
		<form id=one hidden onsubmit="this.hidden = true; $('#two').hidden = false; return false"><input id=u autocomplete=username><button>Weiter</button></form>
		<form id=two hidden onsubmit="return attempt($('#u').value, this.p.value, () => { this.hidden = true; $('#three').hidden = false })">
			<input name=p type=password><button>Weiter</button></form>
		<form id=three hidden oninput="const code = [...this.elements].map(box => box.value).join(''); if (code.length === 6) { did(code); welcome() }">`+
		strings.Repeat(`<input maxlength=1>`, 6)+`</form>
		<div style="position: fixed; inset: 0; background: white">Wir nutzen Cookies <button onclick="this.parentNode.remove()">Akzeptieren</button></div>`, `"Orders" is shown`)
	a.job.Credential.TOTP = "otpauth://totp/Shop:ann?period=2&secret=" + totpSecret
	began := time.Now()
	result := a.run(nil)
	if len(a.effects) != 2 {
		t.Fatalf("%s, with effects %q", result.Reason, a.effects)
	}
	code := a.effects[1]
	a.expect(result, journey.Passed, "", sent, code)
	elapsed := time.Since(began)
	if valid, _ := totp.ValidateCustom(code, totpSecret, began, totp.ValidateOpts{Period: 2, Digits: 6, Skew: uint(elapsed/time.Second) + 1}); !valid || a.redactor.Redact(code) != "$TOTP" {
		t.Errorf("the code %s is wrong, or no secret", code)
	}
}

func TestAFramedFormOfAnotherHostNeedsThatHostNamed(t *testing.T) {
	a := newGuardedApp(t, `<div id=host></div><script>
		if (window === top) {
			addEventListener('message', event => attempt(...event.data));
			$('#host').innerHTML = '<iframe src="' + OTHER_SITE + '/provider"></iframe>';
		} else {
			const root = $('#host').attachShadow({mode: 'open'});
			root.innerHTML = '<input type=email><input type=password><button>Sign in</button>';
			root.lastChild.onclick = () => top.postMessage([root.children[0].value, root.children[1].value], '*');
		}</script>`, `"Orders" is shown`)
	a.expect(a.run(nil), journey.Indeterminate, "add it to the credential's hosts")
	a.failedSignIn(journey.Indeterminate, false)
	a.job.Credential.Hosts = []string{"localhost"}
	a.steps("Go to "+a.otherSite(), `Type "`+password+`" into the password field`)
	a.expect(a.run(nil), journey.Indeterminate, "a secret may not be typed on localhost", sent)
}

func TestASkillOrAModelSignsInWhereTheFormIsNotUnderstood(t *testing.T) {
	a := newGuardedApp(t, strings.Replace(plainForm, "<button>", `<label>Company <input name=c></label><button>`, 1), `"Orders" is shown`)
	a.expect(a.run(nil), journey.Indeterminate, "give the credential a skill")

	model := a.model(fmt.Sprintf("%s\n%s\n%s",
		`fill {"ref": <field "Email">, "text": "$USERNAME"}`, `fill {"ref": <field "Password">, "text": "$PASSWORD"}`, `click {"ref": <button "Log in">}`),
		`done {"checks": [{"subject": "text", "compare": "contains", "value": "Orders"}]}`)
	a.expect(a.run(model), journey.Passed, "", sent)
	if told := fmt.Sprint(model.requests[0].text, model.requests[1].text, a.recorded()); strings.Contains(told, userName) || strings.Contains(told, password) {
		t.Errorf("the account is given away in %s", told)
	}
	a.expect(a.run(nil), journey.Passed, "", sent)

	a.job.Credential.Skill = &journey.Journey{Name: "Enter", Steps: []journey.Step{
		{Text: `Type $USERNAME into "Email"`}, {Text: `Type $PASSWORD into "Password"`}, {Text: `Click "Log in"`},
	}}
	a.job.Credential.Check = `"Invoices" is shown`
	a.expect(a.run(nil), journey.Failed, "Login failed: after signing in, the credential's check does not hold", sent)
	a.job.Credential.Password = "Not-The-One-7"
	a.expect(a.run(nil), journey.Failed, `Login failed: the page said "Wrong password`, userName+" Not-The-One-7")
}

func TestAPublicPageThatOffersASignInIsSignedOut(t *testing.T) {
	a := newGuardedApp(t, `<h1>Orders</h1><a href="#" onclick="$('dialog').showModal()">Log in</a><dialog>`+plainForm+`</dialog>`, `Click "Save"`, `"Error" is not shown`)
	a.expect(a.run(nil), journey.Failed, "Session expired or login required at step 2", sent)
	a.job.Login = &eventsOf[journey.SignedIn](a)[0].Login
	a.change("includes('f81d4fae')", "includes('another')")
	a.expect(a.run(nil), journey.Indeterminate, `has expired: the page offers "log in"`)
}
