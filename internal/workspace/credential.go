package workspace

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/internal/project"
)

// Credentials lists an app's by name, with their saved logins and their users.
func (w *Workspace) Credentials(ctx context.Context, appID string) ([]catalog.Credential, error) {
	return viewing(ctx, w, func(w *Workspace) ([]catalog.Credential, error) {
		if _, err := w.App(ctx, appID); err != nil {
			return nil, err
		}
		credentials, err := w.store.Credentials(ctx, appID)
		if err != nil || len(credentials) == 0 {
			return credentials, err
		}
		return byName(credentials, func(c catalog.Credential) string { return c.Name }), w.describeCredentials(ctx, appID, credentials)
	})
}

// Credential reads one, as it is listed.
func (w *Workspace) Credential(ctx context.Context, id string) (catalog.Credential, error) {
	return viewing(ctx, w, func(w *Workspace) (catalog.Credential, error) {
		credential, err := w.store.Credential(ctx, id)
		if err != nil {
			return credential, err
		}
		one := []catalog.Credential{credential}
		err = w.describeCredentials(ctx, credential.AppID, one)
		return one[0], err
	})
}

// accounts are all of an app's credentials.
type accounts []catalog.Credential

func (a accounts) named(name string) (catalog.Credential, bool) {
	if i := slices.IndexFunc(a, func(c catalog.Credential) bool { return strings.EqualFold(c.Name, name) }); i >= 0 {
		return a[i], true
	}
	return catalog.Credential{}, false
}

// toRun also knows the name that a credential had before it was last renamed.
func (a accounts) toRun(name string) (catalog.Credential, bool) {
	credential, found := a.named(name)
	if i := slices.IndexFunc(a, func(c catalog.Credential) bool { return strings.EqualFold(c.FormerName, name) }); !found && name != "" && i >= 0 {
		return a[i], true
	}
	return credential, found
}

func (a accounts) unknown(name string) string {
	fault := "The app has no credential " + journey.Quote(name) + ". "
	if len(a) == 0 {
		return fault + "Add it under Credentials."
	}
	var names []string
	for _, credential := range a {
		names = append(names, journey.Quote(credential.Name))
	}
	return fault + "Add it under Credentials, or choose among " + some(names) + "."
}

// credential gives a name as the credential spells it.
func (f faults) credential(field string, known accounts, typed string) string {
	name := strings.Join(strings.Fields(typed), " ")
	if credential, found := known.named(name); found {
		return credential.Name
	} else if name != "" {
		f.add(field, "%s", known.unknown(name))
	}
	return name
}

// CreateCredential stores one.
func (w *Workspace) CreateCredential(ctx context.Context, appID string, fields catalog.CredentialFields) (catalog.Credential, error) {
	return changing(ctx, w, func(w *Workspace) (catalog.Credential, error) {
		if _, err := w.App(ctx, appID); err != nil {
			return catalog.Credential{}, err
		}
		return w.setCredential(ctx, catalog.Credential{ID: catalog.NewID(), AppID: appID}, fields)
	})
}

// SaveCredential replaces a credential's fields. A new name is written into its users, and keeps its
// saved logins. Another user name, password or TOTP secret clears them.
func (w *Workspace) SaveCredential(ctx context.Context, id string, fields catalog.CredentialFields) (catalog.Credential, error) {
	return changing(ctx, w, func(w *Workspace) (catalog.Credential, error) {
		credential, err := w.store.Credential(ctx, id)
		if err != nil {
			return credential, err
		}
		return w.setCredential(ctx, credential, fields)
	})
}

func (w *Workspace) setCredential(ctx context.Context, former catalog.Credential, given catalog.CredentialFields) (_ catalog.Credential, err error) {
	next := former
	if next.CredentialFields, err = w.checkCredential(ctx, former, given); err != nil {
		return former, err
	}
	// This is told before a typed secret goes into its variable, whose name may stay the same.
	isOtherAccount := next.Username != former.Username || next.Password != former.Password || next.TOTP != former.TOTP
	renamed := former.Name != "" && former.Name != next.Name
	if renamed {
		next.FormerName = former.Name
	}
	if next.Password, err = w.KeepSecret(ctx, next.AppID, TypedSecret{Field: "password", Name: next.Name + " password", Text: next.Password, Former: former.Password}); err != nil {
		return former, err
	}
	if next.TOTP, err = w.KeepSecret(ctx, next.AppID, TypedSecret{Field: "totp", Name: next.Name + " TOTP", Text: next.TOTP, Former: former.TOTP}); err != nil {
		return former, err
	}
	err = w.store.PutCredential(ctx, next)
	if err == nil && renamed {
		err = w.renameCredential(ctx, former, next.Name)
	}
	if err == nil && isOtherAccount {
		err = w.ForgetLogins(ctx, next.ID)
	}
	if err != nil {
		return former, err
	}
	return w.Credential(ctx, next.ID)
}

func (w *Workspace) checkCredential(ctx context.Context, former catalog.Credential, given catalog.CredentialFields) (catalog.CredentialFields, error) {
	others, err := w.store.Credentials(ctx, former.AppID)
	if err != nil {
		return given, err
	}
	if others = slices.DeleteFunc(others, func(c catalog.Credential) bool { return c.ID == former.ID }); len(others) >= maxCredentials {
		return given, tooMany(maxCredentials, "credentials in one app")
	}
	f := faults{}
	given.Name = f.name(given.Name)
	fields, invalid := project.CheckCredential(given)
	maps.Copy(f, invalid)
	if _, taken := accounts(others).named(fields.Name); taken {
		f.add("name", "Another credential is called %s. Choose a different name.", journey.Quote(fields.Name))
	}
	if fields.Skill != "" {
		skills, err := w.store.Entries(ctx, former.AppID, catalog.Skill)
		if err != nil {
			return given, err
		}
		if _, found := newLibrary(skills).find(fields.Skill); !found {
			f.add("skill", "The app has no skill %s. Choose one of its skills, or create it first.", journey.Quote(fields.Skill))
		}
	}
	return fields, f.err()
}

// DeleteCredential removes one with its saved logins, and keeps the variables that it names. One that is in use is refused.
func (w *Workspace) DeleteCredential(ctx context.Context, id string) error {
	return w.Atomically(ctx, func(w *Workspace) error {
		credential, err := w.Credential(ctx, id)
		if err != nil {
			return err
		}
		if users := slices.Concat(credential.UsedBy, credential.Suites); len(users) > 0 {
			return inUse("credential", credential.Name, users)
		}
		return errors.Join(w.ForgetLogins(ctx, id), w.store.DeleteCredential(ctx, id))
	})
}

// CaptureLogin saves a login that a person made, for the runs at an environment or address.
func (w *Workspace) CaptureLogin(ctx context.Context, id string, captured catalog.CapturedLogin) (catalog.Credential, error) {
	return changing(ctx, w, func(w *Workspace) (catalog.Credential, error) {
		credential, err := w.store.Credential(ctx, id)
		if err != nil {
			return credential, err
		}
		if !strings.HasPrefix(strings.TrimSpace(string(captured.State)), "{") {
			return credential, catalog.Invalid{"state": "This is not a login. Make one with approxima credential capture."}
		}
		options := catalog.RunOptions{Environment: captured.Environment, URL: captured.URL}
		job, err := w.job(ctx, credential.AppID, journey.Journey{Name: credential.Name, Credential: credential.Name}, options, uploadable)
		if err != nil {
			return credential, err
		}
		if err := w.SaveLogin(ctx, *job.Credential, LoginOrigin(job), captured.Login, true); err != nil {
			return credential, err
		}
		return w.Credential(ctx, id)
	})
}
