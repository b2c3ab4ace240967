package catalog

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"net/mail"
	"net/url"
	"slices"
	"strings"

	"approxima/internal/journey"
)

// When a Notification is sent.
const (
	Always    = "always"
	OnFailure = "failure"
	OnChange  = "change"
)

const (
	// MaxNotifications is how many one suite may have.
	MaxNotifications = 20
	// SecretPrefix marks a signing secret whose rest is its key in base64.
	SecretPrefix = "whsec_"

	maxRecipients    = 50
	maxAddressLength = 254
	maxWebhookLength = 2000
)

// Check tidies a notification. Its faults, nil if it has none, are under "when", "email", "webhook" and "secret",
// and repeat neither of the last two. What a variable stands for is checked only when it is used.
func (n Notification) Check() (Notification, Invalid) {
	tidy := Notification{When: strings.ToLower(strings.TrimSpace(n.When)), Webhook: strings.TrimSpace(n.Webhook), Secret: strings.TrimSpace(n.Secret)}
	faults := Invalid{}
	if !slices.Contains([]string{Always, OnFailure, OnChange}, cmp.Or(tidy.When, OnFailure)) {
		faults["when"] = "A notification is sent always, on failure or on change. Write always, failure or change."
	}
	if len(n.Email) > maxRecipients {
		faults["email"], n.Email = fmt.Sprintf("A notification may go to up to %d addresses. Use a mailing list for more.", maxRecipients), n.Email[:1]
	}
	for _, typed := range n.Email {
		address, ok := EmailAddress(typed)
		if !ok {
			faults["email"] = fmt.Sprintf("%.80q is not an email address. Write each like qa@example.com.", typed)
		} else if !slices.ContainsFunc(tidy.Email, func(listed string) bool { return strings.EqualFold(listed, address) }) {
			tidy.Email = append(tidy.Email, address)
		}
	}
	switch {
	case len(n.Email) == 0 && tidy.Webhook == "":
		faults["email"] = "A notification needs somewhere to go. Give email addresses or a webhook."
	case len(n.Email) > 0 && tidy.Webhook != "":
		faults["webhook"] = "A notification goes to email addresses or to a webhook. Add a second one for the other."
	case tidy.Webhook == "":
		if tidy.Secret != "" {
			faults["secret"] = "Only a webhook has a secret. Leave it out."
		}
	case len(tidy.Webhook) > maxWebhookLength || len(journey.VariablesIn(tidy.Webhook)) == 0 && !IsWebhook(tidy.Webhook):
		faults["webhook"] = "Give the webhook's whole http or https address, or a variable that holds it, such as $SLACK_WEBHOOK."
	}
	if _, ok := SigningKey(tidy.Secret); len(tidy.Secret) > maxWebhookLength || !ok && tidy.Secret != "" && len(journey.VariablesIn(tidy.Secret)) == 0 {
		faults["secret"] = "This is not a whole signing secret. One that begins with " + SecretPrefix + " goes on in base64: paste it again, or leave it out to have one made."
	}
	if len(faults) > 0 {
		return tidy, faults
	}
	return tidy, nil
}

// EmailAddress takes the address out of "qa@example.com" or "QA <qa@example.com>".
func EmailAddress(typed string) (string, bool) {
	if len(typed) > 2*maxAddressLength {
		return "", false
	}
	parsed, err := mail.ParseAddress(typed)
	if err != nil || len(parsed.Address) > maxAddressLength {
		return "", false
	}
	// One that needs quotes would not be read again without them.
	_, err = mail.ParseAddress(parsed.Address)
	return parsed.Address, err == nil
}

// IsWebhook reports whether address can be posted to.
func IsWebhook(address string) bool {
	parsed, err := url.Parse(address)
	return err == nil && (parsed.Scheme == "http" || parsed.Scheme == "https") && parsed.Hostname() != ""
}

// SigningKey is what follows SecretPrefix, decoded. Any other secret is its own key.
func SigningKey(secret string) ([]byte, bool) {
	encoded, marked := strings.CutPrefix(secret, SecretPrefix)
	if !marked {
		return []byte(secret), secret != ""
	}
	key, err := base64.StdEncoding.DecodeString(encoded)
	return key, err == nil && len(key) > 0
}
