package workspace

import (
	"cmp"
	"context"
	"errors"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/internal/project"
	"approxima/internal/reading"
)

// entryOf is the entry that a draft would be if it were saved, and the skills that it would find.
func (w *Workspace) entryOf(ctx context.Context, draft catalog.Draft) (catalog.Entry, library, error) {
	kind := cmp.Or(draft.Kind, catalog.Journey)
	entry := catalog.Entry{AppID: draft.AppID, Kind: kind, Path: folderOf(kind) + "untitled.yaml"}
	if _, err := w.App(ctx, draft.AppID); err != nil {
		return entry, library{}, err
	}
	if draft.EntryID != "" {
		stored, err := w.entriesByID(ctx, draft.AppID, []string{draft.EntryID})
		if err != nil {
			return entry, library{}, err
		}
		entry = stored[0]
	}
	entry.Document = draft.Document
	l, err := w.libraryFor(ctx, entry)
	return entry, l, err
}

// Expand makes a journey of a draft, whose skills are those of its app.
func (w *Workspace) Expand(ctx context.Context, draft catalog.Draft) (journey.Journey, error) {
	given := draft.Document
	tidied, invalid := project.CheckDocument(given)
	if len(invalid) > 0 {
		return journey.Journey{}, invalid
	}
	draft.Document = tidied
	entry, l, err := w.entryOf(ctx, draft)
	if err != nil {
		return journey.Journey{}, err
	}
	expanded, err := l.toRun().expand(entry)
	return expanded, placedAsIn(given, err)
}

// Read says how each row of a draft would be done. It stores nothing.
func (w *Workspace) Read(ctx context.Context, draft catalog.Draft) (catalog.Readings, error) {
	given := draft.Document
	// A draft is read as it is typed, so only what makes it too large to read is refused.
	tidied, invalid := project.CheckDocument(given)
	if invalid["steps"] != "" {
		return catalog.Readings{}, catalog.Invalid{"steps": invalid["steps"]}
	}
	draft.Document = tidied
	return viewing(ctx, w, func(w *Workspace) (none catalog.Readings, err error) {
		entry, l, err := w.entryOf(ctx, draft)
		if err != nil {
			return none, err
		}
		s, err := w.scope(ctx, draft.AppID, catalog.RunOptions{Environment: draft.Environment})
		if err != nil {
			return none, err
		}
		recordings, err := w.store.Recordings(ctx, entry.ID)
		if err != nil {
			return none, err
		}
		waiting, err := w.waitingInSkills(ctx, l, entry.AppID)
		if err != nil {
			return none, err
		}
		readings, err := s.read(l.toRun(), entry, recordings, waiting)
		return spreadOver(given, readings, invalid), err
	})
}

// problem would stop a run. line is that of its step's origin.
type problem struct {
	line int
	text string
}

func (s scope) problems(job journey.Job) []problem {
	var problems []problem
	written := job.Journey
	written.AsTask = false
	for step := range journey.Walk(append([]journey.Step{{Text: written.Start}}, written.Reported()...)) {
		if fault := s.keyFault(project.VariablesOf(*step)); fault != nil {
			problems = append(problems, problem{step.Origin.Line, fault.Error()})
		}
	}
	if joined, ok := reading.CheckUse(job, true).(interface{ Unwrap() []error }); ok {
		for _, each := range joined.Unwrap() {
			if found, ok := errors.AsType[project.Problem](each); ok {
				problems = append(problems, problem{found.Line, sentence(found.Cause, found.Suggestion)})
			}
		}
	}
	return problems
}
