package workspace

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/internal/project"
)

const (
	recentRuns = 12
	costDays   = 30
	// newFor keeps a failure new through the reruns that confirm it, but not through the next night's run.
	newFor = 12 * time.Hour
)

var verdictFilters = []string{
	string(journey.Passed), string(journey.Failed), string(journey.Indeterminate), string(journey.Skipped),
	string(journey.Queued), string(journey.Running), string(journey.Cancelled), "never", "flaky", "quarantined", "disabled",
}

// Overview has every journey's recent runs in an environment, or in all, and the daily cost.
func (w *Workspace) Overview(ctx context.Context, appID, environment string) (catalog.Overview, error) {
	return viewing(ctx, w, func(w *Workspace) (overview catalog.Overview, err error) {
		entries, err := w.AllEntries(ctx, appID, catalog.Journey)
		if err != nil {
			return overview, err
		}
		if overview.Journeys, err = w.listed(ctx, entries, environment); err != nil {
			return overview, err
		}
		counts, err := w.store.CountSuggestions(ctx, appID)
		if err != nil {
			return overview, err
		}
		for _, count := range counts {
			overview.Suggestions += count
		}
		overview.Costs, err = w.store.DailyCosts(ctx, appID, w.options.Now(), costDays)
		return overview, err
	})
}

// Entries lists journeys or skills.
func (w *Workspace) Entries(ctx context.Context, filter catalog.EntryFilter) (catalog.Paged[catalog.Listed], error) {
	return viewing(ctx, w, func(w *Workspace) (none catalog.Paged[catalog.Listed], err error) {
		if filter.Verdict != "" && !slices.Contains(verdictFilters, filter.Verdict) {
			return none, catalog.Invalid{"verdict": "Choose among: " + strings.Join(verdictFilters, ", ") + "."}
		}
		entries, err := w.AllEntries(ctx, filter.AppID, cmp.Or(filter.Kind, catalog.Journey))
		if err != nil {
			return none, err
		}
		search := strings.ToLower(strings.TrimSpace(filter.Search))
		entries = slices.DeleteFunc(entries, func(e catalog.Entry) bool {
			return filter.Tag != "" && !containsFold(e.Tags, filter.Tag) || !mentions(e.Document, search)
		})
		if filter.Verdict != "" {
			all, err := w.listed(ctx, entries, filter.Environment)
			return catalog.PageOf(slices.DeleteFunc(all, func(l catalog.Listed) bool { return !hasVerdict(l, filter.Verdict) }), filter.Paging), err
		}
		page := catalog.PageOf(entries, filter.Paging)
		items, err := w.listed(ctx, page.Items, filter.Environment)
		return catalog.Paged[catalog.Listed]{Items: items, Page: page.Page, PerPage: page.PerPage, Total: page.Total}, err
	})
}

func mentions(d catalog.Document, search string) bool {
	has := func(text string) bool { return strings.Contains(strings.ToLower(text), search) }
	for _, step := range d.AllSteps() {
		if slices.ContainsFunc(project.TextsOf(step), has) {
			return true
		}
	}
	return slices.ContainsFunc([]string{d.Name, d.Description, d.Goal, d.Expect, d.CaseID, d.Preconditions}, has)
}

func hasVerdict(l catalog.Listed, verdict string) bool {
	switch verdict {
	case "never":
		return len(l.Recent) == 0
	case "flaky":
		return l.Flaky
	case "quarantined":
		return l.Quarantined
	case "disabled":
		return l.Disabled
	default:
		return string(l.Standing()) == verdict
	}
}

// AllEntries returns every journey or every skill of an app, by name.
func (w *Workspace) AllEntries(ctx context.Context, appID string, kind catalog.Kind) ([]catalog.Entry, error) {
	if _, err := w.App(ctx, appID); err != nil {
		return nil, err
	}
	entries, err := w.store.Entries(ctx, appID, kind)
	return byName(entries, func(e catalog.Entry) string { return e.Name }), err
}

// Tags lists the tags of an app's journeys.
func (w *Workspace) Tags(ctx context.Context, appID string) ([]string, error) {
	entries, err := w.AllEntries(ctx, appID, catalog.Journey)
	tags := []string{}
	for _, entry := range entries {
		tags = append(tags, entry.Tags...)
	}
	return slices.CompactFunc(byName(tags, func(tag string) string { return tag }), strings.EqualFold), err
}

// Entry reads a journey or skill.
func (w *Workspace) Entry(ctx context.Context, id string) (catalog.Listed, error) {
	return viewing(ctx, w, func(w *Workspace) (catalog.Listed, error) {
		entry, err := w.store.Entry(ctx, id)
		if err != nil {
			return catalog.Listed{}, err
		}
		list, err := w.listed(ctx, []catalog.Entry{entry}, "")
		return list[0], err
	})
}

// listed adds the runs of journeys, or the users of skills. The entries are of one app and kind.
func (w *Workspace) listed(ctx context.Context, entries []catalog.Entry, environment string) (list []catalog.Listed, err error) {
	ids := make([]string, len(entries))
	for i, entry := range entries {
		ids[i] = entry.ID
	}
	var marks map[string][]catalog.Mark
	var users map[string][]catalog.Reference
	switch {
	case len(entries) == 0:
	case entries[0].Kind == catalog.Skill:
		users, err = w.skillUsers(ctx, entries[0].AppID)
	default:
		marks, err = w.store.Marks(ctx, ids, environment, recentRuns)
	}
	var suggestions map[string]int
	if err == nil && len(entries) > 0 {
		suggestions, err = w.store.CountSuggestions(ctx, entries[0].AppID)
	}
	list = make([]catalog.Listed, len(entries))
	for i, entry := range entries {
		list[i] = catalog.Listed{Entry: entry, Recent: marks[entry.ID], UsedBy: users[entry.ID], Suggestions: suggestions[entry.ID]}
		list[i].NewlyFailing, list[i].Flaky = trend(marks[entry.ID])
	}
	return list, err
}

// trend reads marks, the newest first. A run with no verdict says nothing of the app.
func trend(marks []catalog.Mark) (newlyFailing, flaky bool) {
	verdicts := slices.DeleteFunc(slices.Clone(marks), func(m catalog.Mark) bool { return m.Status != journey.Passed && m.Status != journey.Failed })
	if len(verdicts) > 0 && verdicts[0].Status == journey.Failed {
		there := slices.DeleteFunc(slices.Clone(verdicts), func(m catalog.Mark) bool { return m.Environment != verdicts[0].Environment })
		lastPass := slices.IndexFunc(there, func(m catalog.Mark) bool { return m.Status == journey.Passed })
		newlyFailing = lastPass > 0 && there[0].At.Sub(there[lastPass-1].At) < newFor
	}
	type setting struct {
		revision    int
		environment string
	}
	last, flips := map[setting]journey.Status{}, map[setting]int{}
	for _, mark := range verdicts {
		at := setting{mark.Revision, mark.Environment}
		if last[at] != "" && last[at] != mark.Status {
			flips[at]++
		}
		last[at], flaky = mark.Status, flaky || flips[at] >= 2
	}
	return newlyFailing, flaky
}

// byName sorts in any case, and keeps the order of equals.
func byName[T any](list []T, name func(T) string) []T {
	slices.SortStableFunc(list, func(a, b T) int { return cmp.Compare(strings.ToLower(name(a)), strings.ToLower(name(b))) })
	return list
}

func containsFold(list []string, text string) bool {
	return slices.ContainsFunc(list, func(each string) bool { return strings.EqualFold(each, text) })
}
