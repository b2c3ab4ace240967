// Package reading says how a journey's steps would be done, without running them.
package reading

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"approxima/internal/form"
	"approxima/internal/journey"
	"approxima/internal/literal"
	"approxima/internal/project"
)

var (
	errGoal   = errors.New("a goal leaves the steps to the model")
	errTask   = errors.New("as_task gives the model all steps as one task")
	errJudged = errors.New("its recording has a check of how the page looks, which is judged on every run")
)

// comparing stands for the reading of a step that compares a variable, and so has no op on the page.
var comparing = []journey.Plan{{}}

// Step is how one step would be done with no model.
type Step struct {
	journey.Step
	plans []journey.Plan
	// opensDatabaseFile is known only to ForJob.
	opensDatabaseFile bool
	// Refusal says why the literal reader does not take the step.
	Refusal error
	// Recording, if there is one, comes before the literal reading.
	Recording *journey.Recording
	// Steps and Else are those inside an if or a loop.
	Steps, Else []Step
	fields      form.Fields
}

// All lists each of steps and, straight after it, all that it holds.
func All(steps []Step) (all []Step) {
	for _, step := range steps {
		all = append(append(append(all, step), All(step.Steps)...), All(step.Else)...)
	}
	return all
}

// NeedsModel returns why the step or one inside it does, or nil.
func (r Step) NeedsModel() error {
	for _, step := range All([]Step{r}) {
		if reason := step.OwnNeed(); reason != nil {
			return reason
		}
	}
	return nil
}

// OwnNeed is NeedsModel without the steps inside it.
func (r Step) OwnNeed() error {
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
	case r.Refusal == nil && r.Form == nil:
		return r.plans[0]
	default:
		return nil
	}
}

// MayUpload is false only for a step that is read literally, and never as an upload.
func (r Step) MayUpload() bool {
	return r.Refusal != nil && r.Form == nil || slices.ContainsFunc(slices.Concat(r.plans...), func(op journey.Op) bool { return op.Kind == journey.Upload })
}

// Stores lists the variables that the step defines.
func (r Step) Stores() []string {
	switch definer, defines := r.fields.(form.Definer); {
	case defines:
		return slices.Compact(slices.Sorted(slices.Values(definer.Defines())))
	case r.Form != nil:
		return nil
	case r.Refusal != nil:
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

// Steps has one reading for each of the journey's sentences, and then for each step of its clean-up.
func Steps(j journey.Journey, recordings map[string]journey.Recording) []Step {
	return stepsBy(literal.Read, j, recordings)
}

type reader func(text string) ([]journey.Plan, error)

func stepsBy(read reader, j journey.Journey, recordings map[string]journey.Recording) []Step {
	readings := readAll(read, j.Reported(), j.Keys(), recordings)
	switch {
	case j.OnlyGoal():
		readings[0].plans, readings[0].Refusal = nil, errGoal
	case j.IsTask(0):
		readings[0].plans, readings[0].Refusal = nil, errTask
	}
	if j.Expect.Text != "" && form.StepComparison(j.Expect.Text) == nil {
		closing := &readings[len(readings)-len(j.After)-1]
		closing.plans, closing.Refusal = literal.ReadCheck(closing.Text)
	}
	return readings
}

func readAll(read reader, steps []journey.Step, keys []journey.Keyed, recordings map[string]journey.Recording) []Step {
	readings := make([]Step, len(steps))
	for i, step := range steps {
		r := Step{Step: step, fields: project.FieldsOf(step)}
		switch {
		case step.Form == nil && form.StepComparison(step.Text) != nil:
			r.plans = comparing
		case step.Form == nil:
			r.plans, r.Refusal = read(step.Text)
		default:
			r.Steps, r.Else = readAll(read, step.Form.Steps, keys[i].Steps, recordings), readAll(read, step.Form.Else, keys[i].Else, recordings)
		}
		for _, check := range form.ChecksOf(r.fields) {
			r.Refusal = cmp.Or(r.Refusal, form.Refusal(check))
		}
		if recording, found := recordings[keys[i].Key]; found && !recording.Literal {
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
	for _, r := range All(stepsBy(readForUse, job.Journey, nil)) {
		if r.Refusal == nil && r.Form == nil {
			plans[r.Text] = r.plans
		}
	}
	return project.CheckUse(job, func(text string) []journey.Plan { return plans[text] }, uploads)
}
