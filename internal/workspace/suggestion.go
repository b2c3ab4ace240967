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
	for index, step := range finding.Result.Steps {
		at, found := places[index]
		if !found {
			continue
		}
		if all[at.path].advice == nil {
			all[at.path] = news{map[int]catalog.Advice{}, map[int]bool{}}
		}
		// A model may pass a step whose words no longer fit. A skill may also run more than once.
		passed := step.Status == journey.Passed && step.Healed == "" && step.By != journey.ByModel
		earlier, again := all[at.path].unhealed[at.row]
		all[at.path].unhealed[at.row] = passed && (earlier || !again)
	}
	sentences, keys := finding.Journey.Sentences(), finding.Journey.RecordingKeys()
	for _, suggestion := range finding.Result.Suggestions {
		at, found := places[suggestion.Index]
		// Text that had a secret masked is not what was written, and must not replace it.
		if !found || suggestion.Index >= len(finding.Result.Steps) || suggestion.Step != sentences[suggestion.Index].Text ||
			len(suggestion.Steps) == 0 || at.row == catalog.ClosingCheckRow && len(suggestion.Steps) > 1 {
			continue
		}
		step := finding.Result.Steps[suggestion.Index]
		all[at.path].advice[at.row] = catalog.Advice{
			Suggestion: suggestion, RunID: finding.Result.ID, SeenAt: w.now(), Environments: []string{finding.environment()},
			Replays: step.Status == journey.Passed && (step.By == journey.ByReplay || finding.Recorded[keys[suggestion.Index]]),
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
			open[row] = catalog.OpenSuggestion{ID: newID(), Row: row, Advice: advice}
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
	open, err := w.store.Suggestions(ctx, appID)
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

// group keeps a change of expectation apart from the same words where they change none.
type group struct {
	change             string
	changesExpectation bool
}

func groupOf(s catalog.OpenSuggestion) group { return group{s.Change(), s.ChangesExpectation} }

// countOnSkills tells the rows of a draft that name a skill how many suggestions wait inside it.
func (w *Workspace) countOnSkills(ctx context.Context, l library, entry catalog.Entry, readings []catalog.Reading) error {
	ids := l.idsByPath()
	if len(ids) == 0 {
		return nil
	}
	counts, err := w.store.CountSuggestions(ctx, entry.AppID)
	if err != nil || len(counts) == 0 {
		return err
	}
	steps := make([]journey.Step, len(entry.Steps))
	for index, step := range entry.Steps {
		steps[index].Skill = step.Skill
	}
	for index, row := range l.rows(steps) {
		counted := map[string]bool{}
		for _, step := range row.steps {
			if !counted[step.Origin.File] {
				counted[step.Origin.File] = true
				readings[index].Suggestions += counts[ids[step.Origin.File]]
			}
		}
	}
	return nil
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
