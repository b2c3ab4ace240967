package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"approxima/internal/journey"
	"approxima/internal/project"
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

// errNoneFailed is not a pass: in "run || run --failed", the first may have ended before it ran anything.
var errNoneFailed = errors.New("nothing to run: none of these journeys failed or was left unfinished in its last run, as far as the data folder knows")

func (p *program) unsettledFiles(ctx context.Context, folder string) ([]string, error) {
	data, err := openData(ctx, folder)
	if err != nil {
		return nil, err
	}
	defer p.closeData(data)
	return data.store.UnsettledFiles(ctx)
}

// chosenJobs is loadJobs, narrowed by --failed. With no paths, that takes what failed under the working folder.
func (p *program) chosenJobs(ctx context.Context, f runFlags, paths []string) ([]journey.Job, error) {
	if !f.series.failed {
		return p.loadJobs(f, paths)
	}
	unsettled, err := p.unsettledFiles(ctx, f.data)
	if err != nil {
		return nil, err
	}
	if len(paths) == 0 && !f.demo && f.remote.suite == "" && len(f.series.tags) == 0 {
		if paths = filesUnder(project.Identity("."), unsettled); len(paths) == 0 {
			return nil, errNoneFailed
		}
	}
	jobs, err := p.loadJobs(f, paths)
	jobs = slices.DeleteFunc(jobs, func(job journey.Job) bool {
		_, found := slices.BinarySearch(unsettled, f.owner(job.Journey))
		return !found || job.Journey.Skip() != ""
	})
	if err == nil && len(jobs) == 0 {
		err = errNoneFailed
	}
	return jobs, err
}

// filesUnder has those of files that are still in folder, by their paths from there.
func filesUnder(folder string, files []string) []string {
	var paths []string
	for _, file := range files {
		if path, err := filepath.Rel(folder, file); err == nil && filepath.IsLocal(path) {
			if _, err := os.Stat(file); err == nil {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

// noteUnsettled keeps what --failed needs. It is called before the run with no results, so that one that is killed passes nothing.
func (p *program) noteUnsettled(ctx context.Context, f runFlags, data dataFolder, jobs []journey.Job, results []journey.Result) {
	files := map[string]bool{}
	for i, job := range jobs {
		if file := f.owner(job.Journey); job.Journey.Skip() == "" {
			files[file] = files[file] || results == nil || results[i].Unsettled()
		}
	}
	if err := data.store.NoteUnsettled(context.WithoutCancel(ctx), files); err != nil {
		p.say("warning", err)
	}
}

func sentence(fault error) string {
	return strings.ToUpper(fault.Error()[:1]) + fault.Error()[1:] + "."
}

// unstarted are the results of jobs that a fault kept from running.
func unstarted(jobs []journey.Job, fault error) []journey.Result {
	results := make([]journey.Result, len(jobs))
	for i, job := range jobs {
		results[i] = journey.Unstarted(job.Journey, journey.Indeterminate, sentence(fault))
		if skip := job.Journey.Skip(); skip != "" {
			results[i] = journey.Unstarted(job.Journey, journey.Skipped, skip)
		}
	}
	return results
}
