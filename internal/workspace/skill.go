package workspace

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/internal/project"
	"approxima/skills"
)

// library finds an app's skills as a folder of them does: by name, or else by the name of the file.
type library struct {
	byName, byFile map[string][]catalog.Entry
	// running makes an empty skill a fault. One may be saved, but a run without its work could pass.
	running bool
}

func (l library) toRun() library {
	l.running = true
	return l
}

type emptySkill string

func (name emptySkill) Error() string {
	return "the skill " + journey.Quote(string(name)) + " has no steps"
}

func newLibrary(entries []catalog.Entry) library {
	l := library{byName: map[string][]catalog.Entry{}, byFile: map[string][]catalog.Entry{}}
	for _, entry := range entries {
		name, file := skills.Key(entry.Name), project.SkillFileKey(stemOf(entry.Path))
		l.byName[name], l.byFile[file] = append(l.byName[name], entry), append(l.byFile[file], entry)
	}
	return l
}

// libraryFor has the app's skills as they would be if entry were saved.
func (w *Workspace) libraryFor(ctx context.Context, entry catalog.Entry) (library, error) {
	if entry.Kind != catalog.Skill && len(entry.SkillNames()) == 0 {
		return library{}, nil
	}
	entries, err := w.store.Entries(ctx, entry.AppID, catalog.Skill)
	if entry.Kind == catalog.Skill {
		entries = append(slices.DeleteFunc(entries, func(e catalog.Entry) bool { return e.ID == entry.ID }), entry)
	}
	return newLibrary(entries), err
}

func (l library) find(name string) (catalog.Entry, bool) {
	found := l.byName[skills.Key(name)]
	if len(found) == 0 {
		found = l.byFile[project.SkillFileKey(name)]
	}
	if name == "" || len(found) != 1 {
		return catalog.Entry{}, false
	}
	return found[0], true
}

func (l library) expandSteps(steps []journey.Step) ([]journey.Step, error) {
	var empty error
	expanded, err := skills.Expand(steps, func(key string) (journey.Journey, bool) {
		skill, found := l.find(key)
		if found && l.running && skill.Empty() && skill.Start == "" {
			empty = emptySkill(skill.Name)
		}
		return project.SkillOf(skill.Document, skill.Path), found
	})
	return expanded, cmp.Or(err, empty)
}

// expand gives the journey that the entry's file would, or a catalog.Invalid with the step at fault.
func (l library) expand(entry catalog.Entry) (journey.Journey, error) {
	written := project.JourneyOf(entry.Document, entry.Path)
	steps, err := l.expandSteps(written.Steps)
	after, fault := l.expandSteps(written.After)
	if err = cmp.Or(err, fault); err == nil {
		written.Steps, written.After = steps, after
		return written, nil
	}
	f := faults{}
	if !errors.Is(err, skills.ErrTooLong) {
		rows := l.rows(written)
		for path := range entry.AllSteps() {
			if rows[0].problem != "" {
				f.add(path, "%s", rows[0].problem)
			}
			rows = rows[1:]
		}
	}
	if len(f) == 0 {
		f.add("steps", "%s", explainExpansion(err))
	}
	return written, f.err()
}

// row is what one written step expands to.
type row struct {
	steps   []journey.Step
	problem string
}

// rows has one for each step as it is written, in the order of AllSteps. That of a form leaves out the steps inside it.
func (l library) rows(written journey.Journey) []row {
	steps := slices.Collect(journey.Walk(slices.Concat(written.Steps, written.After)))
	rows, known, total := make([]row, len(steps)), map[string]row{}, 0
	for index, step := range steps {
		r, seen := known[step.Skill]
		switch {
		case step.Form != nil:
			bare := *step
			bare.Form = &journey.Form{Kind: step.Form.Kind, Fields: step.Form.Fields}
			r = row{steps: []journey.Step{bare}}
		case !seen || r.problem == "":
			expanded, err := l.expandSteps([]journey.Step{*step})
			r = row{expanded, explainExpansion(err)}
			known[step.Skill] = r
		}
		if total += max(len(slices.Collect(journey.Walk(r.steps))), 1); total > skills.MaxSteps {
			rows[index].problem = explainExpansion(skills.ErrTooLong)
			break
		}
		rows[index] = r
	}
	return rows
}

func explainExpansion(err error) string {
	fault, _ := errors.AsType[*skills.Error](err)
	switch {
	case err == nil:
		return ""
	case errors.Is(err, skills.ErrTooLong):
		return sentence(skills.ErrTooLong.Error(), "Split it into several journeys")
	case fault == nil:
		return sentence(err.Error(), "Add some, or remove it here")
	case errors.Is(fault, skills.ErrTooDeep):
		return sentence(fault.Error(), "Use fewer ifs, loops and skills inside one another")
	case errors.Is(fault, skills.ErrAfter):
		return skillWithAfter
	case errors.Is(fault, skills.ErrCycle):
		return sentence(fault.Error(), "Remove one of these references")
	default:
		return sentence(fault.Error(), "Choose one of the app's skills, or create it first")
	}
}

const skillWithAfter = "A skill cannot have steps that clean up. Move them to the journeys that use it."

// checkSkills refuses a skill whose name is taken, and steps that cannot be expanded.
func (w *Workspace) checkSkills(ctx context.Context, entry catalog.Entry) error {
	l, err := w.libraryFor(ctx, entry)
	if err != nil {
		return err
	}
	if entry.Kind == catalog.Skill && len(l.byName[skills.Key(entry.Name)]) > 1 {
		return skillNameTaken(entry.Name)
	}
	if entry.Kind == catalog.Skill && len(entry.After) > 0 {
		return catalog.Invalid{"after": skillWithAfter}
	}
	_, err = l.expand(entry)
	return err
}

func skillNameTaken(name string) error {
	return catalog.Invalid{"name": "Another skill is called " + journey.Quote(name) + ". Choose a different name."}
}

// everyEntry lists an app's journeys and then its skills, each by name.
func (w *Workspace) everyEntry(ctx context.Context, appID string) ([]catalog.Entry, library, error) {
	journeys, err := w.AllEntries(ctx, appID, catalog.Journey)
	if err != nil {
		return nil, library{}, err
	}
	stored, err := w.AllEntries(ctx, appID, catalog.Skill)
	return append(journeys, stored...), newLibrary(stored), err
}

// skillUsers has the entries and credentials that name each skill, by its id.
func (w *Workspace) skillUsers(ctx context.Context, appID string) (map[string][]catalog.Reference, error) {
	entries, l, err := w.everyEntry(ctx, appID)
	if err != nil {
		return nil, err
	}
	users := map[string][]catalog.Reference{}
	for _, entry := range entries {
		seen := map[string]bool{}
		for _, name := range entry.SkillNames() {
			if skill, found := l.find(name); found && !seen[skill.ID] {
				seen[skill.ID] = true
				users[skill.ID] = append(users[skill.ID], catalog.Reference{ID: entry.ID, Kind: entry.Kind, Name: entry.Name})
			}
		}
	}
	credentials, err := w.store.Credentials(ctx, appID)
	for _, credential := range credentials {
		if skill, found := l.find(credential.Skill); found {
			users[skill.ID] = append(users[skill.ID], catalog.Reference{ID: credential.ID, Kind: catalog.CredentialKind, Name: credential.Name})
		}
	}
	return users, err
}

// renameSkill writes a skill's coming name into its users.
func (w *Workspace) renameSkill(ctx context.Context, skill catalog.Entry, name string) error {
	entries, l, err := w.everyEntry(ctx, skill.AppID)
	if err != nil {
		return err
	}
	note := "The skill " + journey.Quote(skill.Name) + " was renamed"
	for _, entry := range entries {
		if expanded, err := l.expand(entry); err == nil && entry.Kind == catalog.Journey {
			if err := w.rekeyRecordings(ctx, entry.ID, expanded, skill.Name, name); err != nil {
				return err
			}
		}
		renamed := false
		entry.Document = entry.Replaced(func(step catalog.Step) []catalog.Step {
			if used, found := l.find(step.Skill); found && used.ID == skill.ID && step.Skill != name {
				step.Skill, renamed = name, true
			}
			return []catalog.Step{step}
		})
		if !renamed {
			continue
		}
		if _, err := w.putNextRevision(ctx, entry, note); err != nil {
			return err
		}
	}
	return w.renameSignInSkill(ctx, l, skill, name)
}

// rekeyRecordings moves a journey's recordings to the keys that its steps have once a skill is renamed.
func (w *Workspace) rekeyRecordings(ctx context.Context, id string, before journey.Journey, former, name string) error {
	used := false
	after := project.Replaced(before, func(step journey.Step) []journey.Step {
		if step.Origin.Skill == former && former != name {
			step.Origin.Skill, used = name, true
		}
		return []journey.Step{step}
	})
	if !used {
		return nil
	}
	recordings, err := w.store.Recordings(ctx, id)
	if err != nil {
		return err
	}
	for _, mobile := range []bool{false, true} {
		keys := after.RecordingKeysOn(mobile)
		for index, key := range before.RecordingKeysOn(mobile) {
			if recording, found := recordings[key]; found {
				delete(recordings, key)
				recording.Key = keys[index]
				recordings[recording.Key] = recording
			}
		}
	}
	return w.putRecordings(ctx, id, recordings)
}
