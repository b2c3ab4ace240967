package watch

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"approxima/internal/journey"
	"approxima/internal/project"
	"approxima/internal/reading"
)

// FilesOf lists the files that a job is made of, with those in shared, each as its project.Identity:
// its own, its project's, its skills', and those that its steps upload or read.
func FilesOf(job journey.Job, shared []string) []string {
	files := append([]string{job.Journey.File}, shared...)
	if job.Root != "" {
		files = append(files, filepath.Join(job.Root, project.SettingsName), filepath.Join(job.Root, "approxima.yml"))
	}
	// A secret may name a database, which the run itself changes.
	lookup := func(name string) (string, bool) {
		value, known := job.Variables[name]
		return value, known && !slices.Contains(job.Secrets, name)
	}
	places := func(step journey.Step, name string) []string {
		if name = journey.Substitute(name, lookup); filepath.IsAbs(name) {
			return []string{name}
		}
		return []string{filepath.Join(filepath.Dir(step.Origin.File), name), filepath.Join(job.Root, name)}
	}
	steps := slices.Concat(job.Journey.Steps, job.Journey.Sentences(), job.Journey.After)
	if job.Credential != nil && job.Credential.Skill != nil {
		steps = append(steps, job.Credential.Skill.Sentences()...)
	}
	var sentences []journey.Step
	for i := 0; i < len(steps); i++ {
		step := steps[i]
		if step.Origin.File != "" {
			files = append(files, step.Origin.File)
		}
		if step.Form == nil {
			sentences = append(sentences, step)
			continue
		}
		steps = append(append(steps, step.Form.Steps...), step.Form.Else...)
		var fields any
		_ = json.Unmarshal(step.Form.Fields, &fields) // They were checked when the file was read.
		for _, name := range fileNames(fields) {
			files = append(files, slices.DeleteFunc(places(step, name), isNoFile)...)
		}
	}
	for _, read := range reading.Steps(journey.Journey{Steps: sentences}, job.Recordings) {
		for _, op := range read.Plan() {
			for _, name := range op.Values {
				if op.Kind == journey.Upload {
					files = append(files, places(journey.Step{Origin: read.Origin}, name)...)
				}
			}
		}
	}
	slices.Sort(files)
	files = slices.Compact(files)
	for i, file := range files {
		files[i] = project.Identity(file)
	}
	return files
}

func isNoFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.Mode().IsRegular()
}

// fileNames finds the values of the keys by which a step that is no sentence names a file.
func fileNames(fields any) (names []string) {
	object, _ := fields.(map[string]any)
	for key, value := range object {
		if name, isText := value.(string); isText && (key == "csv" || strings.HasSuffix(key, "file")) {
			names = append(names, name)
		}
		names = append(names, fileNames(value)...)
	}
	return names
}
