package project

import (
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"approxima/internal/journey"
	"approxima/internal/proptest"
)

type recordings = map[string]journey.Recording

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func loadOne(t *testing.T, file string) journey.Job {
	t.Helper()
	jobs, err := Load([]string{file}, Options{})
	must(t, err)
	return jobs[0]
}

func TestALockFileIsWrittenInStepOrderAndRemovedWhenEmpty(t *testing.T) {
	files{"buy.yaml": "steps: [Buy the cheapest, Click Pay, It looks paid]", "buy.yml": "goal: Other"}.enter(t)
	j := loadOne(t, "buy.yaml").Journey
	keys, mobile := j.RecordingKeys(), j.RecordingKeysOn(true)
	click := journey.Op{Kind: journey.Click, Why: "Add it", Target: &journey.Target{
		Name: "Add", Role: journey.RoleButton, Signals: &journey.Signals{Rivals: []string{"No", "a, b"}},
	}}
	looks := journey.Op{Kind: journey.Expect, Check: &journey.Check{Subject: journey.Looks, Value: "paid"}}
	kept := recordings{
		keys[2]:   {Key: keys[2], Step: "It looks\npaid", Plan: journey.Plan{looks}},
		mobile[0]: {Key: mobile[0], Step: "Buy the cheapest", Plan: journey.Plan{click}, Healed: "renamed"},
	}
	all := recordings{keys[1]: {Key: keys[1], Plan: journey.Plan{click}, Literal: true}, "stale": {Key: "stale", Plan: journey.Plan{click}},
		keys[2]: kept[keys[2]], mobile[0]: kept[mobile[0]]}
	want := lockHeading + `version: 1
steps:
  - step: Buy the cheapest
    key: ` + mobile[0] + `
    viewport: mobile
    healed: renamed
    plan:
      - op: click
        target:
          name: Add
          role: button
          signals:
            rivals: [No, 'a, b']
        why: Add it
  - step: |-
      It looks
      paid
    key: ` + keys[2] + `
    plan:
      - op: expect
        check: {subject: looks, value: paid}
`
	count, err := WriteLock(j, all)
	must(t, err)
	if got, _ := os.ReadFile("buy.lock.yaml"); string(got) != want || count != 2 {
		t.Errorf("wrote %d recordings as\n%s", count, got)
	}
	if got := loadOne(t, "buy.yaml").Recordings; !reflect.DeepEqual(got, kept) || loadOne(t, "buy.yml").Recordings != nil {
		t.Errorf("read %+v", got)
	}

	// Neither a checkout with CRLF nor a malformed recording changes the file.
	checkedOut := strings.ReplaceAll(want, "\n", "\r\n")
	must(t, os.WriteFile("buy.lock.yaml", []byte(checkedOut), 0o600))
	_, err = WriteLock(j, loadOne(t, "buy.yaml").Recordings)
	must(t, err)
	_, err = WriteLock(j, recordings{keys[0]: {Plan: journey.Plan{{Kind: journey.Click}}}})
	if got, _ := os.ReadFile("buy.lock.yaml"); string(got) != checkedOut || err == nil {
		t.Errorf("got %v and\n%s", err, got)
	}

	_, err = WriteLock(j, recordings{keys[1]: all[keys[1]]})
	must(t, err)
	if entries, _ := os.ReadDir("."); len(entries) != 2 {
		t.Errorf("the folder holds %v", entries)
	}
}

func TestAnyTextSurvivesALockFile(t *testing.T) {
	tricky := rapid.SampledFrom([]string{
		" ", "\n", "\r\n", "\t", "\x00", "\u0085", "\u00a0", "\u2028", "\ufeff", "\uffff", "\xff", "🙂", "“", "#", ": ", ":", "- ", "?", ",", "[", "}", `"`, "'", `\`,
		"null", "~", "true", "007", "1e3", "2026-01-02", "<<", "<<<<<<< ours", "=======", "---", "...", "*a", "&a", "!", "|", "%", "$A", "word", strings.Repeat("long ", 30),
	})
	texts := rapid.Map(rapid.SliceOfN(rapid.OneOf(tricky, tricky, tricky, rapid.String()), 0, 4), func(parts []string) string { return strings.Join(parts, "") })
	j := journey.Journey{Goal: "Anything"}
	key := j.RecordingKeys()[0]
	proptest.Check(t, 1000, func(t *rapid.T) {
		text := func() string { return texts.Draw(t, "text") }
		target := &journey.Target{Name: text(), Role: journey.RoleRow, Ordinal: -1, Signals: &journey.Signals{Label: text(), Rivals: []string{text(), text()}},
			At: &journey.Point{X: rapid.Float64Range(-1e22, 1e22).Draw(t, "x")}}
		want := recordings{key: {Key: key, Step: text(), Healed: text(), Plan: journey.Plan{
			{Kind: journey.Fill, Target: target, Values: []string{text()}, Why: text(), Optional: true},
			{Kind: journey.Expect, Check: &journey.Check{Subject: journey.Text, Compare: journey.Equals, Value: text()}},
		}}}
		written, err := lockOf(j, want).text("j.lock.yaml")
		if err != nil {
			t.Fatal(err)
		}
		jobs, err := files{"j.yaml": "goal: Anything", "j.lock.yaml": string(written)}.load(Options{})
		if err != nil || !reflect.DeepEqual(jobs[0].Recordings, want) {
			t.Fatalf("got %+v, %v from\n%s", jobs, err, written)
		}
	})
}

func TestBrokenLockFiles(t *testing.T) {
	const head = "version: 1\nsteps:\n- key: a\n  plan:\n  - op: back\n"
	for text, want := range map[string]string{
		"":                               ":1: the lock file is empty",
		"steps: []":                      ":1: the lock file has no version",
		"plans: 7\nversion: 2":           ":2: the lock file has version 2…Upgrade",
		head + "<<<<<<< HEAD":            ":6: …merge conflict",
		head + "  - op: @":               ":6: this is not valid YAML",
		head + "---\n" + head:            ":6: …more than one",
		head + "- key: a":                ":6: the step on line 3 has the same key",
		head + "- key: b":                ":6: the step has no plan",
		head + "    op: reload":          `:6: the key "op" is already set`,
		head + "    taget: {}":           `:6: unknown key "taget"…"target"`,
		head + "    values: a":           ":6: values must be a list",
		head + "    optional: maybe":     ":6: optional has the wrong kind",
		head + "    to: &a {within: *a}": ":6: within is an alias",
		head + "    to: " + strings.Repeat("{within: ", 99) + strings.Repeat("}", 99): ":6: …nests more than 32",
		head + "  -":                         ":6: each item of plan must hold keys",
		head + "  - op: smash":               ":6: …is unknown",
		head + "  - op: click":               ":6: …has no target",
		head + "  - op: expect":              ":6: …has no check",
		head + "  - op: fill":                ":6: …has no values",
		head + "  - {op: click, target: {}}": ":6: a target has no name",
		head + "  - {op: expect, check: {subject: text, value: a}}":                         ":6: …has no comparison",
		head + "  - {op: expect-not, check: {subject: url, compare: is}}":                   ":6: …unknown comparison",
		head + "  - {op: expect, optional: true, check: {subject: dialog}}":                 ":6: a check cannot be optional",
		head + "  - {op: expect-not, target: {name: A}, check: {subject: state, name: on}}": ":6: …unknown name",
		strings.Repeat("#", maxLockSize+1):                                                  ": the file is larger than 8 MiB",
	} {
		_, err := files{"j.yaml": "goal: Anything", "j.lock.yaml": text}.load(Options{})
		wantProblems(t, err, "j.lock.yaml"+want)
	}
}

func TestLimitsAndTasks(t *testing.T) {
	for typed, want := range map[string]time.Duration{"1": time.Minute, "2.5": 150 * time.Second, "90s": 90 * time.Second, "1h": time.Hour} {
		j := files{"j.yaml": "as_task: true\nturn_limit: 7\ncost_limit: $0.50\nsteps: [Go on]\ntime_limit: " + typed}.job(t, Options{}).Journey
		if !j.AsTask || j.Limits != (journey.Limits{Time: want, Turns: 7, Cost: 0.5}) {
			t.Errorf("%s gave %+v", typed, j)
		}
	}
	for _, line := range []string{"time_limit: 61", "time_limit: 30s", "time_limit:", "turn_limit: 0", "turn_limit: 1.5", "cost_limit: 0", "cost_limit: NaN", "as_task: often"} {
		_, err := files{"j.yaml": "goal: Anything\n" + line}.load(Options{})
		key, _, _ := strings.Cut(line, ":")
		wantProblems(t, err, "j.yaml:2: "+key)
	}
}

func TestAllowedHostsAddToTheProjects(t *testing.T) {
	job := files{"approxima.yaml": "allowed_hosts: [a.test]", "j.yaml": "goal: Anything"}.job(t, Options{AllowedHosts: []string{"*.B.test"}})
	if got := strings.Join(job.AllowedHosts, " "); got != "a.test *.b.test" {
		t.Errorf("got %s", got)
	}
}
