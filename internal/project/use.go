package project

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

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

// uploads reports the missing files of the first reading, unless another reading has all of its own.
func (u *usage) uploads(step journey.Step, readings []journey.Plan) {
	isUpload := func(op journey.Op) bool { return op.Kind == journey.Upload }
	for _, plan := range readings[1:] {
		if slices.ContainsFunc(plan, isUpload) && len(u.missingFiles(step, plan)) == 0 {
			return
		}
	}
	u.problems = append(u.problems, u.missingFiles(step, readings[0])...)
}

func (u *usage) missingFiles(step journey.Step, plan journey.Plan) []Problem {
	var missing []Problem
	for _, op := range plan {
		for _, typed := range op.Values {
			if op.Kind == journey.Upload {
				missing = append(missing, u.missingFile(step, typed, "upload")...)
			}
		}
	}
	return missing
}

// isUnforeseen reports whether a file's name is known only during the run.
func (u *usage) isUnforeseen(typed string) bool {
	return slices.ContainsFunc(journey.VariablesIn(typed), func(name string) bool {
		_, set := u.job.Variables[name]
		return !set || u.unforeseen || slices.Contains(u.shadowed, name)
	})
}

func (u *usage) missingFile(step journey.Step, typed, purpose string) []Problem {
	if u.isUnforeseen(typed) {
		return nil
	}
	if file, suggestion := u.find(step.Origin.File, typed); file == "" {
		return []Problem{{step.Origin.File, step.Origin.Line, "there is no file " + journey.Quote(typed) + " to " + purpose, suggestion}}
	}
	return nil
}

// find returns the file that a step names, or else a suggestion.
func (u *usage) find(beside, typed string) (file, suggestion string) {
	if u.job.Confined {
		return u.findStored(beside, typed)
	}
	return u.findOnDisk(beside, typed)
}

func (u *usage) findOnDisk(beside, typed string) (found, suggestion string) {
	isFile := func(name string) bool {
		info, err := os.Stat(name)
		return err == nil && !info.IsDir()
	}
	file := filled(typed, u.job.Variables)
	places := []string{file}
	if !filepath.IsAbs(file) {
		places = []string{filepath.Join(filepath.Dir(beside), file)}
		if u.job.Root != "" {
			places = append(places, filepath.Join(u.job.Root, file))
		}
	}
	if at := slices.IndexFunc(places, isFile); at >= 0 {
		return places[at], ""
	}
	if near := nearest(filepath.Base(file), fileNames(filepath.Dir(places[0]))); near != "" && !strings.ContainsAny(typed, "${") {
		return "", "Did you mean " + journey.Quote(filepath.Join(filepath.Dir(typed), near)) + "?"
	}
	return "", "Its path is taken from the folder of " + filepath.Base(beside)
}

func (u *usage) findStored(beside, typed string) (found, suggestion string) {
	for _, place := range UploadPlaces(beside, filled(typed, u.job.Variables)) {
		if _, stored := u.job.Files[place]; stored {
			return place, ""
		}
	}
	if near := nearest(typed, slices.Sorted(maps.Keys(u.job.Files))); near != "" && !strings.ContainsAny(typed, "${") {
		return "", "Did you mean " + journey.Quote(near) + "?"
	}
	return "", "Add it to the app's files"
}

// UploadPlaces lists where in a project the file that a step names may lie: beside
// the step's own file, then at the root. All paths are slash-separated, from the root.
func UploadPlaces(stepFile, name string) []string {
	return slices.Compact([]string{path.Join(path.Dir(stepFile), name), path.Clean(name)})
}

func fileNames(folder string) []string {
	entries, _ := os.ReadDir(folder) // A folder that cannot be read has nothing to suggest.
	var names []string
	for _, entry := range entries {
		if !entry.IsDir() {
			names = append(names, entry.Name())
		}
	}
	return names
}
