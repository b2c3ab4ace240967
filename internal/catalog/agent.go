package catalog

import (
	"time"

	"approxima/internal/journey"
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
