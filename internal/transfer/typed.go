package transfer

import (
	"context"
	"maps"
	"slices"
	"time"

	"approxima/internal/catalog"
	"approxima/internal/workspace"
)

// This file has the secrets that approxima.yaml spells out. They have no versions, since
// a hash would let a password be guessed: the ledger notes only when an import last set each.

// asImported reports whether a stored secret still has the value that a file spelt out.
func (m *merge) asImported(v catalog.Variable) bool {
	at, typed := m.past.Typed[v.Name]
	return typed && v.Environment == "" && at.Equal(v.UpdatedAt)
}

func (m *merge) planTypedSecrets(ctx context.Context, w *workspace.Workspace) error {
	typed := m.given.settings.TypedSecrets
	for _, name := range slices.Sorted(maps.Keys(typed)) {
		d := m.decisions[key{kind: variableKind, name: name}]
		if d.outcome != agreed {
			if d.writes() {
				m.typed = append(m.typed, name)
			}
			continue
		}
		same, err := w.SecretIs(ctx, m.app.ID, name, typed[name])
		if err != nil {
			return err
		}
		change := Change{Kind: "secret", Name: name, Action: update}
		switch _, imported := m.past.Typed[name]; {
		case same:
			m.confirmed = append(m.confirmed, name)
			continue
		case d.database.variable.Unset || m.asImported(d.database.variable):
		case m.options.Force:
			change.Reason = "forced: the dashboard had another value"
		case imported:
			change.Action, change.Reason = keep, "its value was changed in the dashboard, and is not the one in the files"
		default:
			change.Action, change.Reason = conflict, "the files and the dashboard each have a value, and they differ"
		}
		if m.others = append(m.others, change); change.Action == update {
			m.typed = append(m.typed, name)
		}
	}
	return nil
}

func (m *merge) applyTypedSecrets(ctx context.Context, w *workspace.Workspace) error {
	for _, name := range m.typed {
		if err := w.SetVariable(ctx, m.app.ID, catalog.Variable{Name: name, Value: m.given.settings.TypedSecrets[name], Secret: true}); err != nil {
			return blame(err, m.given.settingsPath, name)
		}
	}
	variables, err := w.Variables(ctx, m.app.ID)
	for _, v := range variables {
		if v.Environment == "" && slices.Contains(slices.Concat(m.typed, m.confirmed), v.Name) {
			if m.past.Typed == nil {
				m.past.Typed = map[string]time.Time{}
			}
			m.past.Typed[v.Name] = v.UpdatedAt
		}
	}
	return err
}
