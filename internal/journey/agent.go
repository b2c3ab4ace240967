package journey

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
)

// AgentKind says what an agent is for.
type AgentKind string

// The kinds of agent.
const (
	JourneyAgent AgentKind = "journey"
	ExploreAgent AgentKind = "explore"
)

// AgentKinds lists them all.
var AgentKinds = []AgentKind{JourneyAgent, ExploreAgent}

// SettingsFile is the one file among a version's prompts that the engine reads, and no model.
const SettingsFile = "settings.yaml"

// Agent is one version of an agent, whole, so that a job can carry it anywhere.
type Agent struct {
	Kind    AgentKind `json:"kind"`
	Version string    `json:"version"`
	// Prompts are the files of its folder by name, such as "system.md".
	Prompts map[string]string `json:"prompts"`
	// Model is PROVIDER/NAME, or empty for whichever model is configured.
	Model string `json:"model,omitempty"`
	// Note tells people what sets it apart.
	Note string `json:"note,omitempty"`
}

// Name is such as "journey/v1".
func (a Agent) Name() string { return string(a.Kind) + "/" + a.Version }

// PromptHash changes whenever a prompt does.
func (a Agent) PromptHash() string {
	hash := sha256.New()
	for _, name := range slices.Sorted(maps.Keys(a.Prompts)) {
		fmt.Fprintf(hash, "%q%q", name, a.Prompts[name])
	}
	return fmt.Sprintf("%x", hash.Sum(nil))[:12]
}
