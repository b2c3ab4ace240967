package project

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"

	"approxima/internal/authenticator"
	"approxima/internal/catalog"
	"approxima/internal/journey"
)

// mustBePlaced fails for an error that has a problem with no file or no cause, or that a terminal would act on.
func mustBePlaced(t *testing.T, err error) {
	t.Helper()
	for line := range strings.SplitSeq(err.Error(), "\n") {
		place, cause, _ := strings.Cut(line, ": ")
		if !strings.HasPrefix(place, "a.yaml") || cause == "" || strings.ContainsFunc(line, unicode.IsControl) {
			t.Fatalf("the error is %q", err)
		}
	}
}

func FuzzJourneyFile(f *testing.F) {
	f.Add("name: Buy\nstart: /products\ntags: [a, b]\nsteps:\n  - skill: Sign in\n  - Click \"Add\" in the \"Lamp\" row # why\n  - '\"Saved\" is shown'\nexpect: The total is \"$18.00\"\n")
	f.Add("goal: >\n  Buy a\n  lamp\ndescription: |-\n  a\n\n  b\nviewport: mobile\nlocale: fr\ntimezone: UTC\ntime_limit: 90s\nturn_limit: 7\ncost_limit: $1\nshadow: no\ncredential: staff\n")
	f.Add("steps:\n- if: {any: [$A is 1, {not: I see \"B\"}]}\n  then: [Reload, \"Go\\tback\"]\n  else:\n  - repeat: 2\n    steps: [{log: hi}]\n- each: [red, {a: 1.10}]\n  as: C\n  steps:\n  - skill: Add\n    with: {SHADE: $C}\n")
	f.Add("steps:\n- request: POST /a\n  json: {item: [007, '5', null]}\n  status: [201, 4xx]\n  expect: {$.id: {at_least: 1}}\n  save: {ID: $.id}\n- script: javascript\n  code: |\n    return {a: 1} # b\nafter:\n- sql: SELECT 1\n  database: $DB\n")
	f.Add("\uFEFF---\r\nsteps:\r\n- Type “a: b” into Notes\r\n- table: the table\r\n  rows: [[A], [b]]\r\n- {cookie: a, set: ''}\r\n- email: $E\r\n  open: true\r\n")
	f.Fuzz(func(t *testing.T, text string) {
		document, err := ReadDocument("a.yaml", []byte(text))
		if err != nil {
			mustBePlaced(t, err)
			return
		}
		rendered := RenderDocument(document)
		if again, err := ReadDocument("a.yaml", rendered); err != nil || !reflect.DeepEqual(again, document) {
			t.Fatalf("%q was written as %q, which reads as %q, %v", text, rendered, RenderDocument(again), err)
		}
	})
}

// FuzzStepsOfAFile holds the file's reader to its promise that a sentence is taken whole or refused.
func FuzzStepsOfAFile(f *testing.F) {
	for _, step := range []string{`Click "Save"`, `Open order #8`, `Type "a: b" into Notes`, `"Saved" is shown`, `Click [Save], then {x}`, `Pick 1 - 2 & *3*`} {
		f.Add(step)
	}
	f.Fuzz(func(t *testing.T, step string) {
		if step = "Do " + strings.TrimSpace(step) + " now"; strings.ContainsAny(step, "\r\n") {
			return
		}
		single, double := "'"+strings.ReplaceAll(step, "'", "''")+"'", `"`+strings.NewReplacer(`"`, `\"`, `\`, `\\`).Replace(step)+`"`
		files := []string{
			"steps:\n  - " + single + "\n  - Reload\n", "steps:\n  - " + double + "\n  - Reload\n", "steps: [" + double + ", Reload]\n",
			"steps:\n  - " + strings.Replace(double, " ", "\t\n    ", 1) + "\n  - Reload\n",
		}
		// Outside quotes, that sign may open a comment.
		if !strings.Contains(step, "#") {
			files = append(files, "steps:\n  - "+step+"\n  - Reload\n")
		}
		for _, file := range files {
			document, err := ReadDocument("a.yaml", []byte(file))
			if err == nil && (len(document.Steps) != 2 || document.Steps[1].Text != "Reload" || document.Steps[0].Text != step && step != "Do  now") {
				t.Fatalf("%q is read as %+v", file, document.Steps)
			}
		}
	})
}

// FuzzStoredDocument covers a journey as the API takes it: what is accepted can be exported and imported.
func FuzzStoredDocument(f *testing.F) {
	f.Add(`{"name":"Buy: now","description":"a\n b","tags":["a, b"],"time_limit":5,"steps":["Click \"A\" #1",{"skill":"B","with":{"C":1.10,"D":[1]}}],"expect":"null"}`)
	f.Add(`{"name":"A","steps":[{"if":{"not":"$A is 1"},"then":[{"each":[{"a":null}],"steps":[{"log":"b"}]}]}],"after":[{"request":"POST /a","json":{"b":["007",{}]}},{"script":"node","code":"a\n\tb\n"}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		var given catalog.Document
		if json.Unmarshal([]byte(text), &given) != nil {
			return
		}
		document, invalid := CheckDocument(given)
		if invalid != nil || document.Name == "" {
			return
		}
		rendered := RenderDocument(document)
		if again, err := ReadDocument("a.yaml", rendered); err != nil || !reflect.DeepEqual(again, document) {
			t.Fatalf("%s was written as %q, which reads as %q, %v", text, rendered, RenderDocument(again), err)
		}
	})
}

// FuzzRewording wants a step changed or left, and the other steps as they were.
func FuzzRewording(f *testing.F) {
	f.Add("steps:\r\n  - Click \"A\" # why\r\n  - 'It''s shown'\r\n  - >-\r\n    Go\r\n    back\r\nexpect:\r\n  “Hi” is shown", `Type "a: b" into C`, uint8(0))
	f.Add("steps: [Reload, \"Go\\tback\"]\nafter:\n- repeat: 2\n  steps:\n  -\n    Go back\n", "Pick a, b", uint8(1))
	path := filepath.Join(f.TempDir(), "a.yaml")
	f.Fuzz(func(t *testing.T, text, wording string, which uint8) {
		must(t, os.WriteFile(path, []byte(text), 0o600))
		file, err := OpenFile(path)
		if err != nil || len(file.read.Recordable()) == 0 {
			return
		}
		before := file.read.Recordable()
		at := int(which) % len(before)
		rewording := Rewording{before[at].Origin.Line, before[at].Text, []string{wording}}
		_, unshown := file.Diff(rewording)
		data, err := file.Reworded([]Rewording{rewording})
		if err != nil {
			return
		}
		before[at].Text = wording
		after := readJourney(content(data), path).Recordable()
		if unshown != nil || !slices.EqualFunc(before, after, func(a, b journey.Step) bool { return a.Text == b.Text }) && !file.read.AsTask {
			t.Fatalf("%q with %q for step %d became %q, %v", text, wording, at, data, unshown)
		}
	})
}

// meaningOf leaves out the order of what has none, and the secrets that a file spelled out, which are not written again.
func meaningOf(s Settings) Settings {
	s.ExposesSecret, s.TypedSecrets = false, nil
	slices.SortFunc(s.Variables, func(a, b catalog.Variable) int {
		return cmp.Or(cmp.Compare(a.Environment, b.Environment), cmp.Compare(a.Name, b.Name))
	})
	slices.SortFunc(s.Credentials, func(a, b catalog.CredentialFields) int { return cmp.Compare(a.Name, b.Name) })
	slices.SortFunc(s.Suites, func(a, b Suite) int { return cmp.Compare(a.Name, b.Name) })
	return s
}

func FuzzProjectFile(f *testing.F) {
	f.Add("name: Shop\nenvironments:\n  local: {url: 'localhost:3000'}\n  staging:\n    url: https://a.example\n    variables: {COUPON: TEN}\n    secrets: [TOKEN]\nvariables: {A b: 007}\nsecrets: [PIN]\nallowed_hosts: [a.example, \"*.b.example\"]\ntime_limit: 5\nworker_label: office\ninbox: 127.0.0.1:25\nbrowsers: {grid: 'wss://a.example?b=$C'}\n")
	f.Add("credentials:\n  customer:\n    login: /login\n    username: $EMAIL\n    password: pa$$word\n    totp: JBSWY3DPEHPK3PXP\n    hosts: [id.example]\n    max_sessions: 2\n  staff: {}\n")
	f.Add("environments:\n  preview:\n    url: https://a.example\n    basic_auth: {username: team, password: $P}\n    headers:\n      Authorization: Bearer $TOKEN\n    proxy: http://me:p%40@proxy.example:3128\n    self_signed: true\n")
	f.Add("suites:\n  Nightly:\n    journeys:\n      - a.yaml\n      - {journey: b.yaml}\n    tags: [smoke]\n    schedule: '0 3 * * 1-5'\n    timezone: UTC\n    paused: true\n    notify:\n      - email: [qa@a.example]\n        when: change\n      - webhook: $HOOK\n        secret: $KEY\n  All: {}\n")
	f.Fuzz(func(t *testing.T, text string) {
		settings, err := ReadSettings("a.yaml", []byte(text))
		if err != nil {
			mustBePlaced(t, err)
			return
		}
		rendered := RenderSettings(settings, nil)
		again, err := ReadSettings("a.yaml", rendered)
		if err != nil || again.ExposesSecret || !reflect.DeepEqual(meaningOf(again), meaningOf(settings)) {
			t.Fatalf("%q was written as %q\nread as %+v, %v\nwant    %+v", text, rendered, again, err, settings)
		}
	})
}

func FuzzLockFile(f *testing.F) {
	f.Add("version: 1\nsteps:\n  - step: Buy\n    key: a1\n    healed: renamed\n    plan:\n      - op: click\n        target:\n          name: Add\n          within: {role: row, ordinal: -1}\n          at: {x: 1.5, y: 2}\n          signals:\n            rivals: [No, 'a, b']\n        optional: true\n")
	f.Add("version: 1\nsteps:\n  - step: |-\n      It looks\n      paid\n    key: b\n    plan:\n      - op: expect\n        check: {subject: text, compare: contains, value: \"a\\tb\"}\n      - {op: fill, values: [007, null]}\n")
	f.Fuzz(func(t *testing.T, text string) {
		read, err := ReadLock("a.yaml", []byte(text))
		if err != nil {
			mustBePlaced(t, err)
			return
		}
		written := func(read recordings) string {
			lock := lockFile{Version: lockVersion}
			for _, key := range slices.Sorted(maps.Keys(read)) {
				r := read[key]
				if len(r.Plan) == 0 {
					t.Fatalf("%q has a recording that does nothing", text)
				}
				lock.Steps = append(lock.Steps, lockedStep{Step: r.Step, Key: key, Healed: r.Healed, Plan: r.Plan, Review: r.Review})
			}
			rendered, err := lock.text("a.yaml")
			must(t, err)
			return string(rendered)
		}
		if again, err := ReadLock("a.yaml", []byte(written(read))); err != nil || !reflect.DeepEqual(again, read) {
			t.Fatalf("%q was written as %q, which reads as %q, %v", text, written(read), written(again), err)
		}
	})
}

func FuzzEnvFile(f *testing.F) {
	f.Add("# note\nexport A=b c # why\nB=\"x\\ny\\\"$\"\nC='a\nb'\nD: “e”\nE=#f\n", `pa$$\w"ord #1`)
	f.Fuzz(func(t *testing.T, text, value string) {
		if _, err := readEnv(content(text), "a.yaml"); err != nil {
			mustBePlaced(t, err)
		}
		if strings.ContainsAny(value, "\r'") {
			return
		}
		if read, err := readEnv(content("A='"+value+"'\n"), "a.yaml"); err == nil && read["A"] != value {
			t.Fatalf("in single quotes, %q is read as %q", value, read["A"])
		}
		bare := strings.TrimSpace(value)
		if read, err := readEnv(content("A=x"+bare+"\n"), "a.yaml"); err == nil && !strings.ContainsAny(bare, "#\n") && read["A"] != "x"+bare {
			t.Fatalf("%q is read as %q", "x"+bare, read["A"])
		}
	})
}

// FuzzTypedValues covers what is typed into one field: limits, addresses, a proxy, an authenticator's secret and a pasted list.
func FuzzTypedValues(f *testing.F) {
	for _, typed := range []string{
		"90s", "5", "$0.50", "localhost:3000", "HTTPS://me@[::1]:80/a?b#c", "*.a.example",
		"socks5://me:p%40@a.example:1", "otpauth://totp/a?secret=JBSWY3DPEHPK3PXP&digits=8&period=60", "1. [x] Click \"A\"\n- skill: 'B'\n\"a\nb\"\n",
	} {
		f.Add(typed)
	}
	f.Fuzz(func(t *testing.T, typed string) {
		limits := LimitsOf(catalog.LimitFields{TimeLimit: catalog.Amount(typed), TurnLimit: catalog.Amount(typed), CostLimit: catalog.Amount(typed)})
		if isCostInRange := limits.Cost >= 0 && limits.Cost <= maxDollars; !isCostInRange || limits.Time < 0 || limits.Time > time.Hour || limits.Turns < 0 || limits.Turns > maxTurns {
			t.Fatalf("%q gives the limits %+v", typed, limits)
		}
		if address, valid := BaseURL(typed); valid {
			parsed, err := url.Parse(address)
			if again, _ := BaseURL(address); err != nil || again != address || !journey.OnHosts(address, []string{parsed.Hostname()}) {
				t.Fatalf("%q gives %q, which gives %q, or is not on its own host", typed, address, again)
			}
		}
		if before, password, after := CutProxyPassword(typed); before+password+after != typed {
			t.Fatalf("%q is cut into %q, %q and %q", typed, before, password, after)
		}
		if key, err := authenticator.Read(typed); err == nil {
			if code, err := key.CodeAt(time.Unix(1e9, 0)); err != nil || len(code) < 4 || key.Period() < time.Second {
				t.Fatalf("%q gives the code %q for %v, %v", typed, code, key.Period(), err)
			}
		}
		for _, step := range SplitSteps(typed) {
			if strings.TrimSpace(step.Text+step.Skill) == "" {
				t.Fatalf("%q gives an empty step", typed)
			}
		}
	})
}
