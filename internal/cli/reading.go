package cli

import (
	"errors"

	"approxima/internal/journey"
	"approxima/internal/literal"
	"approxima/internal/project"
)

var errGoal = errors.New("a goal leaves the steps to the model")

// reading is what the literal reader makes of one step.
type reading struct {
	step  journey.Step
	plans []journey.Plan
	// refusal says why the step needs a model.
	refusal error
}

func readSteps(j journey.Journey) []reading {
	steps := j.Sentences()
	readings := make([]reading, len(steps))
	for i, step := range steps {
		r := reading{step: step}
		switch {
		case j.Expect.Text != "" && i == len(steps)-1:
			r.plans, r.refusal = literal.ReadCheck(step.Text)
		case len(j.Steps) == 0:
			r.refusal = errGoal
		default:
			r.plans, r.refusal = literal.Read(step.Text)
		}
		readings[i] = r
	}
	return readings
}

// checkUse reports the job's unknown variables and, if uploads is set, its missing files.
func checkUse(job journey.Job, readings []reading, uploads bool) error {
	plans := map[string][]journey.Plan{}
	for _, r := range readings {
		if r.refusal == nil {
			plans[r.step.Text] = r.plans
		}
	}
	return project.CheckUse(job, func(text string) []journey.Plan { return plans[text] }, uploads)
}
