package transfer

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/internal/workspace"
)

// followRenamedCredentials pairs one that is gone with one that is new, where they are
// plainly the same account, so that its saved logins and the dashboard's journeys stay with it.
func (m *merge) followRenamedCredentials() {
	m.renamedFrom = map[string]string{}
	for _, likeness := range []func(catalog.CredentialFields) [3]string{byFoldedName, byAccount} {
		gone, come := map[[3]string][]string{}, map[[3]string][]string{}
		for _, d := range m.of(credentialKind) {
			if like := likeness(d.database.credential); d.removes() && !m.isRenamed(d.name) {
				gone[like] = append(gone[like], d.name)
			} else if like := likeness(d.files.credential); d.writes() && d.database.version == absent && m.renamedFrom[d.name] == "" {
				come[like] = append(come[like], d.name)
			}
		}
		for like, from := range gone {
			if to := come[like]; len(from) == 1 && len(to) == 1 {
				m.renamedFrom[to[0]] = from[0]
			}
		}
	}
}

func byFoldedName(c catalog.CredentialFields) [3]string { return [3]string{strings.ToLower(c.Name)} }

func byAccount(c catalog.CredentialFields) [3]string {
	if c.Username != "" {
		return [3]string{c.Username}
	}
	return [3]string{"", c.Login, c.Skill}
}

func (m *merge) isRenamed(former string) bool {
	for _, from := range m.renamedFrom {
		if from == former {
			return true
		}
	}
	return false
}

// guardCredentials keeps every journey and suite from being left with a credential that is gone.
func (m *merge) guardCredentials() {
	going, staying := map[string]*decision{}, map[string]bool{}
	for _, d := range m.of(credentialKind) {
		if d.result().version != absent {
			staying[strings.ToLower(d.name)] = true
		} else if !m.isRenamed(d.name) {
			going[strings.ToLower(d.name)] = d
		}
	}
	need := func(name string, user *decision, userName string) {
		switch d := going[strings.ToLower(name)]; {
		case d == nil || staying[strings.ToLower(name)]:
		case d.removes():
			m.refuseRemoval(d, journey.Quote(userName)+" still signs in with it")
		case d.outcome == kept && user.writes():
			d.outcome, d.reason = disputed, "deleted or renamed in the dashboard, but "+journey.Quote(userName)+" signs in with it in the files"
		}
	}
	journeys := m.results(journeyKind)
	for _, d := range m.of(journeyKind, suiteKind) {
		need(journeys[d.name].Credential, d, cmp.Or(journeys[d.name].Name, d.name))
		for _, name := range d.result().suite.Credentials {
			need(name, d, d.name)
		}
	}
}

// signIn lets the guards of skills see a credential as one of their users.
func signIn(c catalog.CredentialFields) catalog.Document {
	return catalog.Document{Name: c.Name, Steps: []catalog.Step{{Skill: c.Skill}}}
}

func (m *merge) applyCredentials(ctx context.Context, w *workspace.Workspace) error {
	current, err := w.Store().Credentials(ctx, m.app.ID)
	if err != nil {
		return err
	}
	for _, d := range m.of(credentialKind) {
		fields, name := d.files.credential, cmp.Or(m.renamedFrom[d.name], d.name)
		switch i := slices.IndexFunc(current, func(c catalog.Credential) bool { return c.Name == name }); {
		case i < 0 && d.writes():
			_, err = w.CreateCredential(ctx, m.app.ID, fields)
		// A skill's new name has been written into it, where the files may have another way to name it.
		case d.writes(), d.outcome == agreed && current[i].Skill != fields.Skill:
			_, err = w.SaveCredential(ctx, current[i].ID, fields)
		}
		if err != nil {
			return blame(err, m.given.settingsPath, d.String())
		}
	}
	return nil
}

func (m *merge) removeCredentials(ctx context.Context, w *workspace.Workspace) error {
	for _, d := range m.of(credentialKind) {
		if d.removes() && !m.isRenamed(d.name) {
			if err := w.DeleteCredential(ctx, m.held.credentialIDs[d.name]); err != nil {
				return err
			}
		}
	}
	return nil
}
