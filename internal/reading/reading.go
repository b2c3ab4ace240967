// Package reading says how a journey's steps would be done, without running them.
package reading

import (
	"errors"
	"maps"
	"slices"

	"approxima/internal/journey"
	"approxima/internal/literal"
	"approxima/internal/project"
)

var (
	errGoal   = errors.New("a goal leaves the steps to the model")
	errTask   = errors.New("as_task gives the model all steps as one task")
	errJudged = errors.New("its recording has a check of how the page looks, which is judged on every run")
)

// Step is how one step would be done with no model.
type Step struct {
	journey.Step
	plans []journey.Plan
	// Refusal says why the literal reader does not take the step.
	Refusal error
	// Recording, if there is one, comes before the literal reading.
	Recording *journey.Recording
}

// NeedsModel returns the reason, or nil.
func (r Step) NeedsModel() error {
	switch {
	case r.Recording == nil:
		return r.Refusal
	case r.Recording.NeedsModel():
		return errJudged
	default:
		return nil
	}
}

// Plan is what would be tried first, or nil.
func (r Step) Plan() journey.Plan {
	switch {
	case r.Recording != nil:
		return r.Recording.Plan
	case r.Refusal == nil:
		return r.plans[0]
	default:
		return nil
	}
}

// MayUpload is false only for a step that is read literally, and never as an upload.
func (r Step) MayUpload() bool {
	return r.Refusal != nil || slices.ContainsFunc(slices.Concat(r.plans...), func(op journey.Op) bool { return op.Kind == journey.Upload })
}

// Stores lists the variables that the step defines.
func (r Step) Stores() []string {
	if r.Refusal != nil {
		return project.DefinedBy(r.Text)
	}
	var names []string
	for _, op := range r.plans[0] {
		if op.Kind == journey.Store {
			names = append(names, op.Value())
		}
	}
	return names
}

// Steps has one reading for each of the journey's sentences.
func Steps(j journey.Journey, recordings map[string]journey.Recording) []Step {
	steps, keys := j.Sentences(), j.RecordingKeys()
	readings := make([]Step, len(steps))
	for i, step := range steps {
		r := Step{Step: step}
		switch {
		case j.IsTask(i) && len(j.Steps) == 0:
			r.Refusal = errGoal
		case j.IsTask(i):
			r.Refusal = errTask
		case j.Expect.Text != "" && i == len(steps)-1:
			r.plans, r.Refusal = literal.ReadCheck(step.Text)
		default:
			r.plans, r.Refusal = literal.Read(step.Text)
		}
		if recording, found := recordings[keys[i]]; found && !recording.Literal {
			r.Recording = &recording
		}
		readings[i] = r
	}
	return readings
}

// CheckUse reports the job's unknown variables and, if uploads is set, its missing files.
// The steps with which it signs in are checked too.
func CheckUse(job journey.Job, uploads bool) error {
	if job.Credential == nil || job.Credential.Skill == nil {
		return checkUse(job, uploads)
	}
	signIn := job
	signIn.Journey, signIn.Variables = *job.Credential.Skill, map[string]string{}
	maps.Copy(signIn.Variables, job.Variables)
	for name, value := range map[string]string{"USERNAME": job.Credential.Username, "PASSWORD": job.Credential.Password, "TOTP": job.Credential.TOTP} {
		if value != "" {
			signIn.Variables[name] = value
		}
	}
	return errors.Join(checkUse(signIn, uploads), checkUse(job, uploads))
}

func checkUse(job journey.Job, uploads bool) error {
	// A task's steps are read one by one, which finds their files and their lines.
	job.Journey.AsTask = false
	plans := map[string][]journey.Plan{}
	for _, r := range Steps(job.Journey, nil) {
		if r.Refusal == nil {
			plans[r.Text] = r.plans
		}
	}
	return project.CheckUse(job, func(text string) []journey.Plan { return plans[text] }, uploads)
}
