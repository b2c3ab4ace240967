package workspace

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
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

func (f faults) notifications(given []catalog.Notification) (tidy []catalog.Notification) {
	if len(given) > catalog.MaxNotifications {
		f.add("notify", "A suite may have up to %d notifications.", catalog.MaxNotifications)
		return nil
	}
	for i, notification := range given {
		notification, invalid := notification.Check()
		for field, fault := range invalid {
			f.add(fmt.Sprintf("notify.%d.%s", i, field), "%s", fault)
		}
		tidy = append(tidy, notification)
	}
	return tidy
}

// keepWebhookSecrets puts variables in place of the addresses and secrets that were typed into a suite's checked fields.
func (w *Workspace) keepWebhookSecrets(ctx context.Context, former catalog.Suite, fields catalog.SuiteFields, others []catalog.Suite) error {
	inUse := slices.Clone(fields.Notify)
	for _, other := range others {
		inUse = append(inUse, other.Notify...)
	}
	names := func(list []catalog.Notification, text string) bool {
		return slices.ContainsFunc(list, func(n catalog.Notification) bool { return n.Webhook == text || n.Secret == text })
	}
	keep := func(text *string, typed TypedSecret) (err error) {
		if names(former.Notify, *text) {
			return nil
		}
		// A variable is given a new value only if that changes no other notification.
		if typed.Text = *text; names(inUse, typed.Former) {
			typed.Former = ""
		}
		*text, err = w.KeepSecret(ctx, former.AppID, typed)
		return err
	}
	for i := range fields.Notify {
		next, was, field := &fields.Notify[i], catalog.Notification{}, fmt.Sprintf("notify.%d.", i)
		if i < len(former.Notify) {
			was = former.Notify[i]
		}
		if err := keep(&next.Webhook, TypedSecret{Field: field + "webhook", Name: fields.Name + " webhook", Former: was.Webhook, Mixed: true}); err != nil {
			return err
		}
		if err := keep(&next.Secret, TypedSecret{Field: field + "secret", Name: fields.Name + " signing secret", Former: was.Secret}); err != nil {
			return err
		}
	}
	return nil
}
