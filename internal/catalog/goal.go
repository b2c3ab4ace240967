package catalog

import (
	"strings"

	"approxima/internal/journey"
)

// WithStepsOf gives a goal's document the steps that an exploration found. The goal joins the
// description as the run tells it, which is without the passwords that it spells out.
func (d Document) WithStepsOf(exploration journey.Result) Document {
	d.Description, d.Goal, d.Steps, d.AsTask = strings.TrimSpace(d.Description+"\n\n"+exploration.Steps[0].Text), "", nil, false
	for _, step := range exploration.Discovery.Steps {
		d.Steps = append(d.Steps, Step{Text: step.Text, Skill: step.Skill})
	}
	return d
}

// FindingState says what became of the steps that were found for a goal.
type FindingState string

// The states of a finding.
const (
	Validating FindingState = "validating"
	// Drafted steps wait for someone to use or discard them.
	Drafted   FindingState = "draft"
	Used      FindingState = "used"
	Discarded FindingState = "discarded"
)

// Finding is the steps that were found for a stored journey's goal. They are in the exploration's discovery.
type Finding struct {
	State FindingState `json:"state"`
	// Reason says why they did not replace the goal by themselves.
	Reason string `json:"reason,omitempty"`
	// Revision is the one that they became, once they are used.
	Revision    int `json:"revision,omitempty"`
	Exploration Run `json:"exploration"`
	Validation  Run `json:"validation"`
}
