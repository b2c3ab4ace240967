package workspace

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/store"
)

// sealedLogin is what a stored login opens to.
type sealedLogin struct {
	journey.Login
	// Account is sealed too, since guesses at the password could be tried against it.
	Account string `json:"account"`
}

func loginLabel(l store.Login) string { return fmt.Sprintf("login %q %q", l.CredentialID, l.Origin) }

// AccountOf digests what a credential signs in with. It must not be stored or shown as it is.
func AccountOf(c journey.Credential) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q %q %q %q", c.Username, c.Password, c.TOTP, c.Inputs)))
}

// OriginOf gives the origin of an address, under which its logins are kept.
func OriginOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" {
		return ""
	}
	usualPort := map[string]string{"http": ":80", "https": ":443"}[parsed.Scheme]
	return parsed.Scheme + "://" + strings.TrimSuffix(strings.ToLower(parsed.Host), usualPort)
}

// LoginOrigin is that of a job's start page.
func LoginOrigin(job journey.Job) string {
	start := journey.Substitute(job.Journey.Start, func(name string) (string, bool) {
		value, known := job.Variables[name]
		// An origin is stored and shown as it is.
		return value, known && !slices.Contains(job.Secrets, name)
	})
	// A path may hold what url.Parse refuses.
	if scheme, rest, found := strings.Cut(start, "://"); found {
		host, _, _ := strings.Cut(rest, "/")
		start = scheme + "://" + host
	}
	return cmp.Or(OriginOf(start), OriginOf(job.BaseURL))
}

// SaveLogin replaces the login that a credential, with its variables filled in, has at an origin.
// Here and below, any address may stand for its origin.
func (w *Workspace) SaveLogin(ctx context.Context, credential journey.Credential, origin string, login journey.Login, captured bool) error {
	encoded, err := json.Marshal(sealedLogin{login, AccountOf(credential)})
	if err != nil {
		return err
	}
	row := store.Login{CredentialID: credential.ID, SavedLogin: catalog.SavedLogin{Origin: OriginOf(origin), SavedAt: w.now(), Captured: captured}}
	return w.Atomically(ctx, func(w *Workspace) (err error) {
		// Capturing again is the way out of a lost key. If other secrets need that key, Seal refuses and this is undone.
		if _, fault := w.checkKeyOnLogins(ctx); captured && errors.As(fault, new(catalog.Refused)) {
			if err := w.store.ForgetAllLogins(ctx); err != nil {
				return err
			}
		}
		if row.Sealed, err = w.Seal(ctx, loginLabel(row), string(encoded)); err != nil {
			return err
		}
		return w.store.PutLogin(ctx, row)
	})
}

// SavedLogin opens the login that a credential has at an origin, or gives nil. One that was made with another
// user name, password or TOTP secret is cleared. One that the key does not open is an error only if it was captured.
func (w *Workspace) SavedLogin(ctx context.Context, credential journey.Credential, origin string) (login *journey.Login, captured bool, err error) {
	row, opened, err := w.openLogin(ctx, credential.ID, origin)
	if opened == nil {
		return nil, false, err
	}
	if opened.Account != AccountOf(credential) {
		return nil, false, w.store.DeleteLogin(ctx, row)
	}
	return &opened.Login, row.Captured, nil
}

// DiscardLogin clears a login that has expired, unless another has taken its place.
func (w *Workspace) DiscardLogin(ctx context.Context, credentialID, origin string, expired journey.Login) error {
	row, opened, err := w.openLogin(ctx, credentialID, origin)
	if opened == nil || !SameLogin(opened.Login, expired) {
		return err
	}
	return w.store.DeleteLogin(ctx, row)
}

// SameLogin compares two as they are encoded, which storing does not alter.
func SameLogin(a, b journey.Login) bool {
	first, _ := json.Marshal(a.State)
	second, _ := json.Marshal(b.State)
	return string(first) == string(second)
}

func (w *Workspace) openLogin(ctx context.Context, credentialID, origin string) (store.Login, *sealedLogin, error) {
	row, err := w.store.Login(ctx, credentialID, OriginOf(origin))
	if errors.Is(err, catalog.ErrNotFound) {
		return row, nil, nil
	} else if err != nil {
		return row, nil, err
	}
	encoded, err := w.Unseal(loginLabel(row), row.Sealed)
	if err != nil && row.Captured {
		return row, nil, err
	} else if err != nil {
		return row, nil, nil
	}
	var opened sealedLogin
	if err := json.Unmarshal([]byte(encoded), &opened); err != nil {
		return row, nil, err
	}
	return row, &opened, nil
}

// SavedLogins describes a credential's, by origin.
func (w *Workspace) SavedLogins(ctx context.Context, credentialID string) ([]catalog.SavedLogin, error) {
	return w.store.SavedLogins(ctx, credentialID)
}

// ForgetLogins clears a credential's, so that its next journey signs in.
func (w *Workspace) ForgetLogins(ctx context.Context, credentialID string) error {
	return w.store.ForgetLogins(ctx, credentialID)
}

// checkKeyOnLogins is checkKey for captured logins. No other login needs its key kept, since a journey can make it again.
func (w *Workspace) checkKeyOnLogins(ctx context.Context) (inUse bool, err error) {
	row, err := w.store.AnyCapturedLogin(ctx)
	if errors.Is(err, catalog.ErrNotFound) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	if _, err := w.Unseal(loginLabel(row), row.Sealed); err != nil {
		return true, catalog.Refused(strings.TrimSuffix(err.Error(), startAnew) + " If it is gone for good, sign in again with approxima credential capture.")
	}
	return true, nil
}
