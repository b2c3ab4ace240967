package workspace

import (
	"context"
	"slices"
	"strings"

	"approxima/internal/catalog"
	"approxima/internal/journey"
)

// describeCredentials adds the saved logins and the users.
func (w *Workspace) describeCredentials(ctx context.Context, appID string, credentials []catalog.Credential) error {
	journeys, err := w.AllEntries(ctx, appID, catalog.Journey)
	if err != nil {
		return err
	}
	suites, err := w.store.Suites(ctx, appID)
	if err != nil {
		return err
	}
	journeysOf, suitesOf := map[string][]catalog.Reference{}, map[string][]catalog.Reference{}
	for _, entry := range journeys {
		name := strings.ToLower(entry.Credential)
		journeysOf[name] = append(journeysOf[name], catalog.Reference{ID: entry.ID, Kind: entry.Kind, Name: entry.Name})
	}
	for _, suite := range suites {
		for _, entry := range suite.Journeys {
			name, user := strings.ToLower(entry.Credential), catalog.Reference{ID: suite.ID, Kind: catalog.SuiteKind, Name: suite.Name}
			if !slices.Contains(suitesOf[name], user) {
				suitesOf[name] = append(suitesOf[name], user)
			}
		}
	}
	for i := range credentials {
		c := &credentials[i]
		c.UsedBy, c.Suites = journeysOf[strings.ToLower(c.Name)], suitesOf[strings.ToLower(c.Name)]
		if c.Logins, err = w.SavedLogins(ctx, c.ID); err != nil {
			return err
		}
	}
	return nil
}

// checkCredentialOf refuses a journey that names a credential which its app lacks.
func (w *Workspace) checkCredentialOf(ctx context.Context, entry catalog.Entry) error {
	if entry.Kind != catalog.Journey || entry.Credential == "" {
		return nil
	}
	known, err := w.store.Credentials(ctx, entry.AppID)
	if err != nil {
		return err
	}
	f := faults{}
	f.credential("credential", known, entry.Credential)
	return f.err()
}

// renameCredential writes a credential's new name into journeys, suites and open runs.
func (w *Workspace) renameCredential(ctx context.Context, former catalog.Credential, name string) error {
	journeys, err := w.store.Entries(ctx, former.AppID, catalog.Journey)
	if err != nil {
		return err
	}
	for _, entry := range journeys {
		if !strings.EqualFold(entry.Credential, former.Name) {
			continue
		}
		entry.Credential = name
		if _, err := w.putNextRevision(ctx, entry, "The credential "+journey.Quote(former.Name)+" was renamed"); err != nil {
			return err
		}
	}
	suites, err := w.store.Suites(ctx, former.AppID)
	if err != nil {
		return err
	}
	for _, suite := range suites {
		for i, entry := range suite.Journeys {
			if strings.EqualFold(entry.Credential, former.Name) {
				suite.Journeys[i].Credential = name
			}
		}
		if err := w.store.PutSuite(ctx, suite); err != nil {
			return err
		}
	}
	return w.store.RenameCredentialInQueue(ctx, former.AppID, former.Name, name)
}

// renameSignInSkill writes a skill's coming name into the credentials that sign in with it.
func (w *Workspace) renameSignInSkill(ctx context.Context, l library, skill catalog.Entry, name string) error {
	credentials, err := w.store.Credentials(ctx, skill.AppID)
	if err != nil {
		return err
	}
	for _, credential := range credentials {
		if used, found := l.find(credential.Skill); !found || used.ID != skill.ID {
			continue
		}
		credential.Skill = name
		if err := w.store.PutCredential(ctx, credential); err != nil {
			return err
		}
	}
	return nil
}

// forgetAppLogins clears the saved logins of all of an app's credentials.
func (w *Workspace) forgetAppLogins(ctx context.Context, appID string) error {
	credentials, err := w.store.Credentials(ctx, appID)
	if err != nil {
		return err
	}
	for _, credential := range credentials {
		if err := w.ForgetLogins(ctx, credential.ID); err != nil {
			return err
		}
	}
	return nil
}
