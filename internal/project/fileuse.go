package project

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"approxima/internal/journey"
)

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
