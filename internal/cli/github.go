package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"

	"approxima/internal/journey"
	"approxima/internal/project"
	"approxima/internal/report"
)

func onGitHub() bool { return os.Getenv("GITHUB_ACTIONS") == "true" }

// inWorkspace is the path by which GitHub knows a file, or "".
func inWorkspace(file string) string {
	path, inside := project.Within(cmp.Or(os.Getenv("GITHUB_WORKSPACE"), "."), file)
	if info, err := os.Stat(file); err != nil || info.IsDir() || !inside {
		return ""
	}
	return path
}

// tellGitHub annotates what came of a run, or the fault that kept it from starting, and sums it up.
func (p *program) tellGitHub(f runFlags, fault error) {
	results, locate := p.results, inWorkspace
	if f.demo {
		locate = func(string) string { return "" }
	} else if f.remote.wanted {
		results = placedInCheckout(results, cmp.Or(f.project, "."))
	}
	annotations := report.Annotations(results, locate)
	if fault != nil {
		results = p.notStarted("The run", fault)
		for _, each := range separate(fault) {
			problem, _ := errors.AsType[project.Problem](each)
			annotations = append(annotations, report.Annotation{
				File: locate(problem.File), Line: problem.Line, Title: "Approxima could not start", Message: p.line(each.Error()),
			})
		}
	}
	said := map[report.Annotation]bool{}
	for _, annotation := range annotations {
		if !said[annotation] {
			said[annotation] = true
			fmt.Fprintln(p.stdout, annotation)
		}
	}
	if path := os.Getenv("GITHUB_STEP_SUMMARY"); path != "" {
		if err := appendSummary(path, results); err != nil {
			p.say("warning", fmt.Errorf("the job summary was not written: %w", err))
		}
	}
}

func appendSummary(path string, results []journey.Result) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644)
	if err != nil {
		return err
	}
	info, err := file.Stat()
	if err == nil {
		err = report.WriteSummary(file, results, report.MaxSummary-int(info.Size()))
	}
	return errors.Join(err, file.Close())
}

// placedInCheckout gives a server's results the files and lines of the journeys under folder that have their names.
// The server's own places are dropped, since they are not lines of these files.
func placedInCheckout(results []journey.Result, folder string) []journey.Result {
	// Other YAML files are faults here, and the journeys are returned all the same.
	jobs, _ := project.Load([]string{folder}, project.Options{JourneysOnly: true})
	named := map[string][]journey.Journey{}
	for _, job := range jobs {
		named[job.Journey.Name] = append(named[job.Journey.Name], job.Journey)
	}
	var place func(results []journey.Result) []journey.Result
	place = func(results []journey.Result) []journey.Result {
		results = slices.Clone(results)
		for i, result := range results {
			var local journey.Journey
			if len(named[result.Name]) == 1 {
				local = named[result.Name][0]
			}
			results[i].File, results[i].Attempts = local.File, place(result.Attempts)
			results[i].Steps = placedSteps(result.Steps, slices.Concat(local.Sentences(), local.After))
		}
		return results
	}
	return place(results)
}

// placedSteps takes the origin of the step in the same position, or else of the first with the same text.
func placedSteps(ran []journey.StepResult, written []journey.Step) []journey.StepResult {
	ran = slices.Clone(ran)
	for i, step := range ran {
		at, inside := i, written
		if at >= len(written) || written[at].Text != step.Text {
			at = slices.IndexFunc(written, func(candidate journey.Step) bool { return candidate.Text == step.Text })
		}
		if ran[i].Origin = (journey.Origin{}); at >= 0 {
			if ran[i].Origin = written[at].Origin; written[at].Form != nil {
				inside = slices.Concat(written[at].Form.Steps, written[at].Form.Else)
			}
		}
		ran[i].Steps = placedSteps(step.Steps, inside)
	}
	return ran
}
