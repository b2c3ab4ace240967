package workspace

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	"approxima/internal/catalog"
	"approxima/internal/journey"
)

func TestEntriesGetNamesAndPaths(t *testing.T) {
	b, ctx := newBench(t), t.Context()
	for _, c := range [][2]string{
		{"Buy a lamp", "buy-a-lamp"}, {"buy a LAMP", "buy-a-lamp-2"}, {"../../x", "x"}, {"CON", "con-2"}, {"Approxima", "approxima-2"},
		{"x.lock", "x-lock"}, {"?!", "untitled"}, {strings.Repeat("a", 200), strings.Repeat("a", 60)}, {"", "untitled-journey"},
	} {
		equal(t, b.journey(c[0]).Path, "journeys/"+c[1]+".yaml")
	}
	equal(t, b.journey(" ").Name, "Untitled journey 2")
	equal(t, got(b.CreateEntry(ctx, b.app, catalog.Journey, "cart/Empty.yml", catalog.Document{}, ""))(t).Name, "Empty")
	for _, path := range []string{"CART/empty.yml", "skills/a.yaml", "a.txt", "../a.yaml", "a.lock.yaml", ".hidden/a.yaml"} {
		invalid(t, errorOf(b.CreateEntry(ctx, b.app, catalog.Journey, path, document("A"), "")), "path", "")
	}
	equal(t, b.skill("Sign in").Path, "skills/sign-in.yaml")
	for _, name := range []string{"", "SIGN  IN"} {
		invalid(t, errorOf(b.CreateEntry(ctx, b.app, catalog.Skill, "", document(name), "")), "name", "")
	}
	notFound(t, errorOf(b.CreateEntry(ctx, "gone", catalog.Journey, "", document("A"), "")))
}

func TestAGoalNamesOnlyAnUntitledJourney(t *testing.T) {
	for _, c := range [][3]string{
		{"Untitled journey 2", "Buy\na lamp", "Buy a lamp"},
		{"Untitled journey of mine", "Buy a lamp", "Untitled journey of mine"},
		{"Untitled journey", strings.Repeat("a", maxNameLength+1), "Untitled journey"},
	} {
		equal(t, nameAfterGoal(c[0], journey.Result{Steps: []journey.StepResult{{Text: c[1]}}}), c[2])
	}
}

func TestASaveOverANewerOneKeepsBothTexts(t *testing.T) {
	b, ctx := newBench(t), t.Context()
	entry := b.journey("Buy", "Go to /first")
	equal(t, got(b.SaveEntry(ctx, entry.ID, 1, document(" Buy", "Go to /first", ""), ""))(t), entry)
	theirs := got(b.SaveEntry(ctx, entry.ID, 1, document("Buy", "Go to /theirs"), ""))(t)
	mine := document("Buy", "Go to /mine")
	for range 2 {
		conflict, _ := errors.AsType[*catalog.Conflict](errorOf(b.SaveEntry(ctx, entry.ID, 1, mine, "")))
		equal(t, conflict, &catalog.Conflict{Current: theirs, Kept: 3})
	}
	equal(t, got(b.Entry(ctx, entry.ID))(t).Entry, theirs)

	equal(t, got(b.Restore(ctx, entry.ID, 3))(t).Document, mine)
	notFound(t, errorOf(b.Restore(ctx, entry.ID, 9)))
	equal(t, got(b.Revisions(ctx, entry.ID, catalog.Paging{PerPage: 3}))(t).Items, []catalog.Revision{
		{Number: 4, Document: mine, SavedAt: b.clock, Note: "Restored revision 3"},
		{Number: 3, Document: mine, SavedAt: b.clock, Refused: true},
		{Number: 2, Document: theirs.Document, SavedAt: b.clock},
	})
	equal(t, got(b.Revisions(ctx, entry.ID, catalog.Paging{Page: 2, PerPage: 3}))(t), catalog.Paged[catalog.Revision]{
		Items: []catalog.Revision{{Number: 1, Document: entry.Document, SavedAt: b.clock}}, Page: 2, PerPage: 3, Total: 4,
	})
}

func TestOfSavesAtOnceOneWins(t *testing.T) {
	b := newBench(t)
	entry, failures := b.journey("Buy"), make([]error, 8)
	var group sync.WaitGroup
	for i := range failures {
		group.Go(func() { _, failures[i] = b.SaveEntry(t.Context(), entry.ID, 1, document(strings.Repeat("a", i+1)), "") })
	}
	group.Wait()
	equal(t, len(slices.DeleteFunc(failures, func(err error) bool { return err != nil })), 1)
	equal(t, got(b.Revisions(t.Context(), entry.ID, catalog.Paging{}))(t).Total, 9)
}

func TestSkillsAreCheckedAtSave(t *testing.T) {
	b, ctx := newBench(t), t.Context()
	inner := b.skill("Inner", "Go to /$UNKNOWN")
	outer := b.skill("Outer", "@inner")
	invalid(t, errorOf(b.CreateEntry(ctx, b.app, catalog.Journey, "", document("Buy", "@Outer", "", "@Missing"), "")), "steps.2", `Unknown skill "Missing"`)
	invalid(t, errorOf(b.SaveEntry(ctx, inner.ID, 1, document("Inner", "Go to /", "@Outer"), "")), "steps.1", "uses itself")
	b.skill("Fifty", slices.Repeat([]string{"Go to /"}, 50)...)
	invalid(t, errorOf(b.CreateEntry(ctx, b.app, catalog.Journey, "", document("Long", slices.Repeat([]string{"@Fifty"}, 41)...), "")), "steps", "2,000")

	equal(t, got(b.Entry(ctx, inner.ID))(t).UsedBy, []catalog.Reference{{ID: outer.ID, Kind: catalog.Skill, Name: "Outer"}})
	refused(t, b.DeleteEntry(ctx, inner.ID), `"Outer"`)
	must(t, b.ChangeEntries(ctx, b.app, catalog.Bulk{IDs: []string{inner.ID, outer.ID}, Action: "delete"}))
	notFound(t, errorOf(b.Entry(ctx, inner.ID)))
}

func TestRenamingASkillRewritesItsUsersAndKeepsTheirRecordings(t *testing.T) {
	b, ctx := newBench(t), t.Context()
	skill := b.skill("Sign in", "Get in somehow")
	b.skill("Start", "@sign_in")
	direct, nested := b.journey("Direct", "@SIGN IN", "Look around", "@Sign in"), b.journey("Nested", "@Start")
	keys := func(entry catalog.Entry) []string {
		desktop := b.selected(entry).Expanded
		mobile := desktop
		mobile.Device.Mobile = true
		return append(desktop.RecordingKeys(), mobile.RecordingKeys()...)
	}
	for _, entry := range []catalog.Entry{direct, nested} {
		recordings := map[string]journey.Recording{}
		for i, key := range keys(entry) {
			recordings[key] = journey.Recording{Key: key, Step: strings.Repeat("i", i+1)}
		}
		must(t, b.putRecordings(ctx, entry.ID, recordings))
	}

	invalid(t, errorOf(b.SaveEntry(ctx, skill.ID, 1, document("start", "Get in somehow"), "")), "name", "Another skill")
	equal(t, got(b.Entry(ctx, direct.ID))(t).Entry, direct)
	equal(t, got(b.SaveEntry(ctx, skill.ID, 1, document("Log in", "Get in somehow"), ""))(t).Path, skill.Path)

	equal(t, got(b.Entry(ctx, direct.ID))(t).Document, document("Direct", "@Log in", "Look around", "@Log in"))
	equal(t, got(b.AllEntries(ctx, b.app, catalog.Skill))(t)[1].Document, document("Start", "@Log in"))
	for _, entry := range []catalog.Entry{direct, nested} {
		recordings := got(b.store.Recordings(ctx, entry.ID))(t)
		equal(t, len(recordings), len(keys(entry)))
		for i, key := range keys(entry) {
			equal(t, recordings[key].Step, strings.Repeat("i", i+1))
		}
	}
}

func TestADuplicateHasTheRecordings(t *testing.T) {
	b, ctx := newBench(t), t.Context()
	entry := got(b.CreateEntry(ctx, b.app, catalog.Journey, "cart/buy.yaml", document("Buy", "Buy a lamp"), ""))(t)
	must(t, b.putRecordings(ctx, entry.ID, map[string]journey.Recording{"k": {Key: "k"}}))
	first, second := got(b.DuplicateEntry(ctx, entry.ID))(t), got(b.DuplicateEntry(ctx, entry.ID))(t)
	equal(t, []string{first.Name, first.Path, second.Name}, []string{"Buy (copy)", "cart/buy-copy.yaml", "Buy (copy 2)"})
	must(t, b.DeleteEntry(ctx, entry.ID))
	equal(t, len(got(b.store.Recordings(ctx, entry.ID))(t)), 0)
	equal(t, slices.Collect(maps.Keys(got(b.store.Recordings(ctx, first.ID))(t))), []string{"k"})
}

func TestDeletingJourneysNeverWidensASuite(t *testing.T) {
	b, ctx := newBench(t), t.Context()
	one, two := b.journey("One"), b.journey("Two")
	suite := got(b.CreateSuite(ctx, b.app, catalog.SuiteFields{Name: "Smoke", Journeys: []catalog.SuiteEntry{{JourneyID: one.ID}, {JourneyID: two.ID}}}))(t)
	refused(t, b.ChangeEntries(ctx, b.app, catalog.Bulk{IDs: []string{one.ID, two.ID}, Action: "delete"}), `"Smoke"`)
	must(t, b.DeleteEntry(ctx, one.ID))
	refused(t, b.DeleteEntry(ctx, two.ID), `"Smoke"`)
	equal(t, got(b.Suite(ctx, suite.ID))(t).Journeys, []catalog.SuiteEntry{{JourneyID: two.ID}})
}
