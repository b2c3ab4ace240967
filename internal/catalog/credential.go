package catalog

import (
	"time"

	"approxima/internal/journey"
)

// Credential is an account of an app.
type Credential struct {
	ID    string `json:"id"`
	AppID string `json:"app_id"`
	CredentialFields
	// Logins are those that are saved, by origin.
	Logins []SavedLogin `json:"logins,omitempty"`
	// UsedBy lists the journeys that name it, and Suites those that put it in place of a journey's own.
	UsedBy []Reference `json:"used_by,omitempty"`
	Suites []Reference `json:"suites,omitempty"`
	// FormerName still finds it for a run that was under way when it was renamed.
	FormerName string `json:"-"`
}

// CredentialFields are those of a credential in approxima.yaml. Username, Password and TOTP may name variables.
// A Password or TOTP that is given as it is gets stored as a secret variable, and read back as that variable's name.
type CredentialFields struct {
	Name        string   `json:"name"`
	Login       string   `json:"login,omitempty"`
	Skill       string   `json:"skill,omitempty"`
	Username    string   `json:"username,omitempty"`
	Password    string   `json:"password,omitempty"`
	TOTP        string   `json:"totp,omitempty"`
	Check       string   `json:"check,omitempty"`
	Hosts       []string `json:"hosts,omitempty"`
	MaxSessions int      `json:"max_sessions,omitempty"`
}

// SavedLogin describes a login without giving it away.
type SavedLogin struct {
	Origin  string    `json:"origin"`
	SavedAt time.Time `json:"saved_at"`
	// Captured says that a person signed in.
	Captured bool `json:"captured,omitempty"`
}

// CapturedLogin is a login that a person made, and where. With neither, that is the app's default environment.
type CapturedLogin struct {
	journey.Login
	Environment string `json:"environment,omitempty"`
	// URL overrides the environment's.
	URL string `json:"url,omitempty"`
}

// LimitFields are the limits of a journey that sets none itself.
type LimitFields struct {
	TimeLimit Amount `json:"time_limit,omitempty"`
	TurnLimit Amount `json:"turn_limit,omitempty"`
	CostLimit Amount `json:"cost_limit,omitempty"`
}
