package workspace

import (
	"strings"
	"testing"
	"time"

	"approxima/internal/catalog"
	"approxima/internal/journey"
)

func (b *bench) names(filter catalog.EntryFilter) string {
	b.t.Helper()
	filter.AppID = b.app
	var names []string
	for _, item := range got(b.Entries(b.t.Context(), filter))(b.t).Items {
		names = append(names, item.Name)
	}
	return strings.Join(names, " ")
}

func TestListsAreSearchedAndChangedInBulk(t *testing.T) {
	b, ctx := newBench(t), t.Context()
	cart, buy, _ := b.journey("Cart", `Click "Éclair 100%"`), b.journey("buy", "Reload"), b.journey("About")
	both := []string{cart.ID, buy.ID}
	must(t, b.ChangeEntries(ctx, b.app, catalog.Bulk{IDs: both, Action: "tag", Tag: "smoke"}))
	must(t, b.ChangeEntries(ctx, b.app, catalog.Bulk{IDs: both[:1], Action: "disable"}))
	notFound(t, b.ChangeEntries(ctx, b.app, catalog.Bulk{IDs: append(both, "zzz"), Action: "untag", Tag: "smoke"}))
	notFound(t, b.ChangeEntries(ctx, "another app", catalog.Bulk{IDs: both, Action: "delete"}))
	invalid(t, b.ChangeEntries(ctx, b.app, catalog.Bulk{IDs: both}), "action", "")
	for range recentRuns + 1 {
		b.finish(b.queue(buy), journey.Passed)
	}
	b.finish(b.queue(buy), journey.Failed)

	equal(t, b.names(catalog.EntryFilter{}), "About buy Cart")
	equal(t, b.names(catalog.EntryFilter{Paging: catalog.Paging{Page: 2, PerPage: 2}}), "Cart")
	equal(t, b.names(catalog.EntryFilter{Search: "éCLAIR"}), "Cart")
	equal(t, b.names(catalog.EntryFilter{Tag: "Smoke"}), "buy Cart")
	for verdict, want := range map[string]string{"failed": "buy", "passed": "", "never": "About Cart", "disabled": "Cart"} {
		equal(t, b.names(catalog.EntryFilter{Verdict: verdict}), want)
	}
	equal(t, b.names(catalog.EntryFilter{Verdict: "failed", Environment: "staging"}), "")
	equal(t, got(b.Tags(ctx, b.app))(t), []string{"smoke"})
	overview := got(b.Overview(ctx, b.app, ""))(t)
	equal(t, []any{len(overview.Journeys[1].Recent), overview.Journeys[1].NewlyFailing, len(overview.Costs)}, []any{12, true, 30})
}

func TestTrendsCountOnlyVerdicts(t *testing.T) {
	statuses := map[byte]journey.Status{'P': journey.Passed, 'F': journey.Failed, 'I': journey.Indeterminate}
	// Each run is its status, revision and environment. The newest comes first, and they are eight hours apart.
	for runs, want := range map[string][2]bool{
		"":                    {false, false},
		"F1a":                 {false, false},
		"F2a P1a":             {true, false},
		"I1a F1a I1a P1a":     {true, false},
		"F1a F1a P1a":         {true, false},
		"F1a F1a F1a P1a":     {false, false},
		"F1a P1b":             {false, false},
		"F1a F1b P1a":         {true, false},
		"P1a F1a P1a":         {false, true},
		"P1a I1a P1a":         {false, false},
		"P2a F1a P1a":         {false, false},
		"P1a F1b P1a F1b":     {false, false},
		"F1a P1b P1a I1a F1a": {true, true},
	} {
		var marks []catalog.Mark
		for run := range strings.FieldsSeq(runs) {
			marks = append(marks, catalog.Mark{Status: statuses[run[0]], Revision: int(run[1]), Environment: run[2:], At: time.Time{}.Add(-time.Duration(len(marks)) * 8 * time.Hour)})
		}
		if newlyFailing, flaky := trend(marks); [2]bool{newlyFailing, flaky} != want {
			t.Errorf("%s: newly failing %t, flaky %t, want %v", runs, newlyFailing, flaky, want)
		}
	}
}

func TestAJourneyStandsAtItsLastRunThatCounts(t *testing.T) {
	b, ctx := newBench(t), t.Context()
	broken, off, emptied, stopped := b.journey("Broken", "Reload"), b.journey("Off", "Reload"), b.journey("Emptied", "Reload"), b.journey("Stopped", "Reload")
	b.finish(b.queue(broken), journey.Failed)
	b.finish(b.queue(broken), journey.Cancelled)
	b.finish(b.queue(stopped), journey.Cancelled)
	b.finish(b.queue(off), journey.Passed)
	b.finish(b.queue(emptied), journey.Passed)
	must(t, b.ChangeEntries(ctx, b.app, catalog.Bulk{IDs: []string{off.ID}, Action: "disable"}))
	got(b.SaveEntry(ctx, emptied.ID, emptied.Revision, document("Emptied"), ""))(t)
	for verdict, want := range map[string]string{"failed": "Broken", "passed": "", "skipped": "Emptied Off", "cancelled": "Stopped"} {
		equal(t, b.names(catalog.EntryFilter{Verdict: verdict}), want)
	}
}
