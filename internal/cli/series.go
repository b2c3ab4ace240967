package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/pflag"

	"approxima/internal/journey"
	"approxima/internal/runner"
)

// seriesFlags choose among the journeys, and say how often each is run.
type seriesFlags struct {
	runner.Series
	tags   []string
	failed bool
}

func (f *seriesFlags) register(flags *pflag.FlagSet) {
	flags.StringArrayVar(&f.tags, "tag", nil, "run only the journeys with this `TAG`; repeatable, for those with any of them")
	flags.BoolVar(&f.failed, "failed", false, "run only the journeys that did not pass when they last ran")
	flags.BoolVar(&f.FailFast, "fail-fast", false, "after a failure, skip the journeys that have not started")
	flags.IntVar(&f.Repeat, "repeat", 1, "run each journey `N` times, and report how many passed")
	flags.IntVar(&f.Retries, "retries", 0, "give a journey that does not pass up to `N` more attempts; a later pass is flaky")
}

func (f *seriesFlags) complete() error {
	var faults []error
	if f.tags = commaLists(f.tags); slices.Contains(f.tags, "") {
		faults = append(faults, errors.New("--tag is empty. Name a tag, or leave it out"))
	}
	if f.Repeat < 1 || f.Repeat > journey.MaxRepeat {
		faults = append(faults, fmt.Errorf("--repeat %d is out of range. Give a number from 1 to %d", f.Repeat, journey.MaxRepeat))
	}
	if f.Retries < 0 || f.Retries > journey.MaxRetries {
		faults = append(faults, fmt.Errorf("--retries %d is out of range. Give a number from 0 to %d", f.Retries, journey.MaxRetries))
	}
	if f.Repeat > 1 && f.Retries > 0 {
		faults = append(faults, errors.New("--retries would hide the failures that --repeat is there to count. Leave out one of them"))
	}
	return errors.Join(faults...)
}

// unstarted are the results of jobs that a fault kept from running.
func unstarted(jobs []journey.Job, fault error) []journey.Result {
	results := make([]journey.Result, len(jobs))
	for i, job := range jobs {
		results[i] = journey.Unstarted(job.Journey, journey.Indeterminate, sentence(fault))
		if skip := job.Journey.Skip(); skip != "" {
			results[i] = journey.Unstarted(job.Journey, journey.Skipped, skip)
		}
		results[i].Repeat = job.Repeat
	}
	return results
}
