package transfer

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/internal/project"
	"approxima/internal/workspace"
)

// This file has the cases in which the comparison of an item by itself would lose something.

// settleApp spares the app's name and the order of its environments the conflicts that would protect no work.
func (m *merge) settleApp() {
	if d := m.decisions[nameKey]; d != nil && d.base == absent && d.outcome != agreed {
		d.outcome, d.reason = overruled, "the app was chosen by name"
		if m.app.Name == m.given.settings.Name {
			d.outcome, d.reason = taken, ""
		}
	}
	if d := m.decisions[defaultKey]; d != nil && d.outcome == disputed && d.base == absent {
		d.outcome, d.reason = taken, ""
	}
	if d := m.decisions[orderKey]; d != nil && d.outcome == disputed {
		d.outcome, d.reason = taken, ""
	}
}

// guardRevisions finds the earlier versions that only an entry's history knows.
func (m *merge) guardRevisions(ctx context.Context, w *workspace.Workspace) error {
	for _, d := range m.of(journeyKind, skillKind) {
		if !d.writes() || d.database.version == absent || d.mayRevert() {
			continue
		}
		revisions, err := w.Revisions(ctx, m.held.entryIDs[d.name], catalog.Paging{PerPage: catalog.MaxPageSize})
		if err != nil {
			return err
		}
		if slices.ContainsFunc(revisions.Items, func(r catalog.Revision) bool { return !r.Refused && versionOf(r.Document) == d.files.version }) {
			d.outcome, d.reason = disputed, earlierReason
		}
	}
	return nil
}

// guardSecrets protects values, which neither the files nor any history hold.
func (m *merge) guardSecrets() {
	for _, d := range m.of(variableKind) {
		// What a file spelt out is that file's to take back, until an export has put a name in its place.
		if v := d.database.variable; d.outcome == taken && v.Secret && !v.Unset && (d.origin != absent || !m.asImported(v)) {
			d.outcome, d.reason = disputed, "no longer a secret in the files, and its value would be lost"
		}
	}
}

// guardSuites keeps a suite whose journeys are all gone from becoming one that selects every journey.
func (m *merge) guardSuites() {
	for _, d := range m.of(suiteKind) {
		suite := d.result().suite
		stays := func(path string) bool {
			listed := m.decisions[key{kind: journeyKind, name: path}]
			return listed == nil || listed.result().version != absent // Without a decision, it has moved.
		}
		if len(suite.Tags) > 0 || slices.ContainsFunc(suite.Journeys, stays) {
			continue
		}
		for _, path := range suite.Journeys {
			listed := m.decisions[key{kind: journeyKind, name: path}]
			if listed.outcome == kept {
				listed.outcome, listed.reason = disputed, "deleted in the dashboard, but the files' suite "+journey.Quote(suite.Name)+" has no other journey"
			} else {
				m.refuseRemoval(listed, "the suite "+journey.Quote(suite.Name)+" has no other journey")
			}
		}
	}
}

// refuseRemoval is a conflict that force settles for the database, since the files cannot have their way.
func (m *merge) refuseRemoval(d *decision, because string) {
	d.outcome, d.reason = disputed, "removed from the files, but "+because
	if m.options.Force {
		d.outcome = overruled
	}
}

func (m *merge) guardEnvironments() {
	for _, d := range m.of(variableKind, connectionKind, suiteKind) {
		user, name := d.result(), d.environment
		what := journey.Quote(d.name)
		switch d.kind {
		case suiteKind:
			name = user.suite.Environment
		case connectionKind:
			name, what = d.name, "a connection"
		}
		environment := m.decisions[key{kind: environmentKind, name: name}]
		switch {
		case user.version == absent || environment == nil || environment.result().version != absent:
		case environment.outcome == kept && d.outcome != kept:
			environment.outcome, environment.reason = disputed, "deleted in the dashboard, but the files use it for "+what
		case d.kind == suiteKind:
			m.refuseRemoval(environment, "the suite "+journey.Quote(d.name)+" runs in it")
		case environment.outcome == taken:
			environment.outcome, environment.reason = disputed, "removed from the files, but the dashboard gave it "+what
		}
	}
}

// results gives the journeys or skills that there will be, by path.
func (m *merge) results(kind string) map[string]catalog.Document {
	documents := map[string]catalog.Document{}
	for _, d := range m.of(kind) {
		switch d.result().version {
		case absent:
		case d.files.version:
			documents[d.name] = m.given.documents(kind)[d.name]
		default:
			documents[d.name] = m.held.documents(kind)[d.name]
		}
	}
	return documents
}

// guardDeletedSkills disputes the deletion or renaming of a skill that a changed file goes on to use.
func (m *merge) guardDeletedSkills() {
	inFiles, after := project.NewSkills(m.given.skills), project.NewSkills(m.results(skillKind))
	var need func(user catalog.Document)
	need = func(user catalog.Document) {
		for _, step := range user.AllSteps() {
			if step.Skill == "" || after.FileOf(step.Skill) != "" {
				continue
			}
			if d := m.decisions[key{kind: skillKind, name: inFiles.FileOf(step.Skill)}]; d != nil && d.outcome == kept {
				d.outcome, d.reason = disputed, d.databaseChange()+", but "+journey.Quote(user.Name)+" needs it as the files have it"
				need(m.given.skills[d.name])
			}
		}
	}
	for _, d := range m.of(journeyKind, skillKind) {
		if d.writes() {
			need(m.given.documents(d.kind)[d.name])
		}
	}
	for _, d := range m.of(credentialKind) {
		if d.writes() {
			need(signIn(d.files.credential))
		}
	}
}

func (m *merge) guardSkills() {
	before, after := project.NewSkills(m.held.skills), project.NewSkills(m.results(skillKind))
	var protect func(user catalog.Document)
	protect = func(user catalog.Document) {
		for _, step := range user.AllSteps() {
			if step.Skill == "" || after.FileOf(step.Skill) != "" {
				continue
			}
			if d := m.decisions[key{kind: skillKind, name: before.FileOf(step.Skill)}]; d != nil && d.removes() {
				m.refuseRemoval(d, journey.Quote(user.Name)+" still uses it")
				protect(m.held.skills[d.name])
			}
		}
	}
	for _, kind := range []string{journeyKind, skillKind} {
		documents := m.results(kind)
		for _, path := range slices.Sorted(maps.Keys(documents)) {
			protect(documents[path])
		}
	}
	for _, d := range m.of(credentialKind) {
		protect(signIn(d.result().credential))
	}
}

// guardUploads keeps a file that only the dashboard's steps or variables still name.
func (m *merge) guardUploads() {
	var mentions strings.Builder
	for _, d := range m.of(journeyKind, skillKind, variableKind) {
		switch {
		case d.outcome != kept && d.outcome != overruled || d.database.version == absent:
		case d.kind == variableKind:
			mentions.WriteString(d.database.text)
		default:
			mentions.Write(project.RenderDocument(m.held.documents(d.kind)[d.name]))
		}
	}
	for _, d := range m.of(fileKind) {
		if d.removes() && strings.Contains(mentions.String(), path.Base(d.name)) {
			d.outcome, d.reason = overruled, "still named in the dashboard"
		}
	}
}
