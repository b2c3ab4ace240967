package project

import (
	"maps"
	"os"
	"regexp"
	"slices"

	"approxima/internal/journey"
)

// CheckUse reports the unknown variables of job and, if uploads is set, the
// files that it uploads and that are missing. plans gives the readings of a
// step, and none for a step that needs a model. A confined job has its uploads
// in job.Files, and gets advice for the dashboard.
func CheckUse(job journey.Job, plans func(text string) []journey.Plan, uploads bool) error {
	if job.Journey.Disabled && !job.Confined {
		return nil
	}
	u := usage{job: job, plans: plans, checksFiles: uploads, known: map[string]bool{}, bound: map[string]bool{}}
	for _, name := range slices.Concat(slices.Collect(maps.Keys(job.Variables)), journey.BuiltInVariables) {
		u.known[name] = true
	}
	u.need(job.Journey.Start, journey.Origin{File: job.Journey.File}, true)
	u.steps(job.Journey.Reported())
	return join(u.problems)
}

type usage struct {
	job         journey.Job
	plans       func(text string) []journey.Plan
	checksFiles bool
	// known has the variables of the step at hand, and bound all that a loop or a skill's arguments have given so far.
	known, bound map[string]bool
	// unforeseen says that a loop around the step brings variables whose names only the run will tell.
	unforeseen bool
	// shadowed has the names to which a loop or a skill's arguments give other values than the job's.
	shadowed []string
	problems []Problem
}

func (u *usage) steps(steps []journey.Step) {
	// The arguments of a skill last from the step that opens its use to the last that belongs to it.
	var unbinds []func()
	endUses := func(kept int) {
		for ; len(unbinds) > kept; unbinds = unbinds[:len(unbinds)-1] {
			unbinds[len(unbinds)-1]()
		}
	}
	defer endUses(0)
	for _, step := range steps {
		if opens := slices.IndexFunc(step.Uses, func(use journey.Use) bool { return use.Opens }); opens >= 0 {
			endUses(opens)
		}
		endUses(len(step.Uses))
		for _, use := range step.Uses[len(unbinds):] {
			names := slices.Sorted(maps.Keys(use.With))
			for _, name := range names {
				u.need(use.With[name], step.Origin, false)
			}
			unbinds = append(unbinds, u.bind(names))
		}
		switch readings := u.plans(step.Text); {
		case step.Form != nil:
			u.form(step)
		case len(readings) == 0:
			u.unread(step)
		default:
			if u.read(step, readings); u.checksFiles {
				u.uploads(step, readings)
			}
		}
	}
}

func (u *usage) need(text string, origin journey.Origin, inStart bool) {
	for _, name := range journey.VariablesIn(text) {
		if u.known[name] || u.unforeseen && !slices.Contains(u.job.Secrets, name) || len(u.problems) >= maxProblems {
			continue
		}
		problem := u.unknown(name)
		problem.File, problem.Line = origin.File, origin.Line
		if origin.Line == 0 {
			problem.Line = u.keyLine(inStart)
		}
		u.problems = append(u.problems, problem)
	}
}

func (u *usage) unknown(name string) Problem {
	if slices.Contains(u.job.Secrets, name) {
		problem := unsetSecret(name)
		if u.job.Confined {
			problem.Suggestion = "Give it one under Variables"
		}
		return problem
	}
	problem := Problem{Cause: "unknown variable " + reference(name),
		Suggestion: "Set it with --var, --secret, --env-file or in approxima.yaml; for a plain dollar sign, write $$"}
	if u.job.Confined {
		problem.Suggestion = "Add it under Variables; for a plain dollar sign, write $$"
	}
	if near := nearest(name, slices.Sorted(maps.Keys(u.known))); near != "" {
		problem.Suggestion = "Did you mean " + reference(near) + "?"
	}
	if u.bound[name] {
		problem.Suggestion = "It has a value only inside the loop or the skill that is given it"
	}
	return problem
}

func reference(name string) string {
	if journey.VariablePattern.FindString("$"+name) == "$"+name {
		return "$" + name
	}
	return "{{" + name + "}}"
}

// keyLine looks up the line of the start or the goal, which a job does not carry.
func (u *usage) keyLine(start bool) int {
	if u.job.Confined {
		return 0
	}
	// A pipe cannot be read twice.
	if info, err := os.Stat(u.job.Journey.File); err != nil || !info.Mode().IsRegular() {
		return 0
	}
	read := readJourney(disk, u.job.Journey.File)
	if start {
		return read.startLine
	}
	return read.goalLine
}

// read follows the ops in order, since a step may store a value and then use it.
func (u *usage) read(step journey.Step, readings []journey.Plan) {
	for _, plan := range readings {
		for _, op := range plan {
			op.Rewritten(func(text string) string {
				u.need(text, step.Origin, false)
				return text
			})
			if op.Kind == journey.Store {
				u.known[op.Value()] = true
			}
		}
	}
	u.need(step.Text, step.Origin, false)
}

// definitionPattern finds "as $NAME". Its first group is set where those words use a value instead.
var definitionPattern = regexp.MustCompile(
	`(?i:\b((?:(?:sign|log)(?:s|ed|ged|ing|ging)?[ -]?(?:in|on|up)(?: again)?|same|such|shown|listed|displayed)\s+)?\bas\s+(?:(?:the |a )?variable\s+)?)["“'‘]?(` +
		journey.VariablePattern.String() + `)`)

// DefinedBy lists the variables that a step which is left to the model stores.
func DefinedBy(text string) []string {
	var names []string
	for _, found := range definitionPattern.FindAllStringSubmatch(text, -1) {
		if found[1] == "" {
			names = append(names, journey.VariablesIn(found[2])...)
		}
	}
	return names
}

// unread checks a step that is left to the model.
func (u *usage) unread(step journey.Step) {
	checked := 0
	for _, found := range definitionPattern.FindAllStringSubmatchIndex(step.Text, -1) {
		if found[2] >= 0 {
			continue
		}
		u.need(step.Text[checked:found[0]], step.Origin, false)
		for _, name := range journey.VariablesIn(step.Text[found[4]:found[5]]) {
			u.known[name] = true
		}
		checked = found[1]
	}
	u.need(step.Text[checked:], step.Origin, false)
}
