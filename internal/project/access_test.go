package project

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"approxima/internal/catalog"
	"approxima/internal/journey"
)

func signedIn(settings string) files {
	return files{"approxima.yaml": settings, "a.yaml": "goal: A\ncredential: customer", "skills/sign-in.yaml": "name: Sign in\nstart: /in\nexpect: Hi"}
}

func (f files) onDisk(t *testing.T) string {
	root := t.TempDir()
	for name, text := range f {
		file := filepath.Join(root, name)
		if os.MkdirAll(filepath.Dir(file), 0o700) != nil || os.WriteFile(file, []byte(text), 0o600) != nil {
			t.Fatal("cannot write", file)
		}
	}
	return root
}

func secretValues(job journey.Job) (values []string) {
	for _, name := range job.Secrets {
		values = append(values, job.Variables[name])
	}
	slices.Sort(values)
	return values
}

func TestAJobGetsItsCredentialAndConnection(t *testing.T) {
	job := signedIn(`
environments:
  preview:
    basic_auth: {username: team, password: 012345}
    headers: {Authorization: Bearer t0ken, X-Preview: $PREVIEW, X-Stage: $STAGE, X-Team: qa}
    proxy: socks5://me:$PROXY_KEY@proxy.example:1080
    self_signed: yes
credentials:
  Customer:
    login: /$STAGE/in
    skill: sign-in
    username: $EMAIL
    password: ${PIN}
    totp: jbsw y3dp ehpk 3pxp
    check: $USERNAME is shown
    hosts: SSO.example, b.example
    max_sessions: 2
  unused: {username: $UNSET, password: $UNSET}
`).job(t, Options{Variables: map[string]string{"EMAIL": "a@b.c", "PIN": "$EMAIL", "PREVIEW": "x81-k3j9-77", "STAGE": "beta", "PROXY_KEY": "p@ss/:%"}})
	got := *job.Credential
	if got.Skill.Name != "Sign in" || got.Skill.Steps[0].Text != "Go to /in" {
		t.Errorf("the skill is %+v", got.Skill)
	}
	got.ID, got.Skill = "", nil
	if !reflect.DeepEqual(got, journey.Credential{
		Name: "Customer", Login: "/beta/in", Username: "a@b.c", Password: "$EMAIL", TOTP: "jbsw y3dp ehpk 3pxp",
		Inputs: map[string]string{}, Check: "$USERNAME is shown", Hosts: []string{"sso.example", "b.example"}, MaxSessions: 2,
	}) || !reflect.DeepEqual(job.Connection, journey.Connection{
		BasicAuth: journey.BasicAuth{Username: "team", Password: "012345"}, SelfSigned: true, Proxy: "socks5://me:p%40ss%2F%3A%25@proxy.example:1080",
		Headers: map[string]string{"Authorization": "Bearer t0ken", "X-Preview": "x81-k3j9-77", "X-Stage": "beta", "X-Team": "qa"},
	}) {
		t.Errorf("got %+v and %+v", got, job.Connection)
	}
	if got := secretValues(job); !slices.Equal(got, []string{"$EMAIL", "012345", "jbsw y3dp ehpk 3pxp", "p@ss/:%", "t0ken", "x81-k3j9-77"}) {
		t.Errorf("the secrets are %q", got)
	}
}

func TestAPasswordIsReadAsTyped(t *testing.T) {
	for typed, want := range map[string]string{
		"pa$$word": "", "pa$word": "", "$$ecret": "", "012345": "", "yes": "", "1e3": "", "null": "", "a#b": "", "0x1F": "", "$1": "", "' a '": " a ",
	} {
		if want == "" {
			want = typed
		}
		job := signedIn("variables: {CUSTOMER_PASSWORD: other}\ncredentials:\n  customer:\n    password: "+typed).job(t, Options{})
		if job.Credential.Password != want || !slices.Equal(secretValues(job), []string{want}) || job.Variables["CUSTOMER_PASSWORD"] != "other" {
			t.Errorf("%s gave %+v with %q", typed, job.Credential, job.Variables)
		}
	}
	for typed, want := range map[string]string{"http://me:a%40b@p:1": "a@b", "$WHOLE": "c@d", "http://me@p:1": "", "http://p:1": ""} {
		job := files{"a.yaml": "goal: A", "approxima.yaml": "environments:\n  a:\n    proxy: " + typed}.job(t, Options{Variables: map[string]string{"WHOLE": "http://me:c%40d@p:1"}})
		if got := strings.Join(secretValues(job), ""); got != want || typed != "$WHOLE" && job.Connection.Proxy != typed {
			t.Errorf("%s gave %s with the secret %q", typed, job.Connection.Proxy, got)
		}
	}
}

func TestBadAccessIsExplainedWithoutItsSecrets(t *testing.T) {
	const credential, environment, suite = "credentials:\n  customer:\n    ", "credentials: {customer: {}}\nenvironments:\n  a:\n    ", "credentials: {customer: {}}\nsuites:\n  a:\n    "
	for text, want := range map[string]string{
		credential + "password: $hush1":                                       `:3: password of the credential "customer" begins with "$"`,
		credential + "password: $PASSWORD":                                    ":3: …needs $PASSWORD, which has no value",
		credential + "check: $WHO is shown":                                   ":3: …needs $WHO",
		credential + "password: hush${A}":                                     ":3: …mixes the two",
		credential + "password: *hush":                                        ":3: …leading *…single quotes",
		credential + "password: #hush":                                        ":3: …as a comment",
		credential + "password: hush: 1":                                      ":3: …before the colon",
		credential + "password:hush":                                          ":2: customer must hold keys",
		credential + "password:\n      @hush":                                 ":4: …leading @",
		credential + "password: |\n      hush":                                ":3: …line break",
		credential + "password: a\n    totp: hush1":                           ":4: totp: This is not an authenticator's secret",
		credential + "password: a\n    totp: 234567":                          ":4: totp: This is not",
		credential + "password: a\n    totp: $BAD":                            ":4: totp of the credential…is not",
		credential + "password: $LINES":                                       ":3: …$LINES, which holds a line break",
		credential + "username: a":                                            ":2: password: A user name needs a password",
		credential + "username: a\n    pasword: hush":                         `:4: …Did you mean "password"?`,
		credential + "skill: Sing in":                                         `:3: …Did you mean "Sign in"?`,
		credential + "login: file:///a":                                       ":3: login: Give a path",
		credential + "hosts: [https://a]":                                     ":3: hosts: ",
		credential + "max_sessions: 0":                                        ":3: max_sessions: Give a whole number",
		"credentials: {customer: {password: a,hush}}":                         ":1: …holds a comma",
		"credentials: {customer: {password: !hush}}":                          ":1: …single quotes",
		"credentials: {customer: {}, Customer: {}}":                           ":1: another credential",
		environment + "headers:\n      A: b\n      Bearer hush: c":            ":6: headers: A header's name",
		environment + "headers:\n      X-A: \"hush\\nB: c\"":                  ":5: headers.X-A: …line break",
		environment + "headers:\n      X-A: $LINES":                           ":5: headers.X-A of the environment…line break",
		environment + "headers:\n      X-A: %hush":                            ":5: …single quotes",
		environment + "headers: {Host: a}":                                    ":4: …sets this header itself",
		environment + "headers: {A: b, a: c}":                                 ":4: …given twice",
		environment + "proxy: ftp://me:hush@a":                                ":4: proxy: This is not",
		environment + "proxy: $BAD":                                           ":4: proxy of the environment…is not",
		environment + "basic_auth: me:hush":                                   ":4: basic_auth must hold keys",
		environment + "basic_auth: {username: 'me:hush'}":                     ":4: …cannot hold a colon",
		suite + "journeys: [{journey: a.yaml, credential: b}]":                `:4: unknown credential "b"`,
		suite + "journeys: [{credential: customer}]":                          ":4: the entry names no journey",
		suite + "journeys: [a.yaml, {journey: a.yaml, credential: customer}]": ":4: the suite already lists",
		suite + "notify:\n    - webhook: hush":                                ":5: webhook: ",
		suite + "notify:\n    - email: a@b.c\n      when: never":              ":6: when: ",
		"credentials: {customer: {}}\ntime_limit: 0":                          ":2: time_limit",
	} {
		_, err := signedIn(text).load(Options{Variables: map[string]string{"BAD": "hush!", "LINES": "hush\r\nB: c"}})
		if wantProblems(t, err, "approxima.yaml"+want); err != nil && strings.Contains(err.Error(), "hush") {
			t.Errorf("the secret is in: %v", err)
		}
	}
}

func TestAnUnsetVariableStopsOnlyTheJourneysThatSignInWithIt(t *testing.T) {
	tree := signedIn("credentials: {customer: {password: $PASSWORD, totp: $KEY}}")
	tree["b.yaml"], tree["c.yaml"] = "goal: B", "goal: C\ncredential: customer\ndisabled: true"
	for options, want := range map[*Options]int{{}: 2, {StandIns: true}: 3, {JourneysOnly: true}: 3} {
		if jobs, err := tree.load(*options); len(jobs) != want || (err == nil) != (want == 3) {
			t.Errorf("%+v gave %d jobs and: %v", options, len(jobs), err)
		}
	}
}

func TestACredentialKeepsItsIDWhenRenamed(t *testing.T) {
	root, other := t.TempDir(), t.TempDir()
	id := func(root, name, credentials string) string {
		if err := os.WriteFile(filepath.Join(root, SettingsName), []byte("credentials: {"+credentials+"}"), 0o600); err != nil {
			t.Fatal(err)
		}
		job, err := LoadCredential(root, name, Options{})
		if err != nil {
			t.Fatal(err)
		}
		return job.Credential.ID
	}
	const ann = "a: {username: ann, password: x}"
	first := id(root, "a", ann)
	if id(root, "b", "c: {}, b: {username: ann, password: x, max_sessions: 1}") != first {
		t.Error("a new name gave a new id")
	}
	const twins = ann + ", b: {username: ann, password: wrong}, c: {}, d: {}"
	ids := []string{first, id(other, "a", ann), id(root, "a", "a: {username: bob, password: x}"), id(root, "a", twins), id(root, "b", twins), id(root, "c", twins), id(root, "d", twins)}
	if len(slices.Compact(slices.Sorted(slices.Values(ids)))) != len(ids) {
		t.Errorf("different credentials share an id: %q", ids)
	}
}

func TestLimitsComeFromTheJourneyTheRunAndTheProject(t *testing.T) {
	job := files{"a.yaml": "goal: A\ncost_limit: 1", "approxima.yaml": "time_limit: 2\nturn_limit: 2\ncost_limit: 2"}.job(t, Options{Limits: journey.Limits{Turns: 3, Cost: 3}})
	if want := (journey.Limits{Time: 2 * time.Minute, Turns: 3, Cost: 1}); job.Journey.Limits != want {
		t.Errorf("got %+v", job.Journey.Limits)
	}
}

func TestSuitesAndTagsSelect(t *testing.T) {
	root := files{
		"approxima.yaml": `environments: {local: {url: local}, live: {url: live}}
credentials: {customer: {password: $UNSET}, admin: {}}
suites:
  Nightly:
    journeys: [{journey: j/c.yaml, credential: Admin}, j/b.yaml]
    tags: [smoke]
    environment: live
  Gone: {journeys: [j/b.yaml, j/gone.yaml]}
  None: {tags: [none]}`,
		"a.yaml": "goal: A\ntags: [Smoke]", "j/b.yaml": "goal: B\ntags: [smoke, slow]", "j/c.yaml": "goal: C\ncredential: customer", "j/d.yaml": "goal: D\ncredential: customer",
	}.onDisk(t)
	t.Chdir(filepath.Join(root, "j"))
	for _, c := range []struct {
		options     Options
		paths, want string
	}{
		{Options{Suite: "nightly"}, "", "c admin http://live, b  http://live, a  http://live"},
		{Options{Suite: "Nightly", Environment: "local", Tags: []string{"slow"}}, "", "b  http://local"},
		{Options{Suite: "Nightly"}, ".", "c admin http://live, b  http://live"},
		{Options{Tags: []string{"smoke"}}, "", "a  http://local, b  http://local"},
	} {
		jobs, err := Load(strings.Fields(c.paths), c.options)
		var got []string
		for _, job := range jobs {
			got = append(got, job.Journey.Name+" "+job.Journey.Credential+" "+job.BaseURL)
		}
		if strings.Join(got, ", ") != c.want || err != nil {
			t.Errorf("%+v gave %q and: %v", c.options, got, err)
		}
	}
	for want, options := range map[string]Options{
		`Did you mean "Nightly"?`: {Suite: "Nightlyy"}, `:8: …"j/gone.yaml"`: {Suite: "Gone"}, ":9: …selects no journey": {Suite: "None"},
		`no journey has the tag "slwo". Did you mean "slow"?`: {Tags: []string{"smoke", "slwo"}},
	} {
		_, err := Load(nil, options)
		wantProblems(t, err, want)
	}
}

func TestAccessIsWrittenAsItIsRead(t *testing.T) {
	want := Settings{
		Limits:    catalog.LimitFields{TimeLimit: "90s", CostLimit: "$1"},
		Variables: []catalog.Variable{{Name: "A b", Secret: true}},
		Environments: []catalog.Environment{{Name: "a", Connection: journey.Connection{
			BasicAuth: journey.BasicAuth{Username: "007", Password: "{{A b}}"}, Headers: map[string]string{"X-#": "", "*": "a: b"}, Proxy: "http://p:1", SelfSigned: true,
		}}},
		Credentials: []catalog.CredentialFields{{Name: "by: hand"}, {Name: "no", Login: "/#in", Username: `A\b`, Password: "${A b}", Check: `"Hi" is shown`, Hosts: []string{"*.a"}, MaxSessions: 1}},
		Suites: []Suite{{Name: "s", Journeys: []string{"a.yaml", "#b.yaml"}, Credentials: map[string]string{"#b.yaml": "no"},
			Notify: []catalog.Notification{{Email: []string{"a@b.c"}}, {When: "always", Webhook: "{{A b}}", Secret: "{{A b}}"}}}},
	}
	text := RenderSettings(want, nil)
	if got, err := ReadSettings(SettingsName, text); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("%s\nreads as %+v, %v", text, got, err)
	}
}
