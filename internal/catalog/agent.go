package catalog

import (
	"time"

	"approxima/internal/journey"
	"approxima/shadow"
)

// The roles of an agent's versions. Runs use the stable one, and the beta is tried beside it.
const (
	Stable = "stable"
	Beta   = "beta"
)

// AgentChanges alter a version. What is left out stays as it is, and so do the prompts that are not named.
type AgentChanges struct {
	Prompts map[string]string `json:"prompts,omitempty"`
	Model   *string           `json:"model,omitempty"`
	Note    *string           `json:"note,omitempty"`
}

// AgentCopy asks for a new version.
type AgentCopy struct {
	Version string `json:"version"`
	// From is the version to copy. Left out, it is the stable one.
	From string `json:"from,omitempty"`
	AgentChanges
}

// AgentVersion is a version of an agent that a server can run.
type AgentVersion struct {
	journey.Agent
	PromptHash string `json:"prompt_hash"`
	// BuiltIn versions come with the program.
	BuiltIn bool `json:"built_in,omitempty"`
	// Frozen says that it is built in or has run, and so can be copied but not changed.
	Frozen bool `json:"frozen"`
	// Role is "stable", "beta" or empty.
	Role      string    `json:"role,omitempty"`
	CreatedAt time.Time `json:"created_at,omitzero"`
}

// Shadowing says which of an app's real runs are followed by a run of the beta agent.
type Shadowing struct {
	On bool `json:"on"`
	// Percent of the real runs are shadowed, from 1 to 100.
	Percent int `json:"percent"`
	// DailyCapUSD is what the app's shadows may spend in a day.
	DailyCapUSD float64 `json:"daily_cap_usd"`
	// SpentTodayUSD is read-only.
	SpentTodayUSD float64 `json:"spent_today_usd,omitempty"`
}

// ComparisonRequest asks for a suite, or all journeys, to be run Repeats times on each of two versions of the journey agent.
type ComparisonRequest struct {
	AppID       string `json:"-"`
	SuiteID     string `json:"suite_id,omitempty"`
	Environment string `json:"environment,omitempty"`
	// A and B are versions, such as "v1". Left out, they are the stable and the beta.
	A       string `json:"a,omitempty"`
	B       string `json:"b,omitempty"`
	Repeats int    `json:"repeats,omitempty"`
	// Mode "model" gives the agents every step. Left out, they get those that the literal reader does not take.
	Mode journey.Mode `json:"mode,omitempty"`
}

// Comparison is a set of paired runs of two versions in one app: those of one
// request, or all the shadows of one stable and one beta version.
type Comparison struct {
	ID    string `json:"id"`
	AppID string `json:"app_id"`
	// Name is the suite's, "All journeys" or "Shadow runs".
	Name    string `json:"name"`
	A       string `json:"a"`
	B       string `json:"b"`
	Shadows bool   `json:"shadows,omitempty"`
	// Status is running while a pair is open, else cancelled or "finished".
	Status string `json:"status"`
	// Planned and Ended count pairs.
	Planned int `json:"planned"`
	Ended   int `json:"ended"`
	// LeftOut says, a line each, which journeys are not compared and why.
	LeftOut   []string  `json:"left_out,omitempty"`
	CreatedAt time.Time `json:"created_at"`
	// Result is left out of lists.
	Result *shadow.Comparison `json:"result,omitempty"`
}
