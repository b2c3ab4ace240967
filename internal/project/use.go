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
	u := usage{job: job, known: map[string]bool{}}
	for _, name := range slices.Concat(slices.Collect(maps.Keys(job.Variables)), journey.BuiltInVariables) {
		u.known[name] = true
	}
	u.need(job.Journey.Start, journey.Origin{File: job.Journey.File}, true)
	for _, step := range job.Journey.Sentences() {
		readings := plans(step.Text)
		if len(readings) == 0 {
			u.unread(step)
			continue
		}
		u.read(step, readings)
		if uploads {
			u.uploads(step, readings)
		}
	}
	return join(u.problems)
}

type usage struct {
	job      journey.Job
	known    map[string]bool
	problems []Problem
}

func (u *usage) need(text string, origin journey.Origin, inStart bool) {
	for _, name := range journey.VariablesIn(text) {
		if u.known[name] || len(u.problems) >= maxProblems {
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
	// The name of such a file is not known before the run.
	unset := func(name string) bool { _, set := u.job.Variables[name]; return !set }
	for _, op := range plan {
		for _, typed := range op.Values {
			if op.Kind != journey.Upload || slices.ContainsFunc(journey.VariablesIn(typed), unset) {
				continue
			}
			find := u.findOnDisk
			if u.job.Confined {
				find = u.findStored
			}
			if suggestion, found := find(step.Origin.File, typed); !found {
				missing = append(missing, Problem{step.Origin.File, step.Origin.Line, "there is no file " + journey.Quote(typed) + " to upload", suggestion})
			}
		}
	}
	return missing
}

func (u *usage) findOnDisk(beside, typed string) (suggestion string, found bool) {
	isFile := func(name string) bool {
		info, err := os.Stat(name)
		return err == nil && !info.IsDir()
	}
	file := filled(typed, u.job.Variables)
	if !filepath.IsAbs(file) {
		if u.job.Root != "" && isFile(filepath.Join(u.job.Root, file)) {
			return "", true
		}
		file = filepath.Join(filepath.Dir(beside), file)
	}
	if isFile(file) {
		return "", true
	}
	if near := nearest(filepath.Base(file), fileNames(filepath.Dir(file))); near != "" && !strings.ContainsAny(typed, "${") {
		return "Did you mean " + journey.Quote(filepath.Join(filepath.Dir(typed), near)) + "?", false
	}
	return "Its path is taken from the folder of " + filepath.Base(beside), false
}

func (u *usage) findStored(beside, typed string) (suggestion string, found bool) {
	for _, place := range UploadPlaces(beside, filled(typed, u.job.Variables)) {
		if _, stored := u.job.Files[place]; stored {
			return "", true
		}
	}
	if near := nearest(typed, slices.Sorted(maps.Keys(u.job.Files))); near != "" && !strings.ContainsAny(typed, "${") {
		return "Did you mean " + journey.Quote(near) + "?", false
	}
	return "Add it to the app's files", false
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
