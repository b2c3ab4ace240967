package transfer

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/internal/project"
)

func TestAChangeInTheFilesUpdatesInPlace(t *testing.T) {
	d := importedShop(t)
	before := d.entry(buy)
	d.wants(shop())
	edited := shop().edited(buy, `"Add"`, `"Order"`)
	report := d.wantsWith(Options{DryRun: true}, edited, "update journey Buy")
	if diff := report.Changes[0].Diff; !strings.HasPrefix(diff, "--- database/"+buy) || !strings.Contains(diff, "\n-- Click \"Add\"\n+- Click \"Order\"\n") {
		t.Errorf("the diff is:\n%s", diff)
	}
	d.wants(edited, "update journey Buy")
	if after := d.entry(buy); after.ID != before.ID || after.Revision != 2 {
		t.Errorf("it became %+v", after)
	}
	commented := edited.edited(buy, "matters", "counts").edited(settingsFile, "May", "June")
	d.wants(commented, "update journey Buy", "update app approxima.yaml")
	d.wants(commented.with(settingsFile, shop()[settingsFile]))
	if files := d.export(); d.entry(buy).Revision != 2 || files[buy] != commented[buy] || files[settingsFile] != commented[settingsFile] {
		t.Errorf("a new comment made a revision, or was lost: %q", files)
	}
}

func TestAConflictChangesNothingUnlessForced(t *testing.T) {
	d := importedShop(t)
	d.describe(buy, "From the dashboard")
	d.wants(shop(), "keep journey Buy")
	before := d.export()
	edited := shop().edited(buy, `"Add"`, `"Order"`).edited(photo, "to Photo", "to Picture")
	d.wants(edited, "conflict journey Buy", "update journey Photo")
	if !maps.Equal(d.export(), before) {
		t.Error("the refused import changed the app")
	}
	d.wantsWith(forced, edited, "update journey Buy", "update journey Photo")
	revisions, err := d.w.Revisions(t.Context(), d.entry(buy).ID, catalog.Paging{})
	if d.must(err); revisions.Items[1].Document.Description != "From the dashboard" {
		t.Errorf("the history is %+v", revisions)
	}
	d.wants(edited)
}

func TestAnEarlierVersionUndoesNothingInSilence(t *testing.T) {
	d := importedShop(t)
	newer := shop().edited(buy, `"Add"`, `"Order"`).edited(settingsFile, "SPRING10", "SUMMER")
	d.wants(newer, "update variable COUPON", "update journey Buy")
	d.wants(shop(), "conflict variable COUPON", "conflict journey Buy")
	// An export shows that the folder knew of the newer text.
	d.wants(d.export().with(buy, shop()[buy]), "update journey Buy")

	d.describe(photo, "First")
	first := string(project.RenderDocument(d.entry(photo).Document))
	d.describe(photo, "Second")
	exported := d.export()
	d.wants(exported.with(photo, shop()[photo]), "conflict journey Photo")
	d.wants(exported.with(photo, first), "conflict journey Photo")
}

func TestAnExportMakesOnlyItsOwnFolderCurrent(t *testing.T) {
	d := importedShop(t)
	d.describe(buy, "From the dashboard")
	d.create("New")
	d.set(catalog.Variable{Name: "COUPON", Value: "WINTER"})
	current := d.export()
	stale := func() {
		t.Helper()
		d.wants(shop(), "keep variable COUPON", "keep journey Buy", "keep journey New")
		d.wants(shop().edited(buy, `"Add"`, `"Pay"`).edited(settingsFile, "SPRING10", "AUTUMN"), "conflict variable COUPON", "conflict journey Buy", "keep journey New")
	}
	stale()
	current = current.edited(buy, `"Add"`, `"Order"`).edited(settingsFile, "WINTER", "SUMMER")
	d.wants(current, "update variable COUPON", "update journey Buy")
	stale()
	current = current.edited(buy, `"Order"`, `"Buy"`)
	d.wants(current, "update journey Buy")
	d.wants(current.without("journeys/new.yaml"), "remove journey New")
}

func TestRemovalsOnEitherSide(t *testing.T) {
	d := importedShop(t)
	less := shop().without(photo)
	d.wants(less, "remove journey Photo", "remove file journeys/cat.png")
	d.wants(shop(), "add journey Photo", "add file journeys/cat.png")

	d.describe(photo, "Changed")
	d.wants(less, "conflict journey Photo", "remove file journeys/cat.png")

	d.must(d.w.DeleteEntry(t.Context(), d.entry(photo).ID))
	d.wants(shop(), "keep journey Photo")
	d.wants(shop().edited(photo, "to Photo", "to Picture"), "conflict journey Photo")
	d.wants(d.export())
	d.wants(shop(), "conflict journey Photo")
	if d.entry(photo).ID != "" {
		t.Error("the deleted journey came back")
	}
}

func TestAMovedFileKeepsItsHistory(t *testing.T) {
	d := importedShop(t)
	id := d.entry(buy).ID
	d.describe(buy, "From the dashboard")
	move := func(c checkout, from, to string) checkout {
		return c.with(to, c[from]).without(from).edited(settingsFile, from, to)
	}
	moved := move(shop(), buy, "buy.yaml")
	d.wants(moved, "update journey Buy", "update suite Nightly")
	d.wants(moved, "keep journey Buy")
	moved = move(d.export(), "buy.yaml", "order.yaml").edited("order.yaml", `"Add"`, `"Order"`)
	d.wants(moved, "update journey Buy", "update suite Nightly")
	d.wants(moved.edited("order.yaml", `"Order"`, `"Pay"`), "update journey Buy")
	if entry := d.entry("order.yaml"); entry.ID != id || entry.Description != "From the dashboard" {
		t.Errorf("it became %+v", entry)
	}
}

func TestAnAmbiguousMoveIsARemovalAndAdditions(t *testing.T) {
	twins := shop().without(photo).with("journeys/a.yaml", shop()[photo]).with("journeys/b.yaml", shop()[photo])
	importedShop(t).wants(twins, "add journey Photo", "add journey Photo", "remove journey Photo")
}

func TestWhatTheDashboardNeedsIsNotRemoved(t *testing.T) {
	d := importedShop(t)
	d.create("Mine", catalog.Step{Skill: "Sign in"}, catalog.Step{Text: `Upload "cat.png" to Photo`})
	less := shop().without(photo, "skills/account.yaml", "skills/welcome.yaml").with(buy, "name: Buy\nexpect: Hi")
	rest := []string{"update journey Buy", "keep journey Mine", "remove journey Photo", "keep file journeys/cat.png"}
	d.wants(less, append([]string{"conflict skill Sign in", "conflict skill welcome"}, rest...)...)
	d.wantsWith(forced, less, append([]string{"keep skill Sign in", "keep skill welcome"}, rest...)...)
	if report := d.imports(less, Options{}); !report.Applied {
		t.Errorf("the conflict came back: %+v", report)
	}
}

func TestASuiteNeverComesToSelectEverything(t *testing.T) {
	d := importedShop(t)
	_, err := d.w.CreateSuite(t.Context(), d.app().ID, catalog.SuiteFields{Name: "Mine", Journeys: []catalog.SuiteEntry{{JourneyID: d.entry(photo).ID}}})
	d.must(err)
	d.wants(shop().without(photo), "conflict journey Photo", "keep suite Mine", "remove file journeys/cat.png")
	d.wantsWith(forced, shop().without(photo), "keep journey Photo", "keep suite Mine", "keep file journeys/cat.png")
}

func TestSkillsAreRenamedAndBroughtBack(t *testing.T) {
	d := importedShop(t)
	mine := d.create("Mine", catalog.Step{Skill: "Sign in"})
	renamed := shop().edited("skills/account.yaml", "name: Sign in", "name: Log in")
	d.wants(renamed, "update skill Log in", "keep journey Mine")
	d.wants(renamed, "keep journey Mine")
	if step := d.entry(mine.Path).Steps[0]; step.Skill != "Log in" {
		t.Errorf("the dashboard's journey has %+v", step)
	}
	spare := renamed.with("skills/spare.yaml", "expect: Hi")
	d.wants(spare, "add skill spare", "keep journey Mine")
	d.must(d.w.DeleteEntry(t.Context(), d.entry("skills/spare.yaml").ID))
	using := spare.edited(buy, `Click "Add"`, "skill: spare")
	d.wants(using, "conflict skill spare", "update journey Buy", "keep journey Mine")
	d.wantsWith(forced, using, "add skill spare", "update journey Buy", "keep journey Mine")
}

func TestSecretsPassByNameAlone(t *testing.T) {
	d := importedShop(t)
	if got := d.wants(shop()).UnsetSecrets; !slices.Equal(got, []string{"PASSWORD", "TOKEN in staging"}) {
		t.Errorf("these await values: %q", got)
	}
	d.set(catalog.Variable{Name: "PASSWORD", Value: "hunter-22", Secret: true})
	d.set(catalog.Variable{Name: "COUPON", Secret: true})
	if got := d.wants(shop(), "keep secret COUPON").UnsetSecrets; !slices.Equal(got, []string{"TOKEN in staging"}) {
		t.Errorf("these await values: %q", got)
	}
	ledger, err := readLedger(t.Context(), d.w, d.app().ID)
	d.must(err)
	for path, text := range d.export().with("the ledger", string(ledger.Sources[settingsFile].Text)) {
		if strings.Contains(text, "hunter-22") || strings.Contains(text, "SPRING10") {
			t.Errorf("%s has a secret:\n%s", path, text)
		}
	}
	d.wants(shop().edited(settingsFile, "secrets: [PASSWORD]\n", ""), "keep secret COUPON", "conflict secret PASSWORD")
}

func TestEnvironmentsMergeOneByOne(t *testing.T) {
	d := importedShop(t)
	order := func(want ...string) {
		t.Helper()
		if got := environmentNames(d.app().Environments); !slices.Equal(got, want) {
			t.Errorf("the order is %q", got)
		}
	}
	_, err := d.w.SaveEnvironment(t.Context(), d.app().ID, "", catalog.Environment{Name: "mine", URL: "localhost:1"}, true)
	d.must(err)
	more := shop().edited(settingsFile, "  staging:\n", "  qa: {url: \"localhost:2\"}\n  staging:\n")
	d.wants(more, "keep app default environment", "keep environment mine", "add environment qa")
	order("mine", "local", "qa", "staging")

	d.set(catalog.Variable{Name: "A", Environment: "qa", Value: "1"})
	d.wants(shop(), "keep app default environment", "keep environment mine", "conflict environment qa", "keep variable A in qa")
	d.imports(shop(), forced)
	order("mine", "local", "staging")

	d.wants(d.export().edited(settingsFile, "environments:\n", "environments:\n  first: {url: \"localhost:4\"}\n"), "update app default environment", "add environment first")
	order("first", "mine", "local", "staging")
}

func TestRecordingsMergeStepByStep(t *testing.T) {
	d := importedShop(t)
	const path, lock = "judge.yaml", "judge.lock.yaml"
	files := shop().with(path, "steps: [Pick a nice one, Pick a nicer one, Pick the nicest]")
	document, err := project.ReadDocument(path, []byte(files[path]))
	d.must(err)
	j := project.JourneyOf(document, path)
	keys := j.RecordingKeys()
	recorded := func(step int, target string) journey.Recording {
		return journey.Recording{Key: keys[step], Step: j.Steps[step].Text, Plan: journey.Plan{{Kind: journey.Click, Target: &journey.Target{Name: target}}}}
	}
	locked := func(recordings ...journey.Recording) string {
		byKey := map[string]journey.Recording{}
		for _, recording := range recordings {
			byKey[recording.Key] = recording
		}
		text, err := project.RenderLock(j, byKey)
		d.must(err)
		return string(text)
	}
	save := func(owner string, recordings ...journey.Recording) {
		d.must(d.w.Store().SaveRecordings(t.Context(), owner, journey.Recorded{Made: recordings}, keys))
	}
	save("/project/"+path, recorded(0, "local"), recorded(1, "local"))
	files[lock] = locked(recorded(0, "locked"))
	d.wantsWith(Options{LocalOwner: func(file string) string { return "/project/" + file }}, files, "add journey judge", "add recordings judge")
	if got := d.export()[lock]; got != locked(recorded(0, "locked"), recorded(1, "local")) {
		t.Errorf("the lock file became:\n%s", got)
	}
	save(d.entry(path).ID, recorded(0, "healed"), recorded(2, "served"))
	d.wants(files, "keep recordings judge")
	d.wants(files.with(lock, locked(recorded(0, "again"))), "update recordings judge")
	exported := d.export()
	if exported[lock] != locked(recorded(0, "again"), recorded(1, "local"), recorded(2, "served")) {
		t.Errorf("the lock file became:\n%s", exported[lock])
	}
	d.wants(files, "keep recordings judge")
	d.wants(exported.without(lock), "remove recordings judge")
}

func TestAnExportUpdatesAnotherDatabase(t *testing.T) {
	first, second := importedShop(t), newDashboard(t)
	second.imports(first.export(), Options{})
	first.describe(buy, "Newer")
	first.create("New")
	second.wants(first.export(), "update journey Buy", "add journey New")
	first.describe(buy, "Newest")
	second.describe(buy, "Its own")
	second.wants(first.export(), "conflict journey Buy")
}
