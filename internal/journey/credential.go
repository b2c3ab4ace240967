package journey

import "encoding/json"

// Credential says how one account signs in. In a job, its variables have been filled in.
type Credential struct {
	// ID outlasts a change of name. Saved logins and sessions are kept by it.
	ID   string `json:"id"`
	Name string `json:"name"`
	// Login is the sign-in page: an address, or a path under the base URL. Left out, it is wherever the start page leads.
	Login string `json:"login,omitempty"`
	// Skill, expanded, signs in where a form is not enough. It may use $USERNAME, $PASSWORD and $TOTP.
	Skill    *Journey `json:"skill,omitempty"`
	Username string   `json:"username,omitempty"`
	Password string   `json:"password,omitempty"`
	// Inputs are the values of the other variables that Skill uses, which may be the account's too.
	Inputs map[string]string `json:"inputs,omitempty"`
	// TOTP is the authenticator's secret, in base32 or as an otpauth:// address.
	TOTP string `json:"totp,omitempty"`
	// Check is a sentence that holds on any page only while signed in. It may be left out.
	Check string `json:"check,omitempty"`
	// Hosts are those of the identity provider, which may receive this credential's secrets.
	Hosts []string `json:"hosts,omitempty"`
	// MaxSessions is how many journeys may use it at once. Zero means no limit.
	MaxSessions int `json:"max_sessions,omitempty"`
}

// ByHand reports whether only a person can sign in, with approxima credential capture.
func (c Credential) ByHand() bool { return c.Skill == nil && c.Username == "" && c.Password == "" }

// Login is all that a browser keeps of being signed in. Only a driver reads its parts.
type Login struct {
	State json.RawMessage `json:"state"`
	// Secrets are the tokens in State, which must reach no sink.
	Secrets []string `json:"secrets,omitempty"`
	// OffersSignIn says that the app shows a "Log in" control even to this login, so that one is no sign of its expiry.
	OffersSignIn bool `json:"offers_sign_in,omitempty"`
	// Forbids says that the app answered HTTP 403 until this login was made.
	Forbids bool `json:"forbids,omitempty"`
}

// SignedIn carries the login that a job has just made, before its first step.
type SignedIn struct{ Login Login }

// SignInFailed comes from a job that could not sign in.
type SignInFailed struct {
	// Reason begins with "Login failed: " and is free of the user name and password.
	Reason string
	// Status is Failed if the app turned the login down, and Indeterminate if it was never asked or never answered.
	Status Status
	// Submitted says that the password may have reached the app, so that another try may count towards a lock-out.
	Submitted bool
}

// LoginExpired comes from a job whose start page asked for a sign-in in spite of
// its saved login. The job has done no step, and ends with no verdict.
type LoginExpired struct{}

func (SignedIn) event()     {}
func (SignInFailed) event() {}
func (LoginExpired) event() {}

// signInTask is what a model is asked to do with a form that the engine does not understand.
const signInTask = "Sign in to the app, going on from the page as it is. Type $USERNAME as the user name and $PASSWORD as the password, " +
	"and $TOTP if that variable is listed and a one-time code is asked for. Send the password only once. Never create an account or reset a password."

// SignInSteps are the sentences that signing in may need: those of the skill, or else
// one task for a model, and then the check if there is one. None shares its recording with a journey's step.
func (c Credential) SignInSteps(device Device) Journey {
	steps := []Step{{Text: signInTask}}
	if c.Skill != nil {
		steps = c.Skill.Sentences()
	}
	for i := range steps {
		steps[i].Origin.Skill = "sign-in " + steps[i].Origin.Skill
	}
	return Journey{Name: "Sign in", Steps: steps, Expect: Step{Text: c.Check, Origin: Origin{Skill: "sign-in"}}, Device: device}
}

// ValuesUsedBy has those of the job's variables that a journey names anywhere.
func (j Job) ValuesUsedBy(user Journey) map[string]string {
	written, _ := json.Marshal(user) // It holds nothing that cannot be encoded.
	used := map[string]string{}
	for _, name := range VariablesIn(string(written)) {
		if value, known := j.Variables[name]; known {
			used[name] = value
		}
	}
	return used
}
