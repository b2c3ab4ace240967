package watch

import (
	"cmp"
	"slices"

	"approxima/internal/journey"
	"approxima/internal/report"
)

// frame is one picture of a finished run. player.js reads it as JSON.
type frame struct {
	Step int `json:"step"`
	// Evidence counts within the step and all inside it. It is -1 for the picture taken when the journey ended.
	Evidence int    `json:"evidence"`
	Address  string `json:"address"`
	Caption  string `json:"caption"`
	// Moment is "Before" or "After" for an action, and empty for a check or an action that changed nothing.
	Moment string `json:"moment"`
	// Status is empty before an action, which has no outcome yet.
	Status journey.Status `json:"status"`
	Box    *journey.Rect  `json:"box"`
}

func changedThePage(evidence journey.Evidence) bool {
	return evidence.Before != "" && evidence.Before != evidence.Picture
}

func filmOf(result journey.Result) []frame {
	film := []frame{}
	for s, step := range result.Steps {
		for e, evidence := range report.AllEvidence(step) {
			if changedThePage(evidence) {
				film = append(film, frame{s, e, artifactAddress(evidence.Before), evidence.Caption, "Before", "", evidence.Box})
			}
			if evidence.Picture == "" {
				continue
			}
			outcome := frame{s, e, artifactAddress(evidence.Picture), evidence.Caption, "", evidence.Status, evidence.Box}
			if changedThePage(evidence) {
				outcome.Moment, outcome.Box = "After", nil
			}
			film = append(film, outcome)
		}
	}
	if result.Screenshot == "" {
		return film
	}
	closing := frame{Step: report.DecidingStep(result), Evidence: -1, Address: artifactAddress(result.Screenshot), Caption: "The page when the journey ended"}
	if closing.Step < 0 && len(film) > 0 {
		closing.Step = film[len(film)-1].Step
	}
	return append(film, closing)
}

// keyFrames gives, for each step that has a picture, the frame that tells most
// of it: what went wrong, if it did, or else how the step ended.
func keyFrames(result journey.Result, film []frame) map[int]int {
	keys := map[int]int{}
	for i, each := range film {
		held, has := keys[each.Step]
		holdsTrouble := has && each.Step >= 0 && report.Troubled(result.Steps[each.Step].Status) && report.Troubled(film[held].Status)
		if !holdsTrouble || report.Troubled(each.Status) {
			keys[each.Step] = i
		}
	}
	return keys
}

// comparison sets the step that ended a run beside the same step when it last passed.
type comparison struct {
	// Step is the index in the run that passed, or -1 if it had no such step.
	Step int
	// Then and Now are nil where no picture was taken.
	Then, Now *frame
}

func compare(now, then journey.Result) comparison {
	deciding := report.DecidingStep(now)
	found := comparison{Step: sameStep(now.Steps, deciding, then.Steps)}
	film := filmOf(now)
	if key, has := keyFrames(now, film)[deciding]; has {
		found.Now = &film[key]
	}
	passing := slices.DeleteFunc(filmOf(then), func(each frame) bool { return each.Step != found.Step })
	if found.Step < 0 || len(passing) == 0 {
		return found
	}
	// An action's first frame is its Before, which shows the target that can no longer be used.
	index := slices.IndexFunc(passing, func(each frame) bool { return each.Caption == cmp.Or(found.Now, &frame{}).Caption })
	if index < 0 {
		index = len(passing) - 1
	}
	found.Then = &passing[index]
	return found
}

// sameStep finds a step among those of another run by its words, since steps may
// have been added or moved. Of a sentence that repeats, the second matches the second.
func sameStep(steps []journey.StepResult, index int, others []journey.StepResult) int {
	text, earlier := steps[index].Text, 0
	for _, step := range steps[:index] {
		if step.Text == text {
			earlier++
		}
	}
	for i, other := range others {
		if other.Text != text {
			continue
		}
		if earlier == 0 {
			return i
		}
		earlier--
	}
	return -1
}
