package transfer

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/rogpeppe/go-internal/diff"

	"approxima/internal/project"
)

const (
	maxDiffBytes = 64 << 10
	layoutReason = "only its comments or layout"
)

// changes reads the ledger as it was before the import.
func (m *merge) changes() []Change {
	changes := append([]Change{}, m.others...)
	if m.app.ID == "" {
		changes = append(changes, Change{Kind: appKind, Name: m.app.Name, Action: add})
	}
	for _, d := range m.of(appKind, environmentKind, connectionKind, variableKind, skillKind, credentialKind, journeyKind, suiteKind, fileKind) {
		if change := m.describe(d); change.Action != "" && !m.goesWithoutSaying(d) {
			changes = append(changes, change)
		}
	}
	rank := func(c Change) int { return slices.Index(kinds, strings.Replace(c.Kind, "secret", variableKind, 1)) }
	slices.SortStableFunc(changes, func(a, b Change) int { return cmp.Compare(rank(a), rank(b)) })
	return changes
}

// goesWithoutSaying is true of what only repeats another change.
func (m *merge) goesWithoutSaying(d *decision) bool {
	if d.key == orderKey {
		held, given := environmentNames(m.held.settings.Environments), environmentNames(m.given.settings.Environments)
		return d.outcome != taken || slices.Equal(among(held, given), among(given, held))
	}
	if d.kind == credentialKind {
		return m.isRenamed(d.name)
	}
	return m.app.ID == "" && d.kind == appKind && d.key != hostsKey && d.key != labelKey
}

func among(names, others []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !slices.Contains(others, name) })
}

func actionOf(before, after item) string {
	switch {
	case before.version == absent:
		return add
	case after.version == absent:
		return remove
	default:
		return update
	}
}

// describe leaves Action empty if nothing changes.
func (m *merge) describe(d *decision) Change {
	change := Change{Kind: d.kind, Name: d.name, Reason: d.reason}
	switch d.outcome {
	case agreed:
	case taken:
		change.Action = actionOf(d.database, d.files)
	case kept, overruled:
		change.Action = keep
	case disputed:
		change.Action = conflict
	}
	before, after := d.database.text, d.files.text
	switch d.kind {
	case variableKind:
		v := cmp.Or(d.result().variable, d.database.variable, d.files.variable)
		if change.Name = VariableName(v); v.Secret {
			change.Kind = "secret"
		}
		if d.files.variable.Secret || d.database.variable.Secret {
			return change
		}
	case credentialKind:
		if from := m.renamedFrom[d.name]; from != "" {
			change.Action, change.Reason = update, "renamed from "+from
			before = m.decisions[key{kind: credentialKind, name: from}].database.text
		}
	case journeyKind, skillKind:
		before, after = m.describeEntry(d, &change)
	}
	if change.Action == update || change.Action == conflict {
		change.Diff = unified(cmp.Or(change.Path, change.Name), before, after)
	}
	return change
}

func (m *merge) describeEntry(d *decision, change *Change) (before, after string) {
	held, inDatabase := m.held.documents(d.kind)[d.name]
	given, inFiles := m.given.documents(d.kind)[d.name]
	change.Name, change.Path = cmp.Or(given.Name, held.Name), d.name
	if inDatabase {
		before = string(m.past.textOf(d.name, held))
	}
	after = string(m.given.texts[d.name])
	if d.outcome == agreed && !SameText(d.name, []byte(before), []byte(after)) {
		change.Action, change.Reason = update, layoutReason
	}
	if from, moved := m.movedFrom[d.name]; moved {
		change.Reason = strings.TrimSuffix("moved from "+from+"; "+d.reason, "; ")
		if d.outcome != disputed {
			change.Action = update
		}
		if d.outcome == kept {
			return "", ""
		}
	}
	// Beside a text that has lost its layout, the file's own would differ in every comment and quote.
	sameLayout := m.past.Sources[d.name].Version == d.database.version || d.outcome == agreed
	if inFiles && inDatabase && (!sameLayout || !utf8.ValidString(before+after)) {
		return string(project.RenderDocument(held)), string(project.RenderDocument(given))
	}
	return before, after
}

func unified(name, before, after string) string {
	text := func(s string) []byte { return []byte(strings.ToValidUTF8(strings.ReplaceAll(s, "\r\n", "\n"), "�")) }
	name = strings.Join(strings.Fields(name), " ")
	// The first line only repeats the names.
	_, compared, _ := strings.Cut(string(diff.Diff("database/"+name, text(before), "files/"+name, text(after))), "\n")
	if len(compared) > maxDiffBytes {
		return compared[:strings.LastIndex(compared[:maxDiffBytes], "\n")+1] + "… and more\n"
	}
	return compared
}
