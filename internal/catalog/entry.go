package catalog

import (
	"time"

	"approxima/internal/journey"
)

// Kind tells journeys from skills, which have the same shape.
type Kind string

// The kinds of entry.
const (
	Journey Kind = "journey"
	Skill   Kind = "skill"
)

// Entry is a stored journey or skill at its latest revision.
type Entry struct {
	ID    string `json:"id"`
	AppID string `json:"app_id"`
	Kind  Kind   `json:"kind"`
	// Path is its file in an export, such as "journeys/buy-a-lamp.yaml". A new name leaves it alone.
	Path     string `json:"path"`
	Revision int    `json:"revision"`
	Document
	UpdatedAt time.Time `json:"updated_at"`
}

// Revision is one save of an entry.
type Revision struct {
	Number   int       `json:"number"`
	Document Document  `json:"document"`
	SavedAt  time.Time `json:"saved_at"`
	// Note says how it came about, when not by an ordinary save: "Imported", "Restored revision 3".
	Note string `json:"note,omitempty"`
	// Refused marks a save that lost to a newer one. It was never current, and can be restored.
	Refused bool `json:"refused,omitempty"`
}

// Listed is a journey or skill as lists show it.
type Listed struct {
	Entry
	// Recent are a journey's last runs, the newest first.
	Recent []Mark `json:"recent,omitempty"`
	// NewlyFailing says that its last verdict is a failure and the one before it, in that environment, a pass.
	NewlyFailing bool `json:"newly_failing,omitempty"`
	// Flaky says that its verdict went back and forth at one revision in one environment.
	Flaky bool `json:"flaky,omitempty"`
	// UsedBy lists the journeys, skills and credentials that name a skill.
	UsedBy []Reference `json:"used_by,omitempty"`
	// Suggestions counts the open ones on its own steps.
	Suggestions int `json:"suggestions,omitempty"`
}

// Standing is the status of a journey's last run, or "" if it never ran. A cancelled run hides
// no earlier one, and a journey that would now be skipped does not go on passing.
func (l Listed) Standing() journey.Status {
	switch {
	case len(l.Recent) == 0:
		return ""
	case l.Disabled || l.Empty():
		return journey.Skipped
	}
	for _, mark := range l.Recent {
		if mark.Status != journey.Cancelled {
			return mark.Status
		}
	}
	return journey.Cancelled
}

// What else a Reference may point at.
const (
	SuiteKind      Kind = "suite"
	CredentialKind Kind = "credential"
)

// Reference points at an entry, a suite or a credential.
type Reference struct {
	ID   string `json:"id"`
	Kind Kind   `json:"kind"`
	Name string `json:"name"`
}

// EntryFilter narrows a list of journeys or skills, which is in order of name.
type EntryFilter struct {
	AppID string
	Kind  Kind
	// Search matches names, descriptions and steps, in any case.
	Search string
	Tag    string
	// Verdict is a journey's Standing, or "never", "flaky", "quarantined" or "disabled".
	Verdict string
	// Environment narrows the runs that count.
	Environment string
	Paging
}

// Bulk is one change to several journeys, made whole or not at all.
type Bulk struct {
	// Kind, if set, is what all of them must be.
	Kind Kind     `json:"-"`
	IDs  []string `json:"ids"`
	// Action is "tag", "untag", "enable", "disable", "quarantine", "unquarantine" or "delete".
	Action string `json:"action"`
	Tag    string `json:"tag,omitempty"`
}

// Reading says how one row of the editor would be done.
type Reading struct {
	FormReading
	// By is literal, replay or model. For a skill it is the costliest among its steps.
	By journey.Source `json:"by,omitempty"`
	// Detail is the plan in words, or why a model is needed.
	Detail string `json:"detail,omitempty"`
	// Problem would stop the run: an unknown variable, skill or file.
	Problem string `json:"problem,omitempty"`
	// Stores names the variables that it defines for the rows after it.
	Stores []string `json:"stores,omitempty"`
	// Suggestions counts those that are open in the skill that it names, and in the skills inside that.
	Suggestions int `json:"suggestions,omitempty"`
	// NeedsScripts says that it runs only on a server that was started with --allow-scripts.
	NeedsScripts bool `json:"needs_scripts,omitempty"`
	// First and Count place the row among the steps of a run, or of the list that holds it, where skills are expanded.
	First int `json:"first"`
	Count int `json:"count"`
	// Steps and Else have a Reading for each row inside an if or a loop. Steps are the "then" of an if.
	Steps []Reading `json:"steps,omitempty"`
	Else  []Reading `json:"else,omitempty"`
}

// Readings has one Reading for each of a document's steps, and for its goal and closing check.
type Readings struct {
	// AllowsScripts says that the server was started with --allow-scripts.
	AllowsScripts bool `json:"allows_scripts,omitempty"`

	Steps  []Reading `json:"steps"`
	Goal   *Reading  `json:"goal,omitempty"`
	Expect *Reading  `json:"expect,omitempty"`
	After  []Reading `json:"after,omitempty"`
}

// Draft is a document in the editor, saved or not.
type Draft struct {
	AppID string `json:"-"`
	// EntryID is empty for one that was never saved.
	EntryID     string   `json:"entry_id,omitempty"`
	Kind        Kind     `json:"kind,omitempty"`
	Document    Document `json:"document"`
	Environment string   `json:"environment,omitempty"`
}
