package cli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"approxima/internal/journey"
	"approxima/internal/project"
	"approxima/internal/reading"
	"approxima/internal/report"
)

// owner names a journey in the store. No absolute path begins as the demo's names do.
func (f *runFlags) owner(j journey.Journey) string {
	if f.demo {
		return "demo:" + j.File
	}
	if f.isExploring {
		return "explore:"
	}
	return project.Owner(j)
}

// writeLocks writes the lock file of each journey that passed, whatever becomes of the others.
func (p *program) writeLocks(ctx context.Context, f runFlags, data dataFolder, jobs []journey.Job, results []journey.Result, changes []journey.Recorded) error {
	var faults []error
	fmt.Fprintln(p.stdout)
	for i, job := range jobs {
		file := p.line(project.LockPathOf(job.Journey))
		if results[i].Status != journey.Passed {
			fmt.Fprintf(p.stdout, "%s: left alone, since the journey did not pass\n", file)
			continue
		}
		stored, err := data.store.Recordings(context.WithoutCancel(ctx), f.owner(job.Journey))
		if err != nil {
			faults = append(faults, err)
			continue
		}
		recordings := inForce(job, stored, changes[i], f.fresh)
		switch count, err := project.WriteLock(job.Journey, recordings); {
		case err != nil:
			faults = append(faults, err)
			continue
		case count > 0:
			fmt.Fprintf(p.stdout, "%s: %s\n", file, report.Counted(count, "recording"))
		case job.Recordings != nil:
			fmt.Fprintf(p.stdout, "%s: removed, since no step has a recording\n", file)
		default:
			fmt.Fprintf(p.stdout, "%s: not needed, since no step has a recording\n", file)
		}
		for index, r := range reading.Steps(job.Journey, recordings) {
			if reason := r.NeedsModel(); reason != nil {
				// The result's text is also free of the secrets that came to light during the run.
				fmt.Fprintf(p.stdout, "  step %d still needs a model: %s\n", index+1, report.OneLine(results[i].Steps[index].Text))
			}
		}
	}
	return errors.Join(faults...)
}

// inForce lets the lock file win over the store, and this run over both. A
// fresh run keeps nothing earlier for the viewport that it ran on.
func inForce(job journey.Job, stored map[string]journey.Recording, changes journey.Recorded, fresh bool) map[string]journey.Recording {
	recordings := map[string]journey.Recording{}
	maps.Copy(recordings, stored)
	maps.Copy(recordings, job.Recordings)
	dropped := changes.Dropped
	if fresh {
		dropped = slices.Concat(dropped, job.Journey.RecordingKeys())
	}
	for _, key := range dropped {
		delete(recordings, key)
	}
	for _, made := range changes.Made {
		recordings[made.Key] = made
	}
	return recordings
}
