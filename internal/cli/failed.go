package cli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"approxima/internal/journey"
	"approxima/internal/project"
	"approxima/internal/workspace"
)

// errNoneFailed is not a pass: in "run || run --failed", the first may have ended before it ran anything.
var errNoneFailed = errors.New("nothing to run: none of these journeys failed or was left unfinished in its last run, as far as the data folder knows")

func (p *program) unsettledFiles(ctx context.Context, folder string) (map[string]string, error) {
	data, err := openData(ctx, folder)
	if err != nil {
		return nil, err
	}
	defer p.closeData(data)
	return data.store.UnsettledFiles(ctx)
}

// chosenJobs is loadJobs, narrowed by --failed. With no paths, that takes what failed under the working folder.
func (p *program) chosenJobs(ctx context.Context, f runFlags, paths []string) ([]journey.Job, error) {
	here := project.Identity(".")
	if !f.series.failed {
		jobs, err := p.loadJobs(f, paths)
		if err != nil {
			p.noteRefusal(ctx, f.data, here)
		}
		return jobs, err
	}
	unsettled, err := p.unsettledFiles(ctx, f.data)
	if err != nil {
		return nil, err
	}
	if unsettled[here] != "" {
		return nil, errors.New("the last run from this folder was refused before any journey ran, so what failed is not known. Run without --failed")
	}
	if len(paths) == 0 && !f.demo && f.remote.suite == "" && len(f.series.tags) == 0 {
		if paths = filesUnder(here, slices.Sorted(maps.Keys(unsettled))); len(paths) == 0 {
			return nil, errNoneFailed
		}
	}
	jobs, err := p.loadJobs(f, paths)
	jobs = slices.DeleteFunc(jobs, func(job journey.Job) bool { return unsettled[f.owner(job.Journey)] == "" || job.Journey.Skip() != "" })
	for _, job := range jobs {
		if then := unsettled[f.owner(job.Journey)]; then != f.conditions(job) {
			err = errors.Join(err, fmt.Errorf("%s failed %s, and would now run %s. Give the same --suite, --env and --url as then", job.Journey.File, then, f.conditions(job)))
		}
	}
	if err == nil && !slices.ContainsFunc(jobs, func(job journey.Job) bool { return !job.Journey.Quarantined }) {
		err = errNoneFailed
	}
	return jobs, err
}

// conditions are what a pass must share with a failure to make up for it.
func (f *runFlags) conditions(job journey.Job) string {
	as, at := "signed out", "at "+workspace.OriginOf(job.BaseURL)
	if job.Journey.Credential != "" {
		as = "as " + journey.Quote(job.Journey.Credential)
	}
	// A preview's address, like the demo's, may be new each time.
	if f.url != "" || job.BaseURL == "" {
		at = "at a given address"
	}
	return as + " " + at
}

// noteRefusal keeps "run || run --failed" from passing on older failures. It makes no data folder for that, since a new one has none.
func (p *program) noteRefusal(ctx context.Context, folder, here string) {
	if lacksDatabase(folder) {
		return
	}
	data, err := openData(ctx, folder)
	if err == nil {
		err = errors.Join(data.store.NoteUnsettled(ctx, map[string]string{here: "refused"}), data.close())
	}
	if err != nil {
		p.say("warning", err)
	}
}

// filesUnder has those of files that are still in folder, by their paths from there.
func filesUnder(folder string, files []string) []string {
	var paths []string
	for _, owner := range files {
		file := project.FileOfOwner(owner)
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
	files := map[string]string{project.Identity("."): ""}
	for i, job := range jobs {
		switch file := f.owner(job.Journey); {
		case job.Journey.Skip() != "":
		case results == nil || results[i].Unsettled():
			files[file] = f.conditions(job)
		case files[file] == "":
			// Its repetitions share the file, and one failure among them stands.
			files[file] = ""
		}
	}
	if err := data.store.NoteUnsettled(context.WithoutCancel(ctx), files); err != nil {
		p.say("warning", err)
	}
}
