package transfer

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"pgregory.net/rapid"

	"approxima/internal/catalog"
	"approxima/internal/demo"
	"approxima/internal/journey"
	"approxima/internal/project"
	"approxima/internal/proptest"
)

func TestAnExportGivesBackTheFilesThatWereImported(t *testing.T) {
	d := importedShop(t)
	if got := d.export().without(SumsName); !maps.Equal(got, shop()) {
		t.Errorf("got %q", got)
	}
	d.describe(buy, "Changed")
	if got := d.export(); got[photo] != shop()[photo] || !strings.HasPrefix(got[buy], "name: Buy\ndescription: Changed\n") {
		t.Errorf("got %q", got)
	}
}

func TestTheDemoImportsWithItsRecordings(t *testing.T) {
	d := newDashboard(t)
	_, err := Import(t.Context(), d.w, demo.Journeys(), Options{URL: "localhost:1"})
	d.must(err)
	want, err := project.LoadFS(demo.Journeys(), project.Options{URL: "localhost:1"})
	d.must(err)
	got, err := project.LoadFS(d.export().fs(), project.Options{})
	if d.must(err); versionOf(got) != versionOf(want) || !slices.ContainsFunc(got, func(job journey.Job) bool { return len(job.Recordings) > 0 }) {
		t.Errorf("the export loads as %+v", got)
	}
}

func TestAnyExportSurvivesAnEmptyDatabase(t *testing.T) {
	first, second := newDashboard(t), newDashboard(t)
	text := rapid.Map(rapid.SliceOfN(rapid.SampledFrom([]string{"a", "B", " ", "\n", ": ", " #", "'", `"`, `\`, "é", "-", "{{", "007", "\t"}), 0, 4),
		func(pieces []string) string { return strings.Join(pieces, "") })
	proptest.Check(t, 20, func(r *rapid.T) {
		ctx, w := t.Context(), first.w
		must := func(_ any, err error) {
			if err != nil {
				r.Fatal(err)
			}
		}
		name := func(number int) string { return fmt.Sprint(text.Draw(r, "name"), " ", number) }
		app, err := w.CreateApp(ctx, catalog.AppFields{Name: name(0), URL: "localhost:1", AllowedHosts: []string{"*.b.com", "a.com"}})
		must(nil, err)
		defer func() { must(nil, w.DeleteApp(ctx, app.ID)) }()
		var skills []catalog.Step
		for number := range rapid.IntRange(0, 3).Draw(r, "size") {
			line := func() string { return strings.ReplaceAll(text.Draw(r, "line"), "\n", "$") }
			password := func() string { return hidden + strings.ReplaceAll(line(), "{{", "$$") }
			connection := rapid.SampledFrom([]journey.Connection{{}, {SelfSigned: true}, {
				BasicAuth: journey.BasicAuth{Username: "007", Password: password()}, Proxy: "socks5://me:" + hidden + "%40@b.com:1",
				Headers: map[string]string{"Authorization": "Bearer " + hidden, "X-Note": strings.ReplaceAll(line(), "$", "")},
			}}).Draw(r, "connection")
			must(w.UpdateApp(ctx, app.ID, catalog.AppFields{Limits: &catalog.LimitFields{TimeLimit: "90s", CostLimit: rapid.SampledFrom([]catalog.Amount{"", "$0.50", "1"}).Draw(r, "cost")}}))
			app, err = w.SaveEnvironment(ctx, app.ID, "", catalog.Environment{Name: name(number), URL: "https://a.com/b", Connection: connection}, rapid.Bool().Draw(r, "default"))
			must(nil, err)
			environment := rapid.SampledFrom(append(environmentNames(app.Environments), "")).Draw(r, "environment")
			must(nil, w.SetVariable(ctx, app.ID, catalog.Variable{Name: fmt.Sprint("V ", number), Environment: environment, Value: text.Draw(r, "value")}))
			must(nil, w.SetVariable(ctx, app.ID, catalog.Variable{Name: "PIN", Environment: environment, Value: hidden, Secret: true}))
			must(nil, w.PutFile(ctx, app.ID, fmt.Sprint("files/é ", number, rapid.SampledFrom([]string{".png", ".yaml"}).Draw(r, "type")), []byte(text.Draw(r, "content"))))
			skill, err := w.CreateEntry(ctx, app.ID, catalog.Skill, "", catalog.Document{Name: name(number), Steps: skills, Expect: "Hi"}, "")
			must(nil, err)
			skills = append(skills, catalog.Step{Skill: skill.Name})
			fields := rapid.SampledFrom([]catalog.CredentialFields{{}, {Skill: skill.Name, Check: line() + " 1"}, {
				Login: "/in#a", Username: "yes" + strings.ReplaceAll(line(), "$", ""), Password: password(), TOTP: hiddenKey, Hosts: []string{"*.c.com", "d.com:1"}, MaxSessions: 2,
			}}).Draw(r, "credential")
			fields.Name, fields.Check = name(number), strings.ReplaceAll(fields.Check, "$", "")
			credential, err := w.CreateCredential(ctx, app.ID, fields)
			must(nil, err)
			mayName := rapid.SampledFrom([]string{"", credential.Name})
			entry, err := w.CreateEntry(ctx, app.ID, catalog.Journey, "", catalog.Document{
				Credential: mayName.Draw(r, "own"), Quarantined: rapid.Bool().Draw(r, "quarantined"),
				Name: name(0), Description: text.Draw(r, "description"), Disabled: rapid.Bool().Draw(r, "disabled"),
				Steps: append([]catalog.Step{{Text: text.Draw(r, "step")}}, skills[:number]...),
			}, "")
			must(nil, err)
			expanded, err := w.Expand(ctx, catalog.Draft{AppID: app.ID, EntryID: entry.ID, Document: entry.Document})
			must(nil, err)
			var recorded journey.Recorded
			for _, key := range expanded.RecordingKeys() {
				plan := journey.Plan{{Kind: journey.Fill, Values: []string{text.Draw(r, "typed")}}}
				recorded.Made = append(recorded.Made, journey.Recording{Key: key, Step: name(0), Plan: plan})
			}
			must(nil, w.Store().SaveRecordings(ctx, entry.ID, recorded, expanded.RecordingKeys()))
			must(w.CreateSuite(ctx, app.ID, catalog.SuiteFields{
				Name: name(number), Journeys: []catalog.SuiteEntry{{JourneyID: entry.ID, Credential: mayName.Draw(r, "override")}}, Tags: []string{name(0)},
				Notify: []catalog.Notification{
					{When: "change", Email: []string{"a@b.com", "o'c@b.com"}}, {Webhook: "https://b.com/" + hidden}, {When: "always", Webhook: "https://b.com", Secret: hidden},
				}[:rapid.IntRange(0, 3).Draw(r, "notifications")],
				Environment: environment, Schedule: "@daily", Paused: rapid.Bool().Draw(r, "paused"),
			}))
		}
		exported := first.export()
		if all := fmt.Sprint(exported); strings.Contains(all, hidden) || strings.Contains(all, hiddenKey) {
			r.Fatalf("a secret is among %q", exported)
		}
		report, err := Import(ctx, second.w, exported.fs(), Options{})
		must(nil, err)
		defer func() { must(nil, second.w.DeleteApp(ctx, report.App.ID)) }()
		if again := second.export(); !maps.Equal(again, exported) {
			r.Fatalf("exported %q\nand then %q", exported, again)
		}
		if want, got := first.access(), second.access(); got != want {
			r.Fatalf("the app had %s\nand now has %s", want, got)
		}
		for _, d := range []dashboard{first, second} {
			if report, err := Import(ctx, d.w, exported.fs(), Options{}); err != nil || len(report.Changes) > 0 {
				r.Fatalf("importing it again gave %+v, %v", report, err)
			}
		}
		if len(skills) > 0 {
			must(project.LoadFS(exported.fs(), project.Options{StandIns: true}))
		}
	})
}

func TestOnlyTheFilesThatStepsNameAreTaken(t *testing.T) {
	d := newDashboard(t)
	report := d.imports(checkout{
		settingsFile: "name: A\nenvironments: {a: {url: a.com, variables: {CV: a.pdf}}, b: {url: b.com, variables: {CV: b.pdf}}}",
		"j/a.yaml": "steps:\n- Upload $CV to Résumé\n- Upload \"gone.png\" to Photo\n- Upload \"../../out.txt\" to Photo\n" +
			"- Find some way of sending 'my notes.txt', .env and ../data/x.csv.",
		"j/a.pdf": "", "b.pdf": "", "j/my notes.txt": "", "data/x.csv": "", "j/.env": "", "j/other.pdf": "", "j/b.feature": "Feature: b", "node_modules/x.yaml": "[",
	}, Options{})
	got := slices.Sorted(maps.Keys(d.export().without(settingsFile, SumsName, "j/a.yaml")))
	if !slices.Equal(got, []string{"b.pdf", "data/x.csv", "j/a.pdf", "j/my notes.txt"}) || len(report.Warnings) != 3 || !strings.HasPrefix(report.Warnings[2], "j/b.feature: ") {
		t.Errorf("got %q, with the warnings %q", got, report.Warnings)
	}
}

func TestAZipMayHoldItsProjectInOneFolder(t *testing.T) {
	files := map[string][]byte{"__MACOSX/shop/._approxima.yaml": {0}, ".DS_Store": nil}
	for path, text := range shop() {
		files["shop/"+path] = []byte(text)
	}
	var archive bytes.Buffer
	d := importedShop(t)
	d.must(Zip(files, &archive))
	zipped, err := zip.NewReader(bytes.NewReader(archive.Bytes()), int64(archive.Len()))
	d.must(err)
	if report, err := Import(t.Context(), d.w, zipped, Options{}); err != nil || len(report.Changes) > 0 {
		t.Errorf("got %+v, %v", report, err)
	}
}

func TestBadInputChangesNothing(t *testing.T) {
	d := importedShop(t)
	before, files := d.export(), shop().edited(buy, `"Add"`, `"Order"`)
	d.refuses(checkout{"notes.txt": ""}, Options{AppID: "Shop"}, "files", "no journey")
	d.refuses(files.with(photo, "name: A\nstpes: []"), Options{}, photo, "line 2: unknown key")
	d.refuses(files.with(photo, "steps:\n- Reload\n- skill: None"), Options{}, photo, "step 2: ")
	d.refuses(files.with("skills/welcome.yaml", "steps:\n- skill: Sign in"), Options{}, "skills/welcome.yaml", "step 1: ")
	d.refuses(files.with("journeys/photo.lock.yaml", "<<<<<<< ours"), Options{}, "journeys/photo.lock.yaml", "merge conflict")
	d.refuses(files.with(SumsName, "<<<<<<< ours"), Options{}, SumsName, "line 1: ")
	d.refuses(files.without(buy), Options{}, settingsFile, "no journey's file")
	d.refuses(files.edited(settingsFile, "localhost:3000", "a:b@localhost"), Options{}, settingsFile, "password")
	d.refuses(files.with("other/approxima.yaml", ""), Options{}, "other/approxima.yaml", "another project")
	d.refuses(files, Options{URL: "file:///etc"}, "url", "http")
	d.refuses(checkout{"a.yaml": "expect: Hi"}, Options{}, "name", "no name")
	d.refuses(checkout{"a.yaml": "expect: Hi"}, Options{Name: "New"}, "url", "not known")
	d.refuses(files.with(strings.Repeat("a/", maxDepth)+"a.yaml", ""), Options{}, "files", "32 deep")
	d.refuses(files.with("journeys/cat.png", strings.Repeat("0", maxFileBytes+1)), Options{}, "journeys/cat.png", "32 MiB")
	if _, err := Import(t.Context(), d.w, files.fs(), Options{AppID: "none"}); !errors.Is(err, catalog.ErrNotFound) {
		t.Errorf("an unknown app gave %v", err)
	}
	for _, link := range []string{"journeys/cat.png", photo} {
		linked := files.with("outside.txt", "expect: Hi").fs()
		linked[link] = &fstest.MapFile{Data: []byte("../outside.txt"), Mode: fs.ModeSymlink}
		if _, err := Import(t.Context(), d.w, linked, Options{}); err == nil || !strings.Contains(err.Error(), link+": It is a link") {
			t.Errorf("the link %s gave %v", link, err)
		}
	}
	if apps, _ := d.w.Apps(t.Context()); len(apps) != 1 || !maps.Equal(d.export(), before) {
		t.Error("a refused import changed something")
	}
}

func TestTooManyFilesAreRefused(t *testing.T) {
	t.Parallel()
	files := map[string][]byte{}
	for number := range maxListed {
		files[fmt.Sprint(number)] = nil
	}
	var archive bytes.Buffer
	d := newDashboard(t)
	d.must(Zip(files, &archive))
	zipped, err := zip.NewReader(bytes.NewReader(archive.Bytes()), int64(archive.Len()))
	d.must(err)
	if _, err := Import(t.Context(), d.w, zipped, Options{}); err == nil || !strings.Contains(err.Error(), "50,000") {
		t.Errorf("got %v", err)
	}
}

func TestTheAppIsChosenOrMadeByName(t *testing.T) {
	d := importedShop(t)
	copied := Options{AppID: "Copy", Name: "Copy", URL: "localhost:9"}
	if report := d.imports(shop(), Options{AppID: "Copy", Name: "Copy", DryRun: true}); report.App.ID != "" || d.app().Name != "Shop" {
		t.Errorf("a dry run made %+v", d.app())
	}
	made := d.imports(shop(), copied).App
	if again := d.imports(shop(), copied).App; made.Name != "Copy" || made.URL != "http://localhost:9" || again.ID != made.ID || again.Name != "Copy" {
		t.Errorf("got %+v and then %+v", made, again)
	}
	d.wants(shop())
	whole := checkout{"a.yaml": "start: https://example.com/a\nexpect: Hi"}
	if app := d.imports(whole, Options{Name: "Whole"}).App; app.URL != "https://example.com" {
		t.Errorf("got %+v", app)
	}
}

func BenchmarkImportAgain(b *testing.B) {
	files := shop()
	for number := range 1000 {
		files[fmt.Sprint("journeys/", number, ".yaml")] = "steps:\n- skill: Sign in\n" + strings.Repeat("- Click \"Add\"\n", 10)
	}
	w := newWorkspace(b)
	for b.Loop() {
		if _, err := Import(b.Context(), w, files.fs(), Options{}); err != nil {
			b.Fatal(err)
		}
	}
}
