package journey

import (
	"fmt"
	"strings"
)

// Discovery is what came of exploring a goal.
type Discovery struct {
	// Steps reach the goal and prove it. There are none if it was not reached.
	Steps []Step `json:"steps,omitempty"`
	// Recordings are of those steps that the literal reader does not take, by their keys once skills are expanded.
	Recordings []Recording `json:"recordings,omitempty"`
	// Passwords says where the goal spells out those that Steps name as variables: the first byte, and the one after the last.
	Passwords map[string][2]int `json:"passwords,omitempty"`
	// ValidationID is the run that a server has queued to validate Steps.
	ValidationID string `json:"validation_id,omitempty"`
	// Tried tells what the agent did, a line each, dead ends included.
	Tried []string `json:"tried,omitempty"`
}

// Found reports whether there is a discovery, and it has steps.
func (d *Discovery) Found() bool { return d != nil && len(d.Steps) > 0 }

// Lines has the steps as a file lists them.
func (d *Discovery) Lines() []string {
	lines := make([]string, len(d.Steps))
	for i, step := range d.Steps {
		if lines[i] = step.Text; step.Skill != "" {
			lines[i] = "skill: " + step.Skill
		}
	}
	return lines
}

// ToValidate turns the job of a journey that was found into its validation, which has the
// discovery's recordings and no others. Nothing heals it, since that would hide a bad step.
func (j Job) ToValidate(recordings []Recording) Job {
	j.Validating, j.Strict, j.NoSuggestions, j.Mode = true, true, true, ModeAuto
	j.Recordings = map[string]Recording{}
	for _, recording := range recordings {
		j.Recordings[recording.Key] = recording
	}
	return j
}

// ReasonAtStep is the reason with its step in words, for a list in which a skill counts as one step and so has other numbers.
func (r Result) ReasonAtStep() string {
	for index, step := range r.Steps {
		if rest, isIts := strings.CutPrefix(r.Reason, fmt.Sprintf("Step %d: ", index+1)); isIts {
			return "At “" + step.Text + "”: " + rest
		}
	}
	return r.Reason
}
