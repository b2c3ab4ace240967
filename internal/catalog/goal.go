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
