package workspace

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"

	"approxima/internal/catalog"
	"approxima/internal/journey"
)

const signingKeySize = 32

func signingLabel(suiteID string) string { return fmt.Sprintf("signing secret %q", suiteID) }

// Webhook fills in a notification's address and signing key from the variables of an environment.
// Those of a request play no part, so that asking for a run cannot send its report elsewhere.
// What a user can mend is a catalog.Refused, which holds no value.
func (w *Workspace) Webhook(ctx context.Context, suite catalog.Suite, environment string, notification catalog.Notification) (address string, key []byte, err error) {
	s := scope{app: catalog.App{ID: suite.AppID}, environment: environment, unreadable: map[string]error{}, shared: journey.Job{Variables: map[string]string{}}}
	if err := w.loadVariables(ctx, &s); err != nil {
		return "", nil, err
	}
	fill := func(template string) string {
		return strings.TrimSpace(journey.Substitute(template, func(name string) (string, bool) {
			value, known := s.shared.Variables[name]
			if !known && err == nil {
				if err = s.unreadable[name]; err == nil {
					err = catalog.Refused("$" + name + " has no value in " + environment + ". Set it under the app's Variables.")
				}
			}
			return value, known
		}))
	}
	address, secret := fill(notification.Webhook), fill(notification.Secret)
	if err == nil && notification.Secret == "" {
		secret, err = w.SigningSecret(ctx, suite.ID)
	}
	key, usable := catalog.SigningKey(secret)
	switch {
	case err != nil:
		return "", nil, err
	case !catalog.IsWebhook(address):
		return "", nil, catalog.Refused("The webhook's variable does not hold a whole http or https address. Set it again under the app's Variables.")
	case !usable:
		return "", nil, catalog.Refused("The signing secret is empty, or is not base64 after " + catalog.SecretPrefix + ". Set it again under the app's Variables.")
	}
	return address, key, nil
}

// SigningSecret signs those of a suite's webhooks that name no secret. It is made when it is first needed.
func (w *Workspace) SigningSecret(ctx context.Context, suiteID string) (string, error) {
	return changing(ctx, w, func(w *Workspace) (string, error) {
		sealed, err := w.store.SigningSecret(ctx, suiteID)
		if err == nil {
			if secret, err := w.Unseal(signingLabel(suiteID), sealed); err == nil {
				return secret, nil
			}
			// Seal refuses a wrong key, so it is replaced only once the others have been given up with theirs.
		} else if !errors.Is(err, catalog.ErrNotFound) {
			return "", err
		}
		return w.RenewSigningSecret(ctx, suiteID)
	})
}

// RenewSigningSecret replaces it.
func (w *Workspace) RenewSigningSecret(ctx context.Context, suiteID string) (string, error) {
	return changing(ctx, w, func(w *Workspace) (string, error) {
		key := make([]byte, signingKeySize)
		_, _ = rand.Read(key) // It never fails.
		secret := catalog.SecretPrefix + base64.StdEncoding.EncodeToString(key)
		sealed, err := w.Seal(ctx, signingLabel(suiteID), secret)
		if err != nil {
			return "", err
		}
		return secret, w.store.PutSigningSecret(ctx, suiteID, sealed)
	})
}
