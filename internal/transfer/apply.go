package transfer

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"approxima/internal/catalog"
	"approxima/internal/project"
	"approxima/internal/workspace"
)

const importNote = "Imported"

type stage func(context.Context, *workspace.Workspace) error

// apply carries out a plan with no conflict. Nothing is removed before all that named it has changed.
func (m *merge) apply(ctx context.Context, w *workspace.Workspace) error {
	for _, do := range []stage{
		m.applyApp, m.applyVariables, m.applyTypedSecrets, m.applyConnections, m.applySkills, m.applyCredentials, m.applyJourneys,
		m.applyRecordings, m.applySuites, m.removeEntries(journeyKind), m.removeCredentials, m.removeEntries(skillKind),
		m.finishEnvironments, m.applyUploads,
	} {
		if err := do(ctx, w); err != nil {
			return blame(err, cmp.Or(m.given.settingsPath, wholeFolder))
		}
	}
	m.note()
	if err := m.keepSettingsText(ctx, w); err != nil {
		return err
	}
	return m.past.save(ctx, w, m.app.ID)
}

// fileFault is a refusal by the workspace that has been traced to a file.
type fileFault struct{ catalog.Invalid }

// blame keys the workspace's refusal of something by the file that it came from.
// A subject names the thing within that file.
func blame(err error, file string, subject ...string) error {
	invalid, refused := errors.AsType[catalog.Invalid](err)
	if !refused {
		return err
	}
	var described []string
	for _, field := range slices.Sorted(maps.Keys(invalid)) {
		place := field
		if index, err := strconv.Atoi(strings.TrimPrefix(field, "steps.")); err == nil {
			place = "step " + strconv.Itoa(index+1)
		}
		described = append(described, strings.Join(slices.Concat(subject, []string{place, invalid[field]}), ": "))
	}
	return fileFault{catalog.Invalid{file: strings.Join(described, "\n")}}
}

func (m *merge) applyVariables(ctx context.Context, w *workspace.Workspace) error {
	for _, d := range m.of(variableKind) {
		var err error
		if d.removes() || d.writes() && d.database.variable.Secret {
			err = w.DeleteVariable(ctx, m.app.ID, d.environment, d.name)
		}
		if v := d.files.variable; err == nil && d.writes() {
			v.Unset = v.Secret
			err = w.SetVariable(ctx, m.app.ID, v)
		}
		if err != nil {
			return blame(err, m.given.settingsPath, d.String())
		}
	}
	return nil
}

func (m *merge) applySkills(ctx context.Context, w *workspace.Workspace) error {
	for to := range m.movedFrom {
		if err := w.Store().MoveEntry(ctx, m.held.entryIDs[to], to); err != nil {
			return err
		}
	}
	// Renamed skills go first, since a new one may take a former name.
	return m.writeEntries(ctx, w, m.usedFirst(slices.Concat(m.renamedSkills(), m.of(skillKind))))
}

func (m *merge) applyJourneys(ctx context.Context, w *workspace.Workspace) error {
	return m.writeEntries(ctx, w, m.of(journeyKind))
}

func (m *merge) renamedSkills() []*decision {
	return slices.DeleteFunc(m.of(skillKind), func(d *decision) bool {
		held, found := m.held.skills[d.name]
		return !found || !d.writes() || held.Name == m.given.skills[d.name].Name
	})
}

func (m *merge) writeEntries(ctx context.Context, w *workspace.Workspace, entries []*decision) error {
	renames := len(m.renamedSkills())+len(m.renamedFrom) > 0
	for _, d := range entries {
		// A skill's or credential's new name has been written into its users, where the files may have another way to name it.
		if d.writes() || renames && d.outcome == agreed {
			if err := m.writeEntry(ctx, w, d); err != nil {
				return err
			}
		}
	}
	return nil
}

// usedFirst lists each entry once, after the skills that it uses.
func (m *merge) usedFirst(entries []*decision) (ordered []*decision) {
	skills, seen := project.NewSkills(m.results(skillKind)), map[*decision]bool{nil: true}
	var visit func(*decision)
	visit = func(d *decision) {
		if seen[d] {
			return
		}
		seen[d] = true
		for _, step := range m.given.documents(d.kind)[d.name].AllSteps() {
			if step.Skill != "" {
				visit(m.decisions[key{kind: skillKind, name: skills.FileOf(step.Skill)}])
			}
		}
		ordered = append(ordered, d)
	}
	for _, d := range entries {
		visit(d)
	}
	return ordered
}

func (m *merge) writeEntry(ctx context.Context, w *workspace.Workspace, d *decision) error {
	document := m.given.documents(d.kind)[d.name]
	if id, exists := m.held.entryIDs[d.name]; exists {
		return blame(saveOver(ctx, w, id, document), d.name)
	}
	entry, err := w.CreateEntry(ctx, m.app.ID, catalog.Kind(d.kind), d.name, document, importNote)
	m.held.entryIDs[d.name] = entry.ID
	return blame(err, d.name)
}

func saveOver(ctx context.Context, w *workspace.Workspace, id string, document catalog.Document) error {
	current, err := w.Entry(ctx, id)
	if err == nil {
		_, err = w.SaveEntry(ctx, id, current.Revision, document, importNote)
	}
	return err
}

func (m *merge) removeEntries(kind string) stage {
	return func(ctx context.Context, w *workspace.Workspace) error {
		going := catalog.Bulk{Action: "delete"}
		for _, d := range m.of(kind) {
			if d.removes() {
				going.IDs = append(going.IDs, m.held.entryIDs[d.name])
				delete(m.held.entryIDs, d.name)
			}
		}
		if len(going.IDs) == 0 {
			return nil
		}
		return w.ChangeEntries(ctx, m.app.ID, going)
	}
}

func (m *merge) applySuites(ctx context.Context, w *workspace.Workspace) error {
	for _, d := range m.of(suiteKind) {
		if d.removes() {
			if err := w.DeleteSuite(ctx, m.held.suiteIDs[d.name]); err != nil {
				return err
			}
		}
	}
	for _, d := range m.of(suiteKind) {
		var err error
		if id, exists := m.held.suiteIDs[d.name]; d.writes() && exists {
			_, err = w.SaveSuite(ctx, id, m.suiteFields(d.files.suite))
		} else if d.writes() {
			_, err = w.CreateSuite(ctx, m.app.ID, m.suiteFields(d.files.suite))
		}
		if err != nil {
			return blame(err, m.given.settingsPath, d.String())
		}
	}
	return nil
}

// suiteFields leaves out the journeys that stay deleted.
func (m *merge) suiteFields(suite project.Suite) catalog.SuiteFields {
	fields := catalog.SuiteFields{
		Name: suite.Name, Tags: suite.Tags, Environment: suite.Environment,
		Schedule: suite.Schedule, Timezone: suite.Timezone, Paused: suite.Paused, Notify: suite.Notify,
	}
	for _, path := range suite.Journeys {
		if id, exists := m.held.entryIDs[path]; exists {
			fields.Journeys = append(fields.Journeys, catalog.SuiteEntry{JourneyID: id, Credential: suite.Credentials[path]})
		}
	}
	return fields
}

func (m *merge) applyUploads(ctx context.Context, w *workspace.Workspace) error {
	for _, d := range m.of(fileKind) {
		if d.removes() {
			if err := w.DeleteFile(ctx, m.app.ID, d.name); err != nil {
				return err
			}
		}
	}
	for _, d := range m.of(fileKind) {
		if d.writes() {
			if err := w.PutFile(ctx, m.app.ID, d.name, m.given.uploads[d.name]); err != nil {
				return blame(err, d.name)
			}
		}
	}
	return nil
}

// keepSettingsText stores approxima.yaml as it would be exported, and so without the value of
// a variable that has become a secret.
func (m *merge) keepSettingsText(ctx context.Context, w *workspace.Workspace) error {
	if m.given.settingsPath == "" {
		return nil
	}
	now := newStored()
	now.entryIDs = m.held.entryIDs
	if err := now.readSettings(ctx, w, m.app); err != nil {
		return err
	}
	text := m.given.texts[m.given.settingsPath]
	before := project.RenderSettings(m.held.settings, m.past.Sources[project.SettingsName].Text)
	after := project.RenderSettings(now.settings, text)
	switch {
	case !slices.Equal(project.RenderSettings(m.held.settings, nil), project.RenderSettings(now.settings, nil)):
	case m.past.knowsText(m.given.settingsPath, text):
		// A stale folder's layout does not replace a newer one.
		after = before
	case !SameText(project.SettingsName, before, after):
		m.late = append(m.late, Change{Kind: appKind, Name: m.given.settingsPath, Action: update, Reason: layoutReason,
			Diff: unified(m.given.settingsPath, string(before), string(after))})
	}
	m.past.Sources[project.SettingsName] = source{Text: after}
	m.past.knowText(m.given.settingsPath, text)
	return nil
}
