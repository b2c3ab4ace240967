package runner

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"approxima/internal/journey"
)

// loadRecordings returns the stored recordings, overlaid by those that the job brought.
func (r *Runner) loadRecordings(ctx context.Context, job task, record *record) map[string]journey.Recording {
	if job.Validating {
		return job.Recordings
	}
	if job.fresh {
		return nil
	}
	recordings, err := r.options.Store.Recordings(context.WithoutCancel(ctx), job.owner)
	if err != nil {
		record.warn(fmt.Sprintf("it runs without its stored recordings: %v", err))
	}
	maps.Copy(recordings, job.Recordings)
	record.hadRecordings = len(recordings) > 0
	if job.Credential != nil {
		shared, err := r.options.Store.Recordings(context.WithoutCancel(ctx), signInOwner(job.Job))
		if err != nil {
			record.warn(fmt.Sprintf("it signs in without its credential's recordings: %v", err))
		}
		maps.Copy(recordings, shared)
	}
	return recordings
}

// signInOwner owns the recordings of a sign-in, which serve whichever journey signs in next.
func signInOwner(job journey.Job) string { return "credential " + job.Credential.ID }

// saveRecordings stores and announces what a run that passed has changed. The record must be closed.
func (r *Runner) saveRecordings(ctx context.Context, job task, record *record) {
	if record.recorded == nil || job.Validating {
		return
	}
	changes := record.redactedRecordings(job.Job)
	if job.Credential != nil {
		keys := job.Credential.SignInSteps(job.Journey.Device).AllRecordingKeys()
		// Each owner keeps only the recordings with its own keys.
		if err := r.options.Store.SaveRecordings(context.WithoutCancel(ctx), signInOwner(job.Job), changes, keys); err != nil {
			record.lost("its credential's new recordings", err)
		}
		changes.Made = slices.DeleteFunc(changes.Made, func(made journey.Recording) bool { return slices.Contains(keys, made.Key) })
	}
	if err := r.options.Store.SaveRecordings(context.WithoutCancel(ctx), job.owner, changes, job.Journey.AllRecordingKeys()); err != nil {
		record.lost("its new recordings", err)
	}
	record.send(changes)
}

// redactedRecordings masks all but the keys, which are hashes. A masked value
// replays as its variable. With no such variable the replay would type the mask
// itself, so that recording is dropped.
func (r *record) redactedRecordings(job journey.Job) journey.Recorded {
	known := slices.Concat(slices.Collect(maps.Keys(job.Variables)), journey.BuiltInVariables)
	changes := journey.Recorded{Dropped: slices.Clone(r.recorded.Dropped)}
	for _, original := range r.recorded.Made {
		masked := redacted(r.redactor, original)
		masked.Key = original.Key
		own := slices.Concat(original.Plan.Variables(), journey.VariablesIn(original.Step))
		unknown := func(name string) bool { return !slices.Contains(own, name) && !slices.Contains(known, name) }
		if original.Literal || !slices.ContainsFunc(masked.Plan.Variables(), unknown) {
			changes.Made = append(changes.Made, masked)
			continue
		}
		changes.Dropped = append(changes.Dropped, original.Key)
		r.warn("the step " + journey.Quote(original.Step) + " was not recorded, since it holds a password. Pass that with --secret and name its variable in the step")
	}
	return changes
}
