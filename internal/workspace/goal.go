package workspace

import (
	"context"
	"errors"
	"regexp"

	"approxima/internal/catalog"
	"approxima/internal/journey"
)

// usableSkills lists those of an app that a journey could use, each expanded.
func (w *Workspace) usableSkills(ctx context.Context, appID string) ([]journey.Journey, error) {
	entries, err := w.AllEntries(ctx, appID, catalog.Skill)
	l := newLibrary(entries).toRun()
	var usable []journey.Journey
	for _, entry := range entries {
		if steps, err := l.expandSteps([]journey.Step{{Skill: entry.Name}}); err == nil && len(steps) > 0 {
			usable = append(usable, journey.Journey{Name: entry.Name, Description: entry.Description, Steps: steps})
		}
	}
	return usable, err
}

const foundNote = "Found from the goal"

// SelectValidation gives the journey that an exploration found, from the revision that was explored.
// The error is ErrNotFound if the journey has been deleted.
func (w *Workspace) SelectValidation(ctx context.Context, exploration catalog.Run, credential string, options catalog.RunOptions) (catalog.Selected, error) {
	return viewing(ctx, w, func(w *Workspace) (selected catalog.Selected, err error) {
		entry, err := w.store.Entry(ctx, exploration.JourneyID)
		if err != nil {
			return selected, err
		}
		explored, err := w.store.Revision(ctx, entry.ID, exploration.Revision)
		if err != nil {
			return selected, err
		}
		entry.Document, entry.Revision = explored.Document.WithStepsOf(exploration.Result), explored.Number
		entry.Name += " (validation)"
		// A suite may have had it explored with another than its own.
		entry.Credential = credential
		l, err := w.libraryFor(ctx, entry)
		if err != nil {
			return selected, err
		}
		s, err := w.scope(ctx, entry.AppID, options)
		if err == nil {
			selected, err = s.selected(l.toRun(), entry, false)
		}
		if isUsersFault(err) {
			return catalog.Selected{JourneyID: entry.ID, Name: entry.Name, Revision: entry.Revision, Fault: err.Error()}, nil
		}
		return selected, err
	})
}

// UseValidated has the steps that a run has passed replace their journey's goal. If the
// journey is no longer as it was explored, or cannot take them, they stay a draft.
func (w *Workspace) UseValidated(ctx context.Context, validationID string) error {
	return w.Atomically(ctx, func(w *Workspace) error {
		finding, err := w.store.Finding(ctx, validationID)
		if err != nil {
			return err
		}
		entry, err := w.store.Entry(ctx, finding.Exploration.JourneyID)
		switch {
		case errors.Is(err, catalog.ErrNotFound):
			finding.Reason = "The steps passed, but the journey has been deleted."
		case err != nil:
			return err
		case entry.Revision != finding.Exploration.Revision:
			finding.Reason = "The steps passed, but the journey was edited meanwhile."
		default:
			if _, err = w.UseFinding(ctx, validationID); !isUsersFault(err) {
				return err
			}
			finding.Reason = "The steps passed, but could not be saved. " + err.Error()
		}
		return w.store.SettleFinding(ctx, finding)
	})
}

// UseFinding saves the draft that a run found or validated as its journey's steps, with their recordings.
func (w *Workspace) UseFinding(ctx context.Context, runID string) (catalog.Entry, error) {
	return changing(ctx, w, func(w *Workspace) (entry catalog.Entry, err error) {
		finding, err := w.drafted(ctx, runID)
		if err != nil {
			return entry, err
		}
		if entry, err = w.store.Entry(ctx, finding.Exploration.JourneyID); err != nil {
			return entry, err
		}
		found := entry.WithStepsOf(finding.Exploration.Result)
		found.Name = nameAfterGoal(entry.Name, finding.Exploration.Result)
		if entry, err = w.SaveEntry(ctx, entry.ID, entry.Revision, found, foundNote); err != nil {
			return entry, err
		}
		recordings := map[string]journey.Recording{}
		for _, recording := range finding.Exploration.Discovery.Recordings {
			recordings[recording.Key] = recording
		}
		if err := w.putRecordings(ctx, entry.ID, recordings); err != nil {
			return entry, err
		}
		finding.State, finding.Revision = catalog.Used, entry.Revision
		return entry, w.store.SettleFinding(ctx, finding)
	})
}

var untitledName = regexp.MustCompile(`^` + untitled + `( \d+)?$`)

// nameAfterGoal lets the goal name a journey that nobody has named, if it is fit to be a name.
// It is the goal as the run tells it, since only then are the passwords in it known.
func nameAfterGoal(name string, exploration journey.Result) string {
	f := faults{}
	if goal := f.name(exploration.Steps[0].Text); untitledName.MatchString(name) && f.err() == nil {
		return goal
	}
	return name
}

// DiscardFinding puts a draft away. Its runs still show the steps.
func (w *Workspace) DiscardFinding(ctx context.Context, runID string) error {
	return w.Atomically(ctx, func(w *Workspace) error {
		finding, err := w.drafted(ctx, runID)
		if err != nil {
			return err
		}
		finding.State = catalog.Discarded
		return w.store.SettleFinding(ctx, finding)
	})
}

func (w *Workspace) drafted(ctx context.Context, runID string) (catalog.Finding, error) {
	finding, err := w.store.Finding(ctx, runID)
	switch {
	case err != nil || finding.State == catalog.Drafted:
		return finding, err
	case finding.State == catalog.Validating:
		return finding, catalog.Refused("These steps are still being validated. Wait for that run, or cancel it.")
	default:
		return finding, catalog.Refused("These steps have already been " + string(finding.State) + ".")
	}
}
