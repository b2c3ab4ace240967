package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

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
		readings, err := s.read(l.toRun(), entry, recordings)
		if err == nil {
			err = w.countOnSkills(ctx, l, entry, readings.Steps)
		}
		return spreadOver(given, readings, invalid), err
	})
}

func (s scope) read(l library, entry catalog.Entry, recordings map[string]journey.Recording) (catalog.Readings, error) {
	j := project.JourneyOf(entry.Document, entry.Path)
	readings := catalog.Readings{Steps: make([]catalog.Reading, len(j.Steps))}
	// A step's line leads from a problem back to its row. The start and the goal have line 0.
	rows, byLine := l.rows(j.Steps), map[int]*catalog.Reading{}
	j.Steps = nil
	for index, row := range rows {
		readings.Steps[index] = catalog.Reading{First: len(j.Steps), Count: len(row.steps), Problem: row.problem}
		byLine[index+1] = &readings.Steps[index]
		for _, step := range row.steps {
			step.Origin.Line = index + 1
			j.Steps = append(j.Steps, step)
		}
	}
	j.Expect.Origin.Line = len(rows) + 1
	job, err := s.job(j)
	if err != nil {
		return readings, err
	}
	steps := reading.Steps(job.Journey, recordings)
	for index := range readings.Steps {
		row := &readings.Steps[index]
		if j.AsTask {
			row.First, row.Count = 0, min(row.Count, 1)
		}
		describe(row, steps)
	}
	if j.Goal != "" && len(rows) == 0 {
		readings.Goal = describe(&catalog.Reading{Count: 1}, steps)
	}
	if j.Expect.Text != "" {
		readings.Expect = describe(&catalog.Reading{First: len(steps) - 1, Count: 1}, steps)
		byLine[j.Expect.Origin.Line] = readings.Expect
	}
	for _, problem := range s.problems(job) {
		// The start has no row of its own, so it borrows the first.
		if row := cmp.Or(byLine[problem.line], readings.Goal, byLine[1]); row != nil {
			row.Problem = cmp.Or(row.Problem, problem.text)
		}
	}
	return readings, nil
}

// describe fills in a row from the costliest of its steps.
func describe(row *catalog.Reading, steps []reading.Step) *catalog.Reading {
	byCost := []journey.Source{journey.ByLiteral, journey.ByReplay, journey.ByModel}
	for _, step := range steps[row.First : row.First+row.Count] {
		row.Stores = append(row.Stores, step.Stores()...)
		by, detail := journey.ByLiteral, ""
		if reason := step.NeedsModel(); reason != nil {
			by, detail = journey.ByModel, reason.Error()
		} else {
			var ops []string
			for _, op := range step.Plan() {
				ops = append(ops, op.String())
			}
			if detail = strings.Join(ops, "; "); step.Recording != nil {
				by = journey.ByReplay
			}
		}
		if row.Count > 1 && by == journey.ByModel {
			detail = journey.Quote(step.Text) + ": " + detail
		} else if row.Count > 1 {
			detail = fmt.Sprint(row.Count, " steps")
		}
		if slices.Index(byCost, by) > slices.Index(byCost, row.By) {
			row.By, row.Detail = by, detail
		}
	}
	return row
}

func isBlank(step catalog.Step) bool {
	return step.Form == nil && strings.TrimSpace(step.Text+step.Skill) == ""
}

// spreadOver puts back the blank rows that tidying took out, and adds the faults that it found.
func spreadOver(given catalog.Document, readings catalog.Readings, invalid catalog.Invalid) catalog.Readings {
	tidied, next := readings.Steps, 0
	readings.Steps = make([]catalog.Reading, len(given.Steps))
	for index, step := range given.Steps {
		row := catalog.Reading{First: next}
		if !isBlank(step) && len(tidied) > 0 {
			row, tidied = tidied[0], tidied[1:]
		}
		row.Problem = cmp.Or(invalid[fmt.Sprint("steps.", index)], row.Problem)
		readings.Steps[index], next = row, row.First+row.Count
	}
	return readings
}

// placedAsIn moves the faults of a tidied document's steps to where those were before the blank ones went.
func placedAsIn(given catalog.Document, err error) error {
	invalid, ok := errors.AsType[catalog.Invalid](err)
	if !ok {
		return err
	}
	fields, kept := map[string]string{}, 0
	for index, step := range given.Steps {
		if !isBlank(step) {
			fields[fmt.Sprint("steps.", kept)] = fmt.Sprint("steps.", index)
			kept++
		}
	}
	placed := catalog.Invalid{}
	for field, fault := range invalid {
		placed[cmp.Or(fields[field], field)] = fault
	}
	return placed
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
	for _, step := range append([]journey.Step{{Text: written.Start}}, written.Sentences()...) {
		if fault := s.keyFault(journey.VariablesIn(step.Text)); fault != nil {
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
