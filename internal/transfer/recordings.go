package transfer

import (
	"context"
	"maps"
	"slices"

	"approxima/internal/journey"
	"approxima/internal/project"
	"approxima/internal/workspace"
)

// planRecordings never leaves a conflict. Recordings are made by runs and not by people, and are
// checked whenever they are replayed, so they are merged step by step.
func (m *merge) planRecordings(ctx context.Context, w *workspace.Workspace) error {
	m.recordings = map[string]map[string]journey.Recording{}
	journeys, skills := m.results(journeyKind), project.NewSkills(m.results(skillKind))
	for _, entry := range m.of(journeyKind) {
		k := key{kind: recordingsKind, name: entry.name}
		d := m.decisions[k]
		document, stays := journeys[entry.name]
		if !stays {
			delete(m.decisions, k)
			continue
		}
		held := m.held.recordings[entry.name]
		merged := m.mergeRecordings(d, entry)
		if _, inFiles := m.given.journeys[entry.name]; inFiles && m.options.LocalOwner != nil {
			local, err := w.Store().Recordings(ctx, m.options.LocalOwner(entry.name))
			if err != nil {
				return err
			}
			merged = union(local, merged)
		}
		before, err := lockItem(skills, document, entry.name, held)
		if err != nil {
			return err
		}
		after, err := lockItem(skills, document, entry.name, merged)
		if err != nil {
			return err
		}
		change := Change{Kind: recordingsKind, Name: document.Name, Path: entry.name, Action: actionOf(before, after)}
		if before.version != after.version {
			if m.recordings[entry.name] = merged; change.Action == update {
				change.Diff = unified(entry.name, before.text, after.text)
			}
			m.others = append(m.others, change)
		} else if d != nil && d.outcome == kept {
			change.Action, change.Reason = keep, d.reason
			m.others = append(m.others, change)
		}
	}
	return nil
}

func (m *merge) mergeRecordings(d, entry *decision) map[string]journey.Recording {
	held, given := m.held.recordings[entry.name], m.given.recordings[entry.name]
	if d == nil {
		return held
	}
	if d.outcome == disputed && slices.Contains(d.trail.Known, d.files.version) && !m.options.Force {
		d.outcome, d.reason = kept, d.databaseChange()
	}
	switch {
	case d.outcome == taken:
		// Those of literal steps are in no lock file.
		literal := maps.Clone(held)
		maps.DeleteFunc(literal, func(_ string, recording journey.Recording) bool { return !recording.Literal })
		return union(literal, given)
	case d.outcome == disputed:
		d.outcome = taken
		return union(held, given)
	case entry.outcome == taken:
		// The journey's new steps may be ones that only the lock file has.
		return union(given, held)
	default:
		return held
	}
}

// union lets the second win.
func union(under, over map[string]journey.Recording) map[string]journey.Recording {
	all := map[string]journey.Recording{}
	maps.Copy(all, under)
	maps.Copy(all, over)
	return all
}

func (m *merge) applyRecordings(ctx context.Context, w *workspace.Workspace) error {
	for path, recordings := range m.recordings {
		made := journey.Recorded{Made: slices.Collect(maps.Values(recordings))}
		if err := w.Store().SaveRecordings(ctx, m.held.entryIDs[path], made, slices.Collect(maps.Keys(recordings))); err != nil {
			return err
		}
	}
	return nil
}
