package reading

import (
	"errors"
	"slices"
	"sync"

	"approxima/internal/database"
	"approxima/internal/form"
	"approxima/internal/journey"
	"approxima/internal/project"
)

// UsesHost reports whether the step itself needs --allow-scripts.
func (r Step) UsesHost() bool {
	user, is := r.fields.(form.HostUser)
	return is && user.UsesHost() || r.opensDatabaseFile
}

// CheckScripts reports the steps that run on this machine or open its files, unless the job allows them.
func CheckScripts(job journey.Job) error {
	if job.AllowScripts || job.Journey.Skip() != "" {
		return nil
	}
	steps := job.Journey.Reported()
	if job.Credential != nil && job.Credential.Skill != nil {
		steps = append(job.Credential.Skill.Reported(), steps...)
	}
	var problems []error
	opensFile := databaseFiles(job)
	for step := range journey.Walk(steps) {
		if r := (Step{Step: *step, fields: project.FieldsOf(*step)}); r.UsesHost() || opensFile(r) {
			problems = append(problems, project.Problem{
				File: step.Origin.File, Line: step.Origin.Line,
				Cause: "this step runs on this machine or opens its files", Suggestion: "If you trust the journey, run it with --allow-scripts",
			})
		}
	}
	return errors.Join(problems...)
}

// ForJob is Steps with the job's variables, which alone show that a sql step opens a file.
func ForJob(job journey.Job, recordings map[string]journey.Recording) []Step {
	opensFile := databaseFiles(job)
	var mark func([]Step)
	mark = func(steps []Step) {
		for i := range steps {
			steps[i].opensDatabaseFile = opensFile(steps[i])
			mark(steps[i].Steps)
			mark(steps[i].Else)
		}
	}
	steps := Steps(job.Journey, recordings)
	mark(steps)
	return steps
}

// databaseFiles tells the sql steps whose address is sure to be of a file. One that a step or an argument may change is not.
func databaseFiles(job journey.Job) func(Step) bool {
	all := sync.OnceValue(func() []Step { return All(Steps(job.Journey, nil)) })
	return func(r Step) bool {
		query, isSQL := r.fields.(*form.SQL)
		if !isSQL || !database.IsFile(job.Variables[query.Address()]) {
			return false
		}
		name := query.Address()
		return !slices.ContainsFunc(r.Uses, func(use journey.Use) bool { _, isGiven := use.With[name]; return isGiven }) &&
			!slices.ContainsFunc(all(), func(other Step) bool { return slices.Contains(other.Stores(), name) })
	}
}
