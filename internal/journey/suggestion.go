package journey

import (
	"crypto/sha256"
	"fmt"
)

// Suggestion is better wording for a step, which a run came upon. Its texts keep variables unresolved.
type Suggestion struct {
	// Index is the step's place in the run, and Origin where it was written.
	Index  int    `json:"index"`
	Origin Origin `json:"origin,omitzero"`
	// Inner is set for a step inside the one at Index, and is its place among the journey's Recordable.
	Inner int `json:"inner,omitempty"`
	// Step is the present text, and Steps what would stand in its place.
	Step  string         `json:"step"`
	Steps []string       `json:"steps"`
	Kind  SuggestionKind `json:"kind"`
	// Reason says in a sentence why.
	Reason string `json:"reason"`
	// Picture is the artifact key of the page at that step.
	Picture string `json:"picture,omitempty"`
	// Reviewed says that a model found it worth making.
	Reviewed bool `json:"reviewed"`
	// ChangesExpectation says that the step would then check something else, which a person must confirm.
	ChangesExpectation bool `json:"changes_expectation,omitempty"`
	// Saves is what the step cost in that run beyond what Steps would.
	Saves Saving `json:"saves,omitzero"`
}

// ID is the same for the same change, wherever and whenever it is suggested.
func (s Suggestion) ID() string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q%q", s.Step, s.Steps)))[:8]
}

// Review is a decision on a suggestion. It holds only while a step's plan comes to these Steps.
type Review struct {
	Steps   []string `json:"steps"`
	Dropped bool     `json:"dropped,omitempty"`
	Reason  string   `json:"reason,omitempty"`
}

// SuggestionKind says what gave rise to a suggestion.
type SuggestionKind string

// The kinds of suggestion.
const (
	// Renamed follows an element that was found under another name.
	Renamed SuggestionKind = "renamed"
	// Precise spells out what a model made of a vague step.
	Precise SuggestionKind = "precise"
	// Reworded is for a step that failed where the app may only have changed its words.
	Reworded SuggestionKind = "reworded"
)

// Saving is what a run no longer spends.
type Saving struct {
	ModelCalls int     `json:"model_calls"`
	CostUSD    float64 `json:"cost_usd"`
	DurationMS int64   `json:"duration_ms"`
}
