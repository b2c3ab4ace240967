package project

import (
	"net/mail"
	"slices"
	"strings"

	"approxima/internal/catalog"
	"approxima/internal/journey"
)

var notificationKeys = []string{"when", "email", "webhook", "secret"}

// CheckNotification is CheckCredential for one notification of a suite.
func CheckNotification(given catalog.Notification) (catalog.Notification, catalog.Invalid) {
	f, n := faults{}, given
	if n.When = strings.ToLower(strings.TrimSpace(n.When)); !slices.Contains([]string{"", "always", "failure", "change"}, n.When) {
		f["when"] = "Choose always, failure or change."
	}
	n.Email = nil
	for _, typed := range given.Email {
		if typed = strings.TrimSpace(typed); typed == "" {
			continue
		}
		if _, err := mail.ParseAddress(f.line("email", typed)); err != nil {
			f["email"] = journey.Quote(clip(typed)) + " is not an email address. Write it like team@example.com."
		}
		n.Email = append(n.Email, typed)
	}
	n.Webhook, n.Secret = f.line("webhook", strings.TrimSpace(n.Webhook)), f.password("secret", n.Secret)
	if _, valid := BaseURL(n.Webhook); n.Webhook != "" && len(journey.VariablesIn(n.Webhook)) == 0 && (!valid || !webPattern.MatchString(n.Webhook)) {
		f["webhook"] = "Give an http or https address, or a variable that holds one."
	}
	switch {
	case n.Webhook == "" && len(n.Email) == 0:
		f["email"] = "Give email addresses or a webhook."
	case n.Webhook != "" && len(n.Email) > 0:
		f["webhook"] = "One notification goes to email addresses or to a webhook. Make two of it."
	case n.Webhook == "" && n.Secret != "":
		f["secret"] = "Only a webhook is signed. Remove the secret."
	}
	return n, f.invalid()
}

func (d *document) notification(item field) catalog.Notification {
	var n catalog.Notification
	at, known := d.place(item), len(d.problems)
	for _, f := range d.fields(item, "- {when: failure, email: [team@example.com]}") {
		switch at.lines[f.key] = f.line; f.key {
		case "when":
			n.When = d.text(f)
		case "email":
			d.words(f, func(address string, _ int) { n.Email = append(n.Email, address) })
		case "webhook":
			n.Webhook = d.text(f)
		case "secret":
			n.Secret = d.exactText(f)
		default:
			d.strayKey(f, notificationKeys)
		}
	}
	n, invalid := CheckNotification(n)
	if len(d.problems) == known {
		d.refuse(at, invalid)
	}
	return n
}
