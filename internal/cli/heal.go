package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"approxima/internal/heal"
	"approxima/internal/journey"
	"approxima/internal/project"
	"approxima/internal/report"
)

type healFlags struct {
	data, report    string
	write           bool
	accept, dismiss []string
}

func (p *program) healCommand() *cobra.Command {
	var f healFlags
	command := &cobra.Command{
		Use:   "heal [flags] PATH...",
		Short: "Show or apply the better steps that runs suggest",
		Long: `Heal shows, as diffs, the better steps that the latest runs of journey files
suggest: for an element that was renamed, or a vague step that a model worked
out. It starts no browser and calls no model.

--write applies them, and keeps comments and layout. One that changes what a
step expects, or that has a rival, is applied only by --accept with its id.

It exits with 0, also when there is nothing to suggest, and 3 for bad flags or
files, or a file that could not be written.`,
		Example: `  approxima heal journeys
  approxima heal --write journeys
  approxima heal --report ci-report.json --write journeys
  approxima heal --accept 3fa91c07 --dismiss b2e640d5 journeys`,
		RunE: func(command *cobra.Command, paths []string) error {
			// A variable left in a shell must not change files.
			if err := applyEnvironment(command.Flags(), "write", "accept", "dismiss", "report"); err != nil {
				return err
			}
			if command.Flags().Changed("report") && f.report == "" {
				return errors.New("--report is empty. Name a JSON report, or leave the flag out")
			}
			return p.heal(command.Context(), f, paths)
		},
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.BoolVar(&f.write, "write", false, "apply the suggestions that leave expectations as they are")
	flags.StringArrayVar(&f.accept, "accept", nil, "apply the suggestion `ID`, even if it changes an expectation; repeatable")
	flags.StringArrayVar(&f.dismiss, "dismiss", nil, "keep the suggestion `ID` from returning; repeatable")
	flags.StringVar(&f.report, "report", "", "take the suggestions from the JSON report `FILE`, in place of the latest runs")
	flags.StringVar(&f.data, "data", "", dataUsage)
	return command
}

func (p *program) heal(ctx context.Context, f healFlags, paths []string) (err error) {
	if len(paths) == 0 {
		return errors.New("name the journey files to heal, or a folder of them, also with --report")
	}
	jobs, err := project.Load(paths, project.Options{JourneysOnly: true})
	if p.learnSecrets(jobs); err != nil {
		return err
	}
	data, err := openData(ctx, f.data)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, data.close()) }()
	if err := heal.LoadDismissed(ctx, jobs, data.store); err != nil {
		return err
	}
	runs, err := p.runsOf(ctx, jobs, f.report, data)
	if err != nil {
		return err
	}
	offer := heal.Gather(runs)
	accepted, acceptErr := offer.Named(f.accept)
	dismissed, dismissErr := offer.Named(f.dismiss)
	choice, choiceErr := offer.Choose(f.write, accepted, dismissed)
	for _, change := range accepted {
		// Places that one journey leads to cannot be named apart.
		if change.ChangesExpectation && len(change.Places) > 1 && len(jobs) > 1 {
			choiceErr = errors.Join(choiceErr, fmt.Errorf("%s changes what a step expects in %d places, and each is confirmed on its own. Name one journey's file at a time",
				change.ID(), len(change.Places)))
		}
	}
	for _, note := range offer.Notes {
		p.print("note: %s", note)
	}
	if err := errors.Join(acceptErr, dismissErr, choiceErr); err != nil {
		return err
	}
	if len(offer.Changes) == 0 {
		p.print("Nothing to suggest: %s", whyNothing(offer, runs, f))
		return nil
	}
	open := slices.DeleteFunc(slices.Clone(offer.Changes), func(c *heal.Change) bool { return slices.Contains(dismissed, c) })
	for _, change := range open {
		p.printChange(change)
	}
	locks, err := offer.Dismiss(ctx, dismissed, jobs, data.store)
	if err != nil {
		return err
	}
	for _, change := range dismissed {
		p.print("Dismissed %s.", change.ID())
	}
	written, err := offer.Write(ctx, choice, jobs, data.store)
	for _, file := range slices.Concat(locks, written) {
		p.print("Wrote %s", file)
	}
	if err == nil {
		p.printOutlook(open, choice)
	}
	return err
}

// runsOf returns the runs in a report, or else the latest in the data folder.
func (p *program) runsOf(ctx context.Context, jobs []journey.Job, reportFile string, data dataFolder) (runs []heal.Run, err error) {
	if reportFile == "" {
		for _, job := range jobs {
			result, found, err := data.store.LatestOfFile(ctx, project.Owner(job.Journey))
			if err != nil {
				return nil, err
			} else if found {
				runs = append(runs, heal.Run{Job: job, Result: result})
			}
		}
		return runs, nil
	}
	results, err := readReport(reportFile, report.ReadJSON)
	if err != nil {
		return nil, fmt.Errorf("--report: %w", err)
	}
	runs, strays := heal.Match(jobs, results)
	for _, stray := range strays {
		if len(stray.Suggestions) > 0 {
			p.print("note: the report has suggestions for %s, which does not match one of these journeys", journey.Quote(stray.File))
		}
	}
	return runs, nil
}

// markLatest lets heal find the runs. One that reached no step has nothing to say against the one before.
func (p *program) markLatest(ctx context.Context, f runFlags, data dataFolder, jobs []journey.Job, results []journey.Result) {
	latest := map[string]string{}
	for i, result := range results {
		if len(result.Steps) > 0 && result.Steps[0].Status != journey.Skipped {
			latest[f.owner(jobs[i].Journey)] = result.ID
		}
	}
	if err := data.store.MarkLatest(context.WithoutCancel(ctx), latest); err != nil {
		p.say("warning", err)
	}
}
