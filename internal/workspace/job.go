package workspace

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/internal/project"
	"approxima/internal/reading"
)

// Job makes a confined job, with the variables, secrets and files as they are now. Its recordings are
// stored under the journey's id, and left for the runner to load. If there is anything to run, it freezes its agents.
func (w *Workspace) Job(ctx context.Context, appID string, expanded journey.Journey, options catalog.RunOptions) (journey.Job, error) {
	job, err := w.job(ctx, appID, expanded, options, uploadable)
	if err != nil || len(expanded.Sentences()) == 0 {
		return job, err
	}
	if job.Agent, err = w.TakeAgent(ctx, journey.JourneyAgent, options.Agent); err == nil && expanded.OnlyGoal() {
		job.Explorer, err = w.TakeAgent(ctx, journey.ExploreAgent, catalog.Stable)
	}
	return job, err
}

// SessionJob is Job with all of the app's files, for a browser in which more steps will be tried.
// No run is kept of that, so it freezes no agent.
func (w *Workspace) SessionJob(ctx context.Context, appID string, expanded journey.Journey, options catalog.RunOptions) (journey.Job, error) {
	job, err := w.job(ctx, appID, expanded, options, func(job journey.Job) []string { return slices.Collect(maps.Keys(job.Files)) })
	if err != nil {
		return job, err
	}
	version, err := w.AgentVersion(ctx, journey.JourneyAgent, options.Agent)
	job.Agent = version.Agent
	return job, err
}

func (w *Workspace) job(ctx context.Context, appID string, expanded journey.Journey, options catalog.RunOptions, needed func(journey.Job) []string) (journey.Job, error) {
	return viewing(ctx, w, func(w *Workspace) (job journey.Job, err error) {
		s, err := w.scope(ctx, appID, options)
		if err != nil {
			return job, err
		}
		if job, err = s.job(expanded); err != nil {
			return job, err
		}
		if job, err = s.connect(job); err != nil {
			return job, err
		}
		if expanded.OnlyGoal() {
			if job.Skills, err = w.usableSkills(ctx, appID); err != nil {
				return job, err
			}
		}
		used := namesUsed(expanded)
		if err := s.keyFault(used); err != nil {
			return job, err
		}
		// A step may store a value under a secret's name, so only the full check can tell.
		if slices.ContainsFunc(job.Secrets, func(name string) bool { _, set := job.Variables[name]; return !set && slices.Contains(used, name) }) {
			if problems := s.problems(job); len(problems) > 0 {
				return job, catalog.Refused(problems[0].text)
			}
		}
		files := needed(job)
		job.Files = map[string][]byte{}
		for _, file := range files {
			if job.Files[file], err = w.store.FileContent(ctx, appID, file); err != nil {
				return job, err
			}
		}
		return job, nil
	})
}

// uploadable lists the files that the journey's steps name, since not even a model may upload another.
// If a name may be known only during the run, that is all of them.
func uploadable(job journey.Job) []string {
	if len(job.Files) == 0 {
		return nil
	}
	var text strings.Builder
	open := false
	steps := reading.Steps(job.Journey, nil)
	for _, skill := range job.Skills {
		steps = append(steps, reading.Steps(skill, nil)...)
	}
	if job.Credential != nil && job.Credential.Skill != nil {
		steps = append(steps, reading.Steps(*job.Credential.Skill, nil)...)
	}
	steps = reading.All(steps)
	// What a step, a loop or an argument gives a variable may differ from the job's value.
	changing := map[string]bool{}
	for _, step := range steps {
		for _, name := range step.Stores() {
			changing[name] = true
		}
		for _, use := range step.Uses {
			for name := range use.With {
				changing[name] = true
			}
		}
	}
	for _, step := range steps {
		said, files := step.Text, project.FilesOf(step.Step)
		if step.Form != nil {
			said = strings.Join(files, "\n")
		}
		mayUpload := step.MayUpload() || len(files) > 0
		text.WriteString(journey.Substitute(said, func(name string) (string, bool) {
			value, known := job.Variables[name]
			open = open || mayUpload && (changing[name] || !known && !slices.Contains(journey.BuiltInVariables, name))
			return value, known
		}) + "\n")
	}
	named := strings.ToLower(text.String())
	var files []string
	for file := range job.Files {
		if open || strings.Contains(named, strings.ToLower(path.Base(file))) {
			files = append(files, file)
		}
	}
	return files
}
