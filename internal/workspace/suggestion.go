package workspace

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"net/url"
	"slices"

	"approxima/internal/catalog"
	"approxima/internal/journey"
)

// Finding is what an ordinary run has found out about its steps.
type Finding struct {
	JourneyID string
	Options   catalog.RunOptions
	// Journey is as it ran, which the stored one may no longer be.
	Journey journey.Journey
	Result  journey.Result
	// Recorded holds the keys of the recordings that the run leaves.
	Recorded map[string]bool
}

// environment is where the run was. Another address need not show what its environment does.
func (f Finding) environment() string {
	if address, err := url.Parse(f.Options.URL); err == nil && address.Host != "" {
		return address.Host
	}
	return f.Options.Environment
}

// results has one for each of the journey's Recordable. A nested step may run many times, and cannot be told from
// its twins, so the first of those that did not pass unaided speaks for them all.
func (f Finding) results() []journey.StepResult {
	top := f.Result.Steps
	if len(top) != len(f.Journey.Reported()) {
		return top
	}
	inner := map[[2]string]journey.StepResult{}
	for _, holder := range top {
		for ran := range journey.WalkResults(holder.Steps) {
			if known, again := inner[[2]string{ran.Origin.File, ran.Text}]; !again || passedUnaided(known) {
				inner[[2]string{ran.Origin.File, ran.Text}] = *ran
			}
		}
	}
	results := slices.Clone(top)
	for _, step := range f.Journey.Recordable()[len(top):] {
		results = append(results, inner[[2]string{step.Origin.File, step.Text}])
	}
	return results
}

// passedUnaided is false for a model's pass, since a model may pass a step whose words no longer fit.
func passedUnaided(step journey.StepResult) bool {
	return step.Status == journey.Passed && step.Healed == "" && step.By != journey.ByModel
}

// news is what a run has to say of the rows of one entry.
type news struct {
	advice   map[int]catalog.Advice
	unhealed map[int]bool
}

// TakeSuggestions keeps a run's suggestions on the steps that they are about, and withdraws those that it disproves.
func (w *Workspace) TakeSuggestions(ctx context.Context, finding Finding) error {
	return w.Atomically(ctx, func(w *Workspace) error {
		entry, err := w.store.Entry(ctx, finding.JourneyID)
		if errors.Is(err, catalog.ErrNotFound) {
			return nil
		} else if err != nil {
			return err
		}
		l, err := w.libraryFor(ctx, entry)
		if err != nil {
			return err
		}
		now, err := l.trace(entry)
		if err != nil {
			return err
		}
		ids := l.idsByPath()
		ids[entry.Path] = entry.ID
		for path, said := range w.newsOf(finding, now.placesOf(finding.Journey)) {
			if err := w.takeNews(ctx, ids[path], said, finding.environment()); err != nil {
				return err
			}
		}
		return nil
	})
}

func (l library) idsByPath() map[string]string {
	ids := map[string]string{}
	for _, named := range l.byName {
		for _, skill := range named {
			ids[skill.Path] = skill.ID
		}
	}
	return ids
}

// newsOf is by the path of an entry.
func (w *Workspace) newsOf(finding Finding, places map[int]place) map[string]news {
	all := map[string]news{}
	results := finding.results()
	for index, step := range results {
		at, found := places[index]
		if !found {
			continue
		}
		if all[at.path].advice == nil {
			all[at.path] = news{map[int]catalog.Advice{}, map[int]bool{}}
		}
		// A skill may run more than once.
		earlier, again := all[at.path].unhealed[at.row]
		all[at.path].unhealed[at.row] = passedUnaided(step) && (earlier || !again)
	}
	sentences, keys := finding.Journey.Recordable(), finding.Journey.RecordingKeys()
	for _, suggestion := range finding.Result.Suggestions {
		index := cmp.Or(suggestion.Inner, suggestion.Index)
		at, found := places[index]
		// Text that had a secret masked is not what was written, and must not replace it.
		if !found || index >= len(results) || suggestion.Step != sentences[index].Text || sentences[index].Form != nil ||
			len(suggestion.Steps) == 0 || at.row == catalog.ClosingCheckRow && len(suggestion.Steps) > 1 {
			continue
		}
		step := results[index]
		all[at.path].advice[at.row] = catalog.Advice{
			Suggestion: suggestion, RunID: finding.Result.ID, SeenAt: w.now(), Environments: []string{finding.environment()},
			Replays: step.Status == journey.Passed && (step.By == journey.ByReplay || finding.Recorded[keys[index]]),
		}
	}
	return all
}

func (w *Workspace) takeNews(ctx context.Context, entryID string, said news, environment string) error {
	stored, err := w.store.SuggestionsOn(ctx, entryID)
	if err != nil || len(stored)+len(said.advice) == 0 {
		return err
	}
	open := map[int]catalog.OpenSuggestion{}
	for _, suggestion := range stored {
		// A vague step is no less vague for having passed.
		if said.unhealed[suggestion.Row] && suggestion.Kind != journey.Precise {
			suggestion.Environments = slices.DeleteFunc(suggestion.Environments, func(name string) bool { return name == environment })
		}
		open[suggestion.Row] = suggestion
	}
	for _, row := range slices.Sorted(maps.Keys(said.advice)) {
		advice := said.advice[row]
		if known, found := open[row]; found && known.Change() == advice.Change() {
			known.Advice = merged(known.Advice, advice)
			open[row] = known
			continue
		}
		dismissed, err := w.store.WasDismissed(ctx, entryID, advice.ID())
		if err != nil {
			return err
		}
		// A new id keeps a click on the one that it replaces from accepting words that nobody saw.
		if !dismissed {
			open[row] = catalog.OpenSuggestion{ID: catalog.NewID(), Row: row, Advice: advice}
		}
	}
	maps.DeleteFunc(open, func(_ int, suggestion catalog.OpenSuggestion) bool { return len(suggestion.Environments) == 0 })
	return w.store.PutSuggestions(ctx, entryID, slices.Collect(maps.Values(open)))
}

func merged(known, latest catalog.Advice) catalog.Advice {
	others := slices.DeleteFunc(known.Environments, func(name string) bool { return slices.Contains(latest.Environments, name) })
	latest.Environments = slices.Concat(others[max(len(others)+1-maxEnvironments, 0):], latest.Environments)
	latest.ChangesExpectation = latest.ChangesExpectation || known.ChangesExpectation
	if known.Reviewed && !latest.Reviewed {
		latest.Reviewed, latest.Reason = true, known.Reason
	}
	// A replay pays nothing, and would wipe out what teaching the step cost.
	if latest.Saves.ModelCalls == 0 && (known.Saves.ModelCalls > 0 || latest.Saves.DurationMS == 0) {
		latest.Saves = known.Saves
	}
	return latest
}

// Suggestions lists an app's open suggestions by the change that they make.
func (w *Workspace) Suggestions(ctx context.Context, filter catalog.SuggestionFilter) (catalog.Paged[catalog.SuggestedChange], error) {
	changes, err := w.SuggestedChanges(ctx, filter.AppID, filter.EntryID)
	return catalog.PageOf(changes, filter.Paging), err
}

// SuggestedChanges is all the pages of Suggestions, for one entry or, with no entryID, for all.
func (w *Workspace) SuggestedChanges(ctx context.Context, appID, entryID string) ([]catalog.SuggestedChange, error) {
	if _, err := w.App(ctx, appID); err != nil {
		return nil, err
	}
	open, err := viewing(ctx, w, func(w *Workspace) ([]catalog.OpenSuggestion, error) {
		open, err := w.store.Suggestions(ctx, appID)
		if err != nil || len(open) == 0 {
			return nil, err
		}
		return open, w.numberSteps(ctx, appID, open)
	})
	var changes []catalog.SuggestedChange
	indexes := map[group]int{}
	for _, suggestion := range byName(open, func(s catalog.OpenSuggestion) string { return s.Entry.Name }) {
		index, known := indexes[groupOf(suggestion)]
		if !known {
			index, indexes[groupOf(suggestion)] = len(changes), len(changes)
			changes = append(changes, catalog.SuggestedChange{Step: suggestion.Step, Steps: suggestion.Steps, ChangesExpectation: suggestion.ChangesExpectation})
		}
		if changes[index].Places++; entryID == "" || entryID == suggestion.Entry.ID {
			changes[index].Suggestions = append(changes[index].Suggestions, suggestion)
		}
	}
	slices.SortStableFunc(changes, func(a, b catalog.SuggestedChange) int { return cmp.Compare(b.Places, a.Places) })
	return slices.DeleteFunc(changes, func(change catalog.SuggestedChange) bool { return len(change.Suggestions) == 0 }), err
}

// numberSteps counts as a run does, where a skill takes a number for each of its steps.
func (w *Workspace) numberSteps(ctx context.Context, appID string, open []catalog.OpenSuggestion) error {
	stored, err := w.store.Entries(ctx, appID, catalog.Skill)
	if err != nil {
		return err
	}
	l, written := newLibrary(stored), map[string][]catalog.Step{}
	for i, suggestion := range open {
		if suggestion.Row == catalog.ClosingCheckRow || suggestion.Row >= catalog.FirstInnerRow {
			continue
		}
		id := suggestion.Entry.ID
		if written[id] == nil && len(stored) > 0 {
			entry, err := w.store.Entry(ctx, id)
			if err != nil {
				return err
			}
			written[id] = entry.Steps
		}
		open[i].Number = suggestion.Row + 1
		for _, step := range written[id][:min(suggestion.Row, len(written[id]))] {
			if step.Skill != "" {
				expanded, _ := l.expandSteps([]journey.Step{{Skill: step.Skill}}) // A faulty one counts as one step.
				open[i].Number += max(len(expanded), 1) - 1
			}
		}
	}
	return nil
}

// group keeps a change of expectation apart from the same words where they change none.
type group struct {
	change             string
	changesExpectation bool
}

func groupOf(s catalog.OpenSuggestion) group { return group{s.Change(), s.ChangesExpectation} }

// waitingInSkills counts the open suggestions of each skill, by its path.
func (w *Workspace) waitingInSkills(ctx context.Context, l library, appID string) (map[string]int, error) {
	ids, waiting := l.idsByPath(), map[string]int{}
	if len(ids) == 0 {
		return nil, nil
	}
	counts, err := w.store.CountSuggestions(ctx, appID)
	for path, id := range ids {
		waiting[path] = counts[id]
	}
	return waiting, err
}

// moveSuggestions gives a renamed environment's sightings its new name.
func (w *Workspace) moveSuggestions(ctx context.Context, appID, former, name string) error {
	open, err := w.store.Suggestions(ctx, appID)
	if err != nil {
		return err
	}
	for _, suggestion := range open {
		if index := slices.Index(suggestion.Environments, former); index >= 0 {
			suggestion.Environments[index] = name
		}
	}
	for entryID, suggestions := range byEntry(open) {
		if err := w.store.PutSuggestions(ctx, entryID, suggestions); err != nil {
			return err
		}
	}
	return nil
}

func byEntry(suggestions []catalog.OpenSuggestion) map[string][]catalog.OpenSuggestion {
	grouped := map[string][]catalog.OpenSuggestion{}
	for _, suggestion := range suggestions {
		grouped[suggestion.Entry.ID] = append(grouped[suggestion.Entry.ID], suggestion)
	}
	return grouped
}
