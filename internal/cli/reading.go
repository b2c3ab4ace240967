package cli

import (
	"errors"

	"approxima/internal/journey"
	"approxima/internal/literal"
	"approxima/internal/project"
)

var (
	errGoal   = errors.New("a goal leaves the steps to the model")
	errTask   = errors.New("as_task gives the model all steps as one task")
	errJudged = errors.New("its recording has a check of how the page looks, which is judged on every run")
)

// reading is how one step would be done with no model.
type reading struct {
	step  journey.Step
	plans []journey.Plan
	// refusal says why the literal reader does not take the step.
	refusal error
	// recording, if there is one, comes before the literal reading.
	recording *journey.Recording
}

// needsModel returns the reason, or nil.
func (r reading) needsModel() error {
	switch {
	case r.recording == nil:
		return r.refusal
	case r.recording.NeedsModel():
		return errJudged
	default:
		return nil
	}
}

// plan is what would be tried first, or nil.
func (r reading) plan() journey.Plan {
	switch {
	case r.recording != nil:
		return r.recording.Plan
	case r.refusal == nil:
		return r.plans[0]
	default:
		return nil
	}
}

func readSteps(j journey.Journey, recordings map[string]journey.Recording) []reading {
	steps, keys := j.Sentences(), j.RecordingKeys()
	readings := make([]reading, len(steps))
	for i, step := range steps {
		r := reading{step: step}
		switch {
		case j.IsTask(i) && len(j.Steps) == 0:
			r.refusal = errGoal
		case j.IsTask(i):
			r.refusal = errTask
		case j.Expect.Text != "" && i == len(steps)-1:
			r.plans, r.refusal = literal.ReadCheck(step.Text)
		default:
			r.plans, r.refusal = literal.Read(step.Text)
		}
		if recording, found := recordings[keys[i]]; found && !recording.Literal {
			r.recording = &recording
		}
		readings[i] = r
	}
	return readings
}

// checkUse reports the job's unknown variables and, if uploads is set, its missing files.
func checkUse(job journey.Job, uploads bool) error {
	// A task's steps are read one by one, which finds their files and their lines.
	job.Journey.AsTask = false
	plans := map[string][]journey.Plan{}
	for _, r := range readSteps(job.Journey, nil) {
		if r.refusal == nil {
			plans[r.step.Text] = r.plans
		}
	}
	return project.CheckUse(job, func(text string) []journey.Plan { return plans[text] }, uploads)
}
