package project

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/internal/proptest"
)

// awkward draws texts from the pieces that YAML, or the proofreader, gives a meaning.
var awkward = rapid.Custom(func(t *rapid.T) string {
	piece := rapid.OneOf(rapid.SampledFrom([]string{
		" ", " ", "  ", "\n", "\n\n", "\t", ":", ": ", " #", "# ", "-", "- ", "'", `"`, `\`, `\n`, "“", "”", "‘", "’", "[", "]", "{{", "}", ",",
		"&", "*", "!", "|", ">", "%", "@", "`", "?", "~", "<<", "---", "...", "null", "true", "no", "007", "1.0", "0x1F", "1e3", ".inf",
		"skill", "steps", "if", "$A", "Click", "Save", "a", "é", "日本", "🙂", "\u00a0", "\u2028", "\u0085", "\ufeff", "\u200b", "\x7f",
	}), rapid.StringN(1, 1, -1))
	return strings.Join(rapid.SliceOfN(piece, 0, 6).Draw(t, "pieces"), "")
})

func TestAnyDocumentReadsBackAsItWasRendered(t *testing.T) {
	proptest.Check(t, 500, func(t *rapid.T) {
		text := func() string {
			return strings.Map(func(c rune) rune {
				if c < ' ' && c != '\n' && c != '\t' {
					return -1
				}
				return c
			}, awkward.Draw(t, "text"))
		}
		one := func(values ...string) string { return rapid.SampledFrom(values).Draw(t, "choice") }
		given := catalog.Document{
			Name: text(), Description: text(), Start: text(), Expect: text(), Tags: []string{text(), text()},
			Viewport: one("", "Mobile", "desktop"), Locale: one("", "no", "fr-fr"), Timezone: one("", "Etc/GMT+1"),
			TimeLimit: catalog.Amount(one("", "5", "90s")), TurnLimit: catalog.Amount(one("", "+7", "010")), CostLimit: catalog.Amount(one("", "$0.50", ".5")),
			AsTask: rapid.Bool().Draw(t, "task"), Disabled: rapid.Bool().Draw(t, "disabled"),
			ShouldFail: rapid.Bool().Draw(t, "should fail"), Shadow: rapid.Ptr(rapid.Bool(), true).Draw(t, "shadow"),
		}
		if rapid.Bool().Draw(t, "goal") {
			given.Goal = text()
		} else {
			given.Steps = []catalog.Step{{Text: text()}, {Skill: text()}, {Text: text()}}
		}
		document, invalid := CheckDocument(given)
		if invalid != nil || document.Name == "" {
			t.Skip()
		}
		rendered := RenderDocument(document)
		if read, err := ReadDocument("a.yaml", rendered); err != nil || !reflect.DeepEqual(read, document) {
			t.Fatalf("%s\nread as %#v, %v\nwant    %#v", rendered, read, err, document)
		}
		loaded := readJourney(content(rendered), "a.yaml").Journey
		for i := range loaded.Steps {
			loaded.Steps[i].Origin.Line = 0
		}
		if loaded.Expect.Origin.Line = 0; !reflect.DeepEqual(loaded, JourneyOf(document, "a.yaml")) {
			t.Fatalf("the file loads as %+v, not as %+v", loaded, JourneyOf(document, "a.yaml"))
		}
	})
}

func TestAnySettingsReadBackAsTheyWereRendered(t *testing.T) {
	proptest.Check(t, 500, func(t *rapid.T) {
		name := rapid.Map(awkward, func(text string) string { return strings.Join(strings.Fields(text), " ") }).
			Filter(func(text string) bool {
				return text != "" && !strings.ContainsFunc(text, func(c rune) bool { return c < ' ' })
			})
		variable := rapid.Map(awkward, func(text string) string { return "A" + text + "z" }).Filter(journey.ValidVariableName)
		environment := name.Draw(t, "environment")
		want := Settings{
			Name: name.Draw(t, "name"), Environments: []catalog.Environment{{Name: environment, URL: "http://[::1]:80/a#b"}},
			AllowedHosts: []string{"*.example.com", "[::1]:80", "localhost:1"},
			Variables: []catalog.Variable{
				{Name: variable.Draw(t, "variable"), Value: awkward.Draw(t, "value")},
				{Name: variable.Draw(t, "secret"), Environment: environment, Secret: true},
				{Name: "Z", Environment: environment, Value: awkward.Draw(t, "value")},
			},
			Suites: []Suite{{Name: name.Draw(t, "suite"), Journeys: []string{"a, b.yaml", "c.yaml"}, Environment: environment, Schedule: "*/5 * * * *", Paused: true}},
		}
		rendered := RenderSettings(want, nil)
		if read, err := ReadSettings("a.yaml", rendered); err != nil || !reflect.DeepEqual(read, want) {
			t.Fatalf("%s\nread as %#v, %v\nwant    %#v", rendered, read, err, want)
		}
	})
}

func TestKeysThatYAMLOnlySeemsToReserve(t *testing.T) {
	for _, name := range []string{"C#", "A##b", "a<<", "'", `'a"`} {
		want := Settings{Suites: []Suite{{Name: name, Paused: true}}}
		if read, err := ReadSettings("a.yaml", RenderSettings(want, nil)); err != nil || !reflect.DeepEqual(read, want) {
			t.Errorf("%s read back as %+v, %v", name, read, err)
		}
	}
}

func TestADocumentIsRenderedAsAPersonWouldWriteIt(t *testing.T) {
	const text = `name: Buy a lamp
description: |-
  Two lines,
  as typed.
tags: [smoke, check out]
time_limit: 5
start: /products
steps:
  - skill: Sign in
  - Click "Add to cart" in the "Desk lamp" row
  - '"Saved" is shown'
  - "Open Ann's order #8"
  - 3 items are shown
expect: The total is "$18.00"
`
	document, err := ReadDocument("a.yaml", []byte(text))
	if got := string(RenderDocument(document)); err != nil || got != text {
		t.Errorf("got %v and:\n%s", err, got)
	}
}

func TestSettingsKeepTheLayoutOfKeysThatAreUnchanged(t *testing.T) {
	const former = "# Our shop\nname: Shop   # short\n\n# Ask before changing\nvariables: {A: 1}\n\nsecrets: PIN # rotated monthly\n# The end\n"
	settings, _ := ReadSettings("a.yaml", []byte(former))
	if got := RenderSettings(settings, []byte(former)); string(got) != former {
		t.Errorf("unchanged settings became:\n%s", got)
	}
	settings.Variables[0].Value, settings.AllowedHosts = "two", []string{"example.com"}
	want := strings.Replace(former, "variables: {A: 1}", "variables:\n  A: two", 1) + "allowed_hosts: [example.com]\n"
	if got := RenderSettings(settings, []byte(former)); string(got) != want {
		t.Errorf("changed settings became:\n%s", got)
	}
	if got := RenderSettings(settings, []byte("{name: Shop}")); string(got) != string(settings.render()) {
		t.Errorf("a file in braces became:\n%s", got)
	}
}

func TestSettingsThatAreWrittenAnewKeepTheInboxAndTheBrowsers(t *testing.T) {
	const want = "name: Store\ninbox: '127.0.0.1:1025'\nbrowsers:\n  grid: http://grid:4444\n"
	for _, former := range []string{
		"{name: Shop, inbox: '127.0.0.1:1025', browsers: {grid: 'http://grid:4444'}}",
		want + "credentials:\n  ann: {username: ann, password: hunter22}\n",
	} {
		if got := RenderSettings(Settings{Name: "Store"}, []byte(former)); string(got) != want {
			t.Errorf("%q became %q", former, got)
		}
	}
}

func TestCheckDocumentKeysFaultsByTheirPlaceAsGiven(t *testing.T) {
	_, invalid := CheckDocument(catalog.Document{
		Steps: []catalog.Step{{Text: " "}, {Text: "Click Save"}, {Text: "skill: Sign in"}, {Text: "a\x00"}}, Goal: "Buy", Start: "javascript:alert(1)",
		Viewport: "tablet", Locale: "??", Timezone: "Local", TimeLimit: "0", TurnLimit: "1.5", CostLimit: "free",
	})
	want := strings.Fields("cost_limit goal locale start steps.2 steps.3 time_limit timezone turn_limit viewport")
	if got := slices.Sorted(maps.Keys(invalid)); !slices.Equal(got, want) || strings.Contains(invalid.Error(), "YAML") {
		t.Errorf("got %v", invalid)
	}
	for key, document := range map[string]catalog.Document{
		"steps":       {Steps: slices.Repeat([]catalog.Step{{Text: "Reload"}}, 2001)},
		"description": {Description: strings.Repeat("a", maxFileSize)},
	} {
		if _, invalid := CheckDocument(document); len(invalid) != 1 || invalid[key] == "" {
			t.Errorf("a document with too much in %s gave %v", key, invalid)
		}
	}
	got, invalid := CheckDocument(catalog.Document{Name: " A\n b ", Steps: []catalog.Step{{}, {Text: "\t"}}, Tags: []string{"x, y", "x"}, Start: "localhost:1"})
	if want := (catalog.Document{Name: "A b", Tags: []string{"x", "y"}, Start: "http://localhost:1"}); invalid != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v and %v", got, invalid)
	}
}

func TestSplitSteps(t *testing.T) {
	for pasted, want := range map[string]string{
		"1. Open /a\r\n\r\n2) Click Save\r\n(3) Reload\rStep 4: Go back":                   "Open /a|Click Save|Reload|Go back",
		"\ufeff• One\n* Two\n– Three\n- [x] Four\n☐ Five\n1. [ ] Six\n-\n7.":               "One|Two|Three|Four|Five|Six",
		"steps:\n  - skill: 'Sign in'\n  # why\n  - 'It''s #8'\n  - \"Say \\\"a\\\"\"":     `<Sign in>|It's #8|Say "a"`,
		"1\tClick Save\n\"Click \"\"Add\"\", then wait\"\t\n2\tType 5\tinto Count":         `Click Save|Click "Add", then wait|Type 5 into Count`,
		"3 items are shown\n1.5 kg is listed\n-5 is shown\n*Required* shows\n#8 is listed": "3 items are shown|1.5 kg is listed|-5 is shown|*Required* shows|#8 is listed",
		"\"Saved\" is above \"Done\"\n[Draft] is shown\nStep 2 is shown\n- 2 rows remain":  `"Saved" is above "Done"|[Draft] is shown|Step 2 is shown|2 rows remain`,
		"\"Type hello\nworld into Note\"\nClick Save\n\"Saved is shown":                    "Type hello world into Note|Click Save|\"Saved is shown",
		"- Click Save # a comment\n- Open Order #8\n- Click \"a # b\"\n- Press the # key":  `Click Save # a comment|Open Order #8|Click "a # b"|Press the # key`,
		" \n": "",
	} {
		var got []string
		for _, step := range SplitSteps(pasted) {
			if step.Skill != "" {
				step.Text = "<" + step.Skill + ">"
			}
			got = append(got, step.Text)
		}
		if strings.Join(got, "|") != want {
			t.Errorf("%q gave %q", pasted, got)
		}
	}
}

func TestAConfinedJobUploadsOnlyItsOwnFiles(t *testing.T) {
	job := journey.Job{Confined: true, Secrets: []string{"PIN"}, Files: map[string][]byte{"journeys/a.png": nil, "photo.png": nil}}
	steps := []catalog.Step{{Text: "a.png"}, {Text: "photo.png"}, {Text: "foto.png"}, {Text: "../use.go"}, {Text: "$PIN"}, {Text: "$COUPON"}}
	job.Journey = JourneyOf(catalog.Document{Steps: steps}, "journeys/j.yaml")
	wantProblems(t, CheckUse(job, func(text string) []journey.Plan {
		return []journey.Plan{{{Kind: journey.Upload, Values: []string{text}}}}
	}, true),
		`…Did you mean "photo.png"?`, "…Add it to the app's files", "…Give it one under Variables", "…Add it under Variables")
}

func TestSkippedJourneys(t *testing.T) {
	for text, want := range map[string]string{
		"steps: []": "no steps", "disabled: true\nsteps:\n- skill: Gone\n- Type $NONE": "disabled",
	} {
		job := files{"a.yaml": text}.job(t, Options{})
		if !strings.Contains(job.Journey.Skip(), want) || NeedsBaseURL(job) || CheckUse(job, func(string) []journey.Plan { return nil }, true) != nil {
			t.Errorf("%q is skipped as %q", text, job.Journey.Skip())
		}
	}
	_, err := files{"a.yaml": "steps:\n- skill: b\n- Reload", "skills/b.yaml": "steps: []"}.load(Options{})
	wantProblems(t, err, "skills/b.yaml:1: the skill has no steps")
}

func TestAnEnvironmentHasSecretsOfItsOwn(t *testing.T) {
	project := files{"a.yaml": "expect: Hi", "approxima.yaml": "variables: {PIN: 1}\nenvironments:\n  local:\n  live: {secrets: PIN}"}
	if job := project.job(t, Options{}); job.Variables["PIN"] != "1" || len(job.Secrets) > 0 {
		t.Errorf("local has %+v", job)
	}
	if value, set := project.job(t, Options{Environment: "live"}).Variables["PIN"]; set {
		t.Errorf("live fell back on %q", value)
	}
	t.Setenv("PIN", "2")
	if job := project.job(t, Options{Environment: "live"}); job.Variables["PIN"] != "2" || !slices.Equal(job.Secrets, []string{"PIN"}) {
		t.Errorf("live has %+v", job)
	}
}
