package workspace

import (
	"context"
	"errors"
	"slices"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/internal/project"
)

const acceptedNote = "Accepted a suggestion"

// AcceptSuggestion makes one revision of each entry that it changes, or none at all.
func (w *Workspace) AcceptSuggestion(ctx context.Context, id string, how catalog.Accepting) (catalog.Accepted, error) {
	return changing(ctx, w, func(w *Workspace) (accepted catalog.Accepted, err error) {
		if accepted.Suggestions, err = w.chosen(ctx, id, how.Everywhere); err != nil {
			return accepted, err
		}
		first := accepted.Suggestions[0]
		switch {
		case first.ChangesExpectation && how.Everywhere:
			return accepted, catalog.Refused("This changes what a step expects, so it is never accepted everywhere. Confirm each on its own.")
		case first.ChangesExpectation && !how.ConfirmExpectation:
			return accepted, catalog.Refused("This changes what a step expects, and could hide a bug. If the app is right, send it again with confirm_expectation.")
		}
		entries, l, err := w.everyEntry(ctx, first.AppID)
		if err != nil {
			return accepted, err
		}
		chosen, replaced := byEntry(accepted.Suggestions), map[place]bool{}
		for _, entry := range entries {
			if len(chosen[entry.ID]) == 0 {
				continue
			}
			for _, suggestion := range chosen[entry.ID] {
				replaced[place{entry.Path, suggestion.Row}] = true
			}
			next, err := w.rewrite(ctx, entry, replaced, first.Steps)
			if _, isInvalid := errors.AsType[catalog.Invalid](err); isInvalid {
				return accepted, catalog.Refused("Nothing was accepted, since " + journey.Quote(entry.Name) + " could not be saved. " + firstFault(err))
			} else if err != nil {
				return accepted, err
			}
			accepted.Entries = append(accepted.Entries, next)
		}
		return accepted, w.carryRecordings(ctx, entries, l, replaced, first.Steps)
	})
}

// DismissSuggestion keeps its change from being suggested in that entry again.
func (w *Workspace) DismissSuggestion(ctx context.Context, id string, everywhere bool) error {
	return w.Atomically(ctx, func(w *Workspace) error {
		chosen, err := w.chosen(ctx, id, everywhere)
		if err != nil {
			return err
		}
		for _, suggestion := range chosen {
			if err := w.store.DismissSuggestion(ctx, suggestion); err != nil {
				return err
			}
		}
		return nil
	})
}

// chosen is one suggestion, or all that make its change.
func (w *Workspace) chosen(ctx context.Context, id string, everywhere bool) ([]catalog.OpenSuggestion, error) {
	named, err := w.store.Suggestion(ctx, id)
	if err != nil || !everywhere {
		return []catalog.OpenSuggestion{named}, err
	}
	all, err := w.store.Suggestions(ctx, named.AppID)
	wanted := groupOf(named)
	return slices.DeleteFunc(all, func(each catalog.OpenSuggestion) bool { return groupOf(each) != wanted }), err
}

// rewrite saves an entry with texts in each of its places that is replaced.
func (w *Workspace) rewrite(ctx context.Context, current catalog.Entry, replaced map[place]bool, texts []string) (catalog.Entry, error) {
	open, err := w.store.SuggestionsOn(ctx, current.ID)
	if err != nil {
		return current, err
	}
	former, moved, from, to := current.Rows(), map[int]int{}, 0, 0
	document := current.Replaced(func(step catalog.Step) (steps []catalog.Step) {
		if replaced[place{current.Path, former[from]}] && step.Form == nil {
			for _, text := range texts {
				steps = append(steps, catalog.Step{Text: text})
			}
		} else {
			moved[from], steps = to, []catalog.Step{step}
		}
		from, to = from+1, to+len(steps)
		return steps
	})
	rows := asRows(moved, current.Document, document)
	if replaced[place{current.Path, catalog.ClosingCheckRow}] {
		document.Expect = texts[0]
	} else {
		rows[catalog.ClosingCheckRow] = catalog.ClosingCheckRow
	}
	next, err := w.SaveEntry(ctx, current.ID, current.Revision, document, acceptedNote)
	if err != nil {
		return next, err
	}
	// A save has to guess where twins went, and here that is known.
	return next, w.store.PutSuggestions(ctx, current.ID, movedTo(rows, open))
}

// carryRecordings serves each journey that ran a replaced step, given the entries as they were before.
func (w *Workspace) carryRecordings(ctx context.Context, entries []catalog.Entry, l library, replaced map[place]bool, texts []string) error {
	isReplaced := func(step journey.Step) bool {
		at, hasRow := placeOf(step)
		return hasRow && replaced[at]
	}
	for _, entry := range entries {
		// A journey that cannot be expanded has no keys to carry.
		before, err := l.trace(entry)
		if entry.Kind != catalog.Journey || err != nil || !slices.ContainsFunc(slices.Concat(before.Steps, before.Recordable()), isReplaced) {
			continue
		}
		if err := w.store.MarkAcceptance(ctx, entry.ID); err != nil {
			return err
		}
		// A task is one sentence, whose key changes with any of its words.
		if before.IsTask(0) {
			continue
		}
		recordings, err := w.store.Recordings(ctx, entry.ID)
		if err != nil {
			return err
		}
		if err := w.putRecordings(ctx, entry.ID, rekeyed(recordings, before.Journey, isReplaced, texts)); err != nil {
			return err
		}
	}
	return nil
}

// rekeyed has the recordings of the steps that stay. A key counts the twins before its step,
// so without this a step could take over the recording of one that was replaced.
func rekeyed(recordings map[string]journey.Recording, before journey.Journey, isReplaced func(journey.Step) bool, texts []string) map[string]journey.Recording {
	after, sources := project.Reword(before, func(step journey.Step) []string {
		if isReplaced(step) {
			return texts
		}
		return nil
	})
	kept := map[string]journey.Recording{}
	for _, mobile := range []bool{false, true} {
		oldKeys, newKeys := before.RecordingKeysOn(mobile), after.RecordingKeysOn(mobile)
		for to, from := range sources {
			if from < 0 {
				continue
			}
			if recording, found := recordings[oldKeys[from]]; found {
				recording.Key = newKeys[to]
				kept[recording.Key] = recording
			}
		}
	}
	return kept
}
