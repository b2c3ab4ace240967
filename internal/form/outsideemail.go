package form

import (
	"fmt"
	"maps"
	"net/mail"
	"regexp"
	"slices"
	"strings"

	"approxima/internal/journey"
)

// Email waits for a new message.
type Email struct {
	Email    string            `json:"email" doc:"The address that the message is sent to" example:"$RANDOM_EMAIL"`
	Subject  string            `json:"subject,omitempty" doc:"Words that its subject has" example:"Confirm your address"`
	From     string            `json:"from,omitempty" doc:"Its sender's address, domain or name" example:"hello@example.com"`
	Contains string            `json:"contains,omitempty" doc:"Words that its text has" example:"Welcome"`
	Link     string            `json:"link,omitempty" doc:"The text of a link that it has, or a part of the link's address; needed if it has several" example:"Confirm"`
	Open     bool              `json:"open,omitempty" doc:"Open the link in the browser" example:"true"`
	Save     map[string]string `json:"save,omitempty" doc:"A variable, and what to keep in it: link, code, text or subject" example:"{CODE: code}"`
	Pattern  string            `json:"pattern,omitempty" doc:"A regular expression that finds the code; its first group, if it has one" example:"code is (\\w+)"`
	None     bool              `json:"none,omitempty" doc:"Check that no such message comes before the timeout" example:"true"`
	Inbox    string            `json:"inbox,omitempty" doc:"The secret variable that holds an imaps:// address; the built-in inbox if left out" example:"$IMAP_URL"`
	Timeout  string            `json:"timeout,omitempty" doc:"How long to wait" example:"1m"`
}

// Title implements Fields.
func (e *Email) Title() string {
	message := "email to " + e.Email
	if e.Subject != "" {
		message += " about " + journey.Quote(e.Subject)
	}
	switch {
	case e.None:
		return "Check that there is no " + message
	case e.Open:
		return "Open the link in the " + message
	default:
		return "Wait for an " + message
	}
}

// Defines implements Definer.
func (e *Email) Defines() []string { return slices.Sorted(maps.Keys(e.Save)) }

// Address is the name of the variable that holds the IMAP address, or "".
func (e *Email) Address() string { return soleVariable(e.Inbox) }

// Saves reports whether the step keeps that part of the message.
func (e *Email) Saves(part string) bool {
	return slices.Contains(slices.Collect(maps.Values(e.Save)), part)
}

// Faults implements Fields.
func (e *Email) Faults() map[string]string {
	faults := map[string]string{}
	if _, err := mail.ParseAddress(e.Email); err != nil && len(journey.VariablesIn(e.Email)) == 0 {
		faults["email"] = fmt.Sprintf("%s is not an email address. Name the one that the message goes to, such as $RANDOM_EMAIL", journey.Quote(e.Email))
	}
	if e.Inbox != "" && e.Address() == "" {
		faults["inbox"] = "the inbox's address must come from a secret variable. Write inbox: $IMAP_URL, and give that variable the address"
	}
	for _, part := range e.Save {
		if !slices.Contains([]string{"link", "code", "text", "subject"}, part) {
			faults["save"] = fmt.Sprintf("%s is no part of a message. Save link, code, text or subject", journey.Quote(part))
		}
	}
	if _, err := regexp.Compile(e.Pattern); err != nil {
		faults["pattern"] = "this is not a regular expression: " + strings.TrimPrefix(err.Error(), "error parsing regexp: ")
	} else if e.Pattern != "" && !e.Saves("code") {
		faults["pattern"] = "a pattern finds the code to save. Add save: {CODE: code}"
	}
	if e.None && (e.Open || e.Link != "" || len(e.Save) > 0) {
		faults["none"] = "a message that does not come has nothing to open or save. Leave out link, open and save"
	}
	noteSavedNames(faults, e.Save)
	notePatience(faults, e.Timeout)
	return faults
}
