package workspace

import (
	"maps"
	"slices"
	"testing"
	"testing/fstest"
	"time"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/internal/project"
)

func TestAStoredJourneyIsThatOfItsFile(t *testing.T) {
	b := newBench(t)
	entries := []catalog.Entry{
		b.create(catalog.Skill, catalog.Document{Name: "Sign in", Start: "login", Goal: "Get in", Expect: `The page shows "Hello"`, AsTask: true}),
		b.skill("Shop", "@sign_in", `Click "Shop"`),
		b.create(catalog.Journey, catalog.Document{
			Name: "Buy", Start: "/", Steps: document("", "@shop", "Buy a lamp", "@Sign in").Steps, Expect: "It is bought", Viewport: "mobile", TimeLimit: "2",
		}),
	}
	files := fstest.MapFS{}
	for _, entry := range entries {
		files[entry.Path] = &fstest.MapFile{Data: project.RenderDocument(entry.Document)}
	}
	fromFile, stored := got(project.LoadFS(files, project.Options{}))(t)[0].Journey, b.selected(entries[2]).Expanded
	equal(t, stored.RecordingKeys(), fromFile.RecordingKeys())
	fromFile.Expect.Origin.Line = 0
	for i := range fromFile.Steps {
		fromFile.Steps[i].Origin.Line = 0
	}
	equal(t, stored, fromFile)
}

func TestSelect(t *testing.T) {
	b, ctx := newBench(t), t.Context()
	b.addStaging()
	b.skill("Later")
	tagged := document("Tagged", "Go to /$MISSING")
	tagged.Tags = []string{"smoke"}
	b.create(catalog.Journey, tagged)
	b.create(catalog.Journey, catalog.Document{Name: "Off", Goal: "Buy", Disabled: true})
	b.journey("Empty")
	b.journey("Hollow", "Go to /", "@Later")
	last := b.journey("Zed", "Go to /")

	all := got(b.Select(ctx, catalog.Request{AppID: b.app}))(t)
	equal(t, []string{all.Name, all.Environment}, []string{"5 journeys", "default"})
	for i, want := range []string{"skip It is empty", `fault The skill "Later" has no steps`, "skip It is disabled", "fault Unknown variable $MISSING"} {
		holds(t, "skip "+all.Journeys[i].Skip+" fault "+all.Journeys[i].Fault, want)
	}
	equal(t, all.Journeys[4].Skip+all.Journeys[4].Fault, "")

	fields := catalog.SuiteFields{Name: "Smoke", Journeys: []catalog.SuiteEntry{{JourneyID: last.ID}}, Tags: []string{"smoke"}, Environment: "staging"}
	suite := got(b.Select(ctx, catalog.Request{SuiteID: got(b.CreateSuite(ctx, b.app, fields))(t).ID}))(t)
	equal(t, []any{suite.Name, suite.Environment, len(suite.Journeys), suite.Journeys[0].Name}, []any{"Smoke", "staging", 2, "Zed"})
	equal(t, got(b.Select(ctx, catalog.Request{AppID: b.app, Tags: []string{"none"}}))(t).Journeys, []catalog.Selected{})
	invalid(t, errorOf(b.Select(ctx, catalog.Request{AppID: b.app, Tags: []string{""}})), "tags", "")
	invalid(t, errorOf(b.Select(ctx, catalog.Request{AppID: b.app, JourneyIDs: []string{"gone"}})), "journey_ids", "")
	for field, options := range map[string]catalog.RunOptions{
		"environment": {Environment: "qa"}, "url": {URL: "file:///tmp"}, "mode": {Mode: "fast"}, "timeout": {Timeout: "0s"},
		"variables": {Variables: map[string]string{"A=B": ""}},
	} {
		invalid(t, errorOf(b.Select(ctx, catalog.Request{AppID: b.app, RunOptions: options})), field, "")
	}
}

func TestAJobHasTheServersDefaultsAndOnlyItsOwnFiles(t *testing.T) {
	b := newBench(t)
	b.options.Defaults = journey.Job{Timeout: time.Second, Mode: journey.ModeOffline, Journey: journey.Journey{Device: journey.Device{Locale: "de"}}}
	b.set(catalog.Variable{Name: "PHOTO", Value: "me.png"})
	for _, path := range []string{"journeys/cv.pdf", "me.png"} {
		must(t, b.PutFile(t.Context(), b.app, path, []byte(path)))
	}
	job := got(b.jobOf(catalog.RunOptions{Timeout: "3s"}, `Upload "cv.pdf" to "CV"`))(t)
	equal(t, []any{job.Confined, job.BaseURL, job.Timeout, job.Mode, job.Journey.Device.Locale}, []any{true, "https://shop.test", 3 * time.Second, journey.ModeOffline, "de"})
	equal(t, job.Files, map[string][]byte{"journeys/cv.pdf": []byte("journeys/cv.pdf")})
	equal(t, len(got(b.SessionJob(t.Context(), b.app, journey.Journey{}, catalog.RunOptions{}))(t).Files["me.png"]), len("me.png"))
	for step, want := range map[string][]string{
		`Type $STORED into "Name"`: nil, "Somehow get $PHOTO onto my profile": {"me.png"}, `Upload "$STORED" to "CV"`: {"journeys/cv.pdf", "me.png"},
	} {
		equal(t, slices.Sorted(maps.Keys(got(b.jobOf(catalog.RunOptions{}, step))(t).Files)), want)
	}
}

func TestReadSaysHowEachRowIsDone(t *testing.T) {
	b, ctx := newBench(t), t.Context()
	b.skill("Sign in", "Go to /login", "Get in somehow as whoever $NOBODY is")
	entry := b.journey("Buy", "Buy whatever looks nice")
	key := b.selected(entry).Expanded.RecordingKeys()[0]
	must(t, b.putRecordings(ctx, entry.ID, map[string]journey.Recording{key: {Key: key, Plan: journey.Plan{{Kind: journey.Open, Values: []string{"/lamp"}}}}}))

	draft := catalog.Draft{AppID: b.app, EntryID: entry.ID, Document: document("", "@Sign in", " ", "Buy whatever looks nice", "@Missing", `Upload "cv.pdf" to "CV"`)}
	draft.Document.Expect = `The page shows "Thanks"`
	readings := got(b.Read(ctx, draft))(t)
	rows := append(slices.Clone(readings.Steps), *readings.Expect)
	equal(t, len(rows), 6)
	for i, want := range []catalog.Reading{
		{By: journey.ByModel, Count: 2, Detail: "Get in somehow", Problem: "$NOBODY"},
		{First: 2},
		{By: journey.ByReplay, First: 2, Count: 1, Detail: "/lamp"},
		{First: 3, Problem: "Unknown skill"},
		{By: journey.ByLiteral, First: 3, Count: 1, Problem: "no file"},
		{By: journey.ByLiteral, First: 4, Count: 1, Detail: "Thanks"},
	} {
		equal(t, []any{rows[i].By, rows[i].First, rows[i].Count, rows[i].Problem == ""}, []any{want.By, want.First, want.Count, want.Problem == ""})
		holds(t, rows[i].Detail, want.Detail)
		holds(t, rows[i].Problem, want.Problem)
	}
	draft.Document.AsTask = true
	task := got(b.Read(ctx, draft))(t)
	equal(t, []any{task.Steps[4].By, task.Steps[4].First, task.Expect.First}, []any{journey.ByModel, 0, 1})

	goal := got(b.Read(ctx, catalog.Draft{AppID: b.app, Document: catalog.Document{Goal: "Buy $THING"}}))(t).Goal
	equal(t, goal.By, journey.ByModel)
	holds(t, goal.Problem, "$THING")
}
