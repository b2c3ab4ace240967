package cli

import (
	"cmp"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"approxima/internal/journey"
	"approxima/internal/project"
	"approxima/internal/reading"
)

type checkFlags struct {
	variableFlags
	json string
}

// checkedJourney and checkedStep are what check prints and writes as JSON, already redacted.
type checkedJourney struct {
	Name       string        `json:"name"`
	File       string        `json:"file"`
	Credential string        `json:"credential,omitempty"`
	Steps      []checkedStep `json:"steps"`
	// SignIn has the steps of the credential's skill.
	SignIn []checkedStep `json:"sign_in,omitempty"`
}

type checkedStep struct {
	Text       string `json:"text"`
	NeedsModel bool   `json:"needs_model"`
	// Recorded says that the lock file has the step's plan.
	Recorded bool           `json:"recorded,omitempty"`
	Ops      []journey.Kind `json:"ops"`
	// Reading words the ops of the recording, or else of the first reading.
	Reading []string `json:"reading,omitempty"`
	// Reason says why a model is needed.
	Reason string `json:"reason,omitempty"`
	// Kind is the key of a step that is no sentence, and Steps and Else are those inside it.
	Kind  string        `json:"kind,omitempty"`
	Steps []checkedStep `json:"steps,omitempty"`
	Else  []checkedStep `json:"else,omitempty"`
	// NeedsScripts says that it, or a step inside it, runs only with --allow-scripts.
	NeedsScripts bool `json:"needs_scripts,omitempty"`
	// After marks a step that cleans up.
	After bool `json:"after,omitempty"`
	skill string
	// ownReason and usesHost leave the steps inside it aside.
	ownReason string
	usesHost  bool
}

func (p *program) checkCommand() *cobra.Command {
	var f checkFlags
	command := &cobra.Command{
		Use:   "check [flags] PATH...",
		Short: "Validate journeys and say how each step will be read",
		Long: `Check validates journey files, or every journey under a folder, and says how each
step will be read or why it needs a model. It starts no browser, and a secret
need not have a value.

It exits with 0 for valid files, also when steps need a model, and 3 otherwise.`,
		Example: `  approxima check journeys
  approxima check --var COUPON=SPRING --secret PASSWORD buy.yaml
  approxima check --json steps.json journeys`,
		RunE: func(command *cobra.Command, paths []string) error {
			// APPROXIMA_JSON names the report of run, which check must not replace.
			if err := applyEnvironment(command.Flags(), "json"); err != nil {
				return err
			}
			return p.check(f, paths)
		},
	}
	command.Flags().SortFlags = false
	f.register(command.Flags())
	command.Flags().StringVar(&f.json, "json", "", "write the readings to `FILE` as JSON")
	return command
}

func (p *program) check(f checkFlags, paths []string) error {
	if len(paths) == 0 {
		return errors.New("nothing to check. Name a journey file, or a folder of them")
	}
	if err := p.noteCopies(f.variableFlags, paths, false); err != nil {
		return err
	}
	checked, err := p.checkFiles(f, paths)
	if err != nil {
		return err
	}
	outputs, err := openOutputs(jsonOutput(f.json, map[string]any{"journeys": checked}), append(paths, f.envFiles...))
	if err != nil {
		return err
	}
	// The file comes first, since a reader such as head may close the pipe.
	err = writeOutputs(outputs)
	printChecked(p.stdout, checked)
	return err
}

func (p *program) checkFiles(f checkFlags, paths []string) ([]checkedJourney, error) {
	options, err := f.options(p.redactor)
	if err != nil {
		return nil, err
	}
	standIn(options.Variables, options.Secrets)
	options.StandIns, options.Warn = true, p.warn
	jobs, err := project.Load(paths, options)
	p.learnSecrets(jobs)

	faults := []error{err}
	var checked []checkedJourney
	var missingUploads []error
	checkedRoots := map[string]bool{"": true}
	for _, job := range jobs {
		if !checkedRoots[job.Root] {
			checkedRoots[job.Root], faults = true, append(faults, project.CheckProject(job.Root))
		}
		standIn(job.Variables, job.Secrets)
		faults = append(faults, reading.CheckUse(job, false))
		missingUploads = append(missingUploads, reading.CheckUse(job, true))
		described := p.describe(job.Journey, reading.ForJob(job, job.Recordings))
		if c := job.Credential; c != nil && c.Skill != nil {
			described.SignIn = p.describe(*c.Skill, reading.Steps(*c.Skill, nil)).Steps
		}
		checked = append(checked, described)
	}
	if err := errors.Join(faults...); err != nil {
		return nil, err
	}
	// A build may still make these files before the run.
	if err := errors.Join(missingUploads...); err != nil {
		p.say("warning", err)
	}
	return checked, nil
}

// standIn lets files be checked where the secrets are not at hand: each stands for itself.
func standIn(variables map[string]string, secrets []string) {
	for _, name := range secrets {
		variables[name] = cmp.Or(variables[name], "$"+name)
	}
}

func (p *program) describe(j journey.Journey, readings []reading.Step) checkedJourney {
	redact := p.redactor.Redact
	checked := checkedJourney{Name: redact(j.Name), File: redact(j.File), Credential: redact(j.Credential), Steps: p.describeSteps(readings)}
	for i := range j.After {
		checked.Steps[len(readings)-1-i].After = true
	}
	return checked
}

func (p *program) describeSteps(readings []reading.Step) (steps []checkedStep) {
	redact := p.redactor.Redact
	for _, r := range readings {
		step := checkedStep{Text: redact(r.Text), Ops: []journey.Kind{}, skill: redact(r.Origin.Skill), usesHost: r.UsesHost()}
		step.Recorded, step.NeedsScripts = r.Recording != nil, slices.ContainsFunc(reading.All([]reading.Step{r}), reading.Step.UsesHost)
		if reason := r.NeedsModel(); reason != nil {
			step.NeedsModel, step.Reason = true, redact(reason.Error())
		}
		if r.OwnNeed() != nil {
			step.ownReason = step.Reason
		}
		for _, op := range r.Plan() {
			step.Ops, step.Reading = append(step.Ops, op.Kind), append(step.Reading, redact(op.String()))
		}
		if r.Form != nil {
			step.Kind, step.Steps, step.Else = r.Form.Kind, p.describeSteps(r.Steps), p.describeSteps(r.Else)
		}
		steps = append(steps, step)
	}
	return steps
}
