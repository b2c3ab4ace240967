package cli

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"approxima/internal/assistant"
	"approxima/internal/journey"
	"approxima/internal/project"
	"approxima/internal/reading"
	"approxima/internal/secret"
)

// engine does an assistant's calls as commands whose output is kept from the standard output, which is the protocol's.
type engine struct {
	p     *program
	flags runFlags
	data  dataFolder
}

func (e engine) command(hear assistant.Listener) (*program, *strings.Builder) {
	var out strings.Builder
	return &program{stdout: &out, stderr: &out, redactor: e.p.redactor, warm: e.p.warm, hear: hear}, &out
}

func (e engine) Check(paths []string) (string, error) {
	p, out := e.command(nil)
	err := p.check(checkFlags{variableFlags: e.flags.variableFlags}, paths)
	return out.String(), err
}

func (e engine) Validate(file string, text []byte, isSkill bool) error {
	options, err := e.flags.options(e.p.redactor)
	if err != nil {
		return err
	}
	options.StandIns = true
	job, err := project.LoadText(file, text, options)
	if err != nil || isSkill {
		// A skill's variables may come from the journey that uses it.
		return err
	}
	standIn(job.Variables, job.Secrets)
	return reading.CheckUse(job, false)
}

func (e engine) at(target assistant.Target) runFlags {
	f := e.flags
	if target.Environment != "" {
		f.environment, f.url = target.Environment, ""
	}
	f.url = cmp.Or(target.URL, f.url)
	return f
}

func (e engine) Run(ctx context.Context, paths []string, target assistant.Target, hear assistant.Listener) (assistant.Outcome, error) {
	p, out := e.command(hear)
	err := p.run(ctx, e.at(target), paths)
	return p.outcome(out.String()), err
}

func (e engine) Explore(ctx context.Context, goal assistant.Goal, hear assistant.Listener) (assistant.Outcome, error) {
	p, out := e.command(hear)
	f := exploreFlags{runFlags: e.at(goal.Target), output: goal.Path, start: goal.Start, expect: goal.Expect}
	f.fresh, f.isExploring, f.strict, f.mode = true, true, false, string(journey.ModeAuto)
	err := p.explore(ctx, f, goal.Goal)
	return p.outcome(out.String()), err
}

// outcome lets no quarantine excuse a failure, since an assistant may be mending that very journey.
func (p *program) outcome(transcript string) assistant.Outcome {
	verdict := journey.Indeterminate
	has := func(status journey.Status) bool {
		return slices.ContainsFunc(p.results, func(result journey.Result) bool { return result.Status == status })
	}
	if p.exitCode == exitFailed || has(journey.Failed) {
		verdict = journey.Failed
	} else if p.exitCode == exitPassed && !has(journey.Indeterminate) {
		verdict = journey.Passed
	}
	return assistant.Outcome{Verdict: verdict, Transcript: transcript, Results: p.results}
}

func (e engine) Latest(ctx context.Context, file string) (journey.Result, bool, error) {
	return e.data.store.LatestOfFile(ctx, project.Identity(file))
}

func (e engine) Artifact(key string) ([]byte, error) { return e.data.artifacts.Read(key) }

// Redactor knows the secrets of every environment, and not only of the one in use.
func (e engine) Redactor() func(string) string {
	redactor := e.p.redactor
	// The tool that needs a faulty file reports it.
	options, _ := e.flags.options(redactor)
	settings, _ := project.SettingsAt(e.flags.project)
	for name, value := range settings.TypedSecrets {
		redactor.Add(name, value)
	}
	for _, variable := range settings.Variables {
		if variable.Secret || secret.NamesPassword(variable.Name) {
			for _, value := range []string{variable.Value, os.Getenv(variable.Name), options.Variables[variable.Name]} {
				redactor.Add(variable.Name, value)
			}
		}
	}
	for name, value := range options.Variables {
		if secret.NamesPassword(name) {
			redactor.Add(name, value)
		}
	}
	// A secret whose value is in approxima.yaml has it only in a job.
	for _, environment := range settings.Environments {
		options.Environment = environment.Name
		e.p.learnSecrets([]journey.Job{emptyJob(e.flags.project, options)})
	}
	options.Environment = ""
	e.p.learnSecrets([]journey.Job{emptyJob(e.flags.project, options)})
	return redactor.Redact
}

func emptyJob(folder string, options project.Options) journey.Job {
	job, _ := project.LoadText(filepath.Join(folder, "journey.yaml"), []byte("steps: []"), options) // With a fault it still has the secrets.
	return job
}
