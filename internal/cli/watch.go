package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"reflect"
	"slices"

	"approxima/internal/journey"
	"approxima/internal/project"
	"approxima/internal/reading"
	"approxima/internal/runner"
	"approxima/internal/watch"
)

func (f *runFlags) refuseBesideWatch() error {
	switch {
	case !f.watch:
		return nil
	case f.demo:
		return errors.New("--watch follows files, and those of --demo are built in. Leave out one of them")
	case f.series.failed:
		return errors.New("--watch runs what is saved, so it does not go with --failed. Leave out one of them")
	case f.remote.wanted:
		return errors.New("--watch follows files, and --server runs its own journeys. Leave out one of them")
	}
	return nil
}

// watching is what run --watch knows from one round to the next.
type watching struct {
	*program
	flags runFlags
	paths []string
	files *watch.Watcher
	// used has the files of each journey's file that could run in the last round.
	used map[string][]string
	// read has those journeys as they were then. It shows a change to a skill that only passes on to others.
	read map[string][]journey.Journey
	// latest has the last results of each, and fault is what kept others from running.
	latest map[string][]journey.Result
	fault  error
}

func (p *program) watch(ctx context.Context, f runFlags, paths []string) error {
	places := slices.Clone(paths)
	if len(places) == 0 {
		places = []string{project.Root(cmp.Or(f.project, "."))}
	}
	for _, place := range places {
		if _, err := os.Stat(place); err != nil {
			_, err = p.loadJobs(f, paths)
			return err
		}
	}
	files, err := watch.New(places, f.project, dataPath(f.data))
	if err != nil {
		return err
	}
	defer files.Close()
	defer p.keepWarm(f)()
	ctx, stop := untilInterrupted(ctx)
	defer stop()

	w := &watching{program: p, flags: f, paths: paths, files: files, latest: map[string][]journey.Result{}}
	for saved := (watch.Saved{All: true}); err == nil && ctx.Err() == nil; {
		if err = w.round(ctx, saved); err == nil {
			saved, err = files.Next(ctx)
		}
	}
	if ctx.Err() == nil {
		return err
	}
	p.conclude(slices.Concat(slices.Collect(maps.Values(w.latest))...), nil)
	if p.exitCode == exitPassed && (w.fault != nil || len(w.latest) == 0) {
		p.exitCode = exitNoVerdict
	}
	return nil
}

// keepWarm has all runs share one browser, until the function that it returns is called.
func (p *program) keepWarm(f runFlags) (release func()) {
	p.warm = runner.New(runner.Options{Browser: f.browser, Workers: f.workers})
	return p.warm.Close
}

// round runs the journeys that use what was saved, and those that could not run before.
func (w *watching) round(ctx context.Context, saved watch.Saved) error {
	// New folders are watched before they are read, so that no save falls between.
	if err := w.files.Refresh(); err != nil {
		return err
	}
	jobs, fault := w.loadJobs(w.flags, w.paths)
	used, read, runnable := map[string][]string{}, map[string][]journey.Journey{}, []journey.Job{}
	for _, job := range jobs {
		files := watch.FilesOf(job, w.flags.envFiles)
		if err := w.files.Add(files); err != nil {
			return err
		}
		if reading.CheckUse(job, true) == nil && !project.NeedsBaseURL(job) && job.Journey.Skip() == "" {
			used[job.Journey.File], runnable = append(used[job.Journey.File], files...), append(runnable, job)
			read[job.Journey.File] = append(read[job.Journey.File], job.Journey)
		}
	}
	if err := w.files.Add(w.flags.envFiles); err != nil {
		return err
	}
	due := slices.DeleteFunc(runnable, func(job journey.Job) bool {
		file := job.Journey.File
		return reflect.DeepEqual(w.read[file], read[file]) && !saved.Any(w.used[file]) && !saved.Any(used[file])
	})
	maps.DeleteFunc(w.latest, func(file string, _ []journey.Result) bool { return used[file] == nil })
	isNews := fault != nil && (len(due) > 0 || w.fault == nil || w.fault.Error() != fault.Error() || saved.Any(faultyFiles(fault)))
	w.used, w.read, w.fault = used, read, fault
	if len(due) > 0 {
		w.runDue(ctx, due)
	}
	if isNews {
		w.say("error", fault)
	}
	if (len(due) > 0 || isNews) && ctx.Err() == nil {
		fmt.Fprint(w.stdout, "\nWatching for changes. Ctrl-C ends it.\n\n")
	}
	return nil
}

func (w *watching) runDue(ctx context.Context, due []journey.Job) {
	w.results = nil
	if err := w.runChosen(ctx, w.flags, due, w.paths); err != nil {
		w.say("error", err)
	}
	for _, job := range due {
		delete(w.latest, job.Journey.File)
	}
	for _, result := range w.results {
		w.latest[result.File] = append(w.latest[result.File], result)
	}
	if w.results == nil {
		w.fault = errors.Join(w.fault, errors.New("the last run could not start"))
	}
}

func faultyFiles(fault error) (files []string) {
	for _, each := range separate(fault) {
		if problem, isPlaced := errors.AsType[project.Problem](each); isPlaced && problem.File != "" {
			files = append(files, project.Identity(problem.File))
		}
	}
	return files
}
