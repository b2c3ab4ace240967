package runner

import (
	"cmp"
	"context"
	"errors"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/internal/workspace"
	"approxima/store"
)

// prepareReal is prepare for an ordinary run, which may explore a goal or validate what was found for one.
func (q *Queue) prepareReal(ctx context.Context, taken *ticket, claim store.Claim) (task, error) {
	job, unprepared := q.prepare(ctx, taken, claim)
	// Whoever runs a goal here is after its steps, which a replay would not give.
	job.fresh = job.fresh || job.Journey.OnlyGoal() && job.model != nil
	finding, err := q.store.Finding(ctx, taken.id)
	if errors.Is(err, catalog.ErrNotFound) {
		return job, unprepared
	} else if err == nil {
		job.Job = job.ToValidate(finding.Exploration.Discovery.Recordings)
	}
	return job, cmp.Or(unprepared, err)
}

// finish stores a result together with what follows from it for a goal, so that a batch never looks
// ended between an exploration and its validation. It returns the id of a validation or a retry that it queued.
func (q *Queue) finish(ctx context.Context, job task, claim store.Claim, result journey.Result) (queued string, err error) {
	if result.Status != journey.Passed || !job.Validating && !result.Discovery.Found() {
		return q.finishAttempt(ctx, job, claim, result)
	}
	options, err := q.unsealed(claim.Options, claim.Sealed)
	if err != nil {
		return "", err
	}
	err = q.workspace.Atomically(ctx, func(w *workspace.Workspace) (err error) {
		if !job.Validating {
			queued, err = q.finishExploration(ctx, w, claim.Journey.Credential, options, result)
			return err
		}
		if err := w.Store().FinishRun(ctx, result, q.now()); err != nil {
			return err
		}
		if isPreview(claim) {
			return keepAsDraft(ctx, w, result.ID)
		}
		return w.UseValidated(ctx, result.ID)
	})
	if err != nil {
		q.hub.Close(queued)
		return "", err
	}
	return queued, nil
}

func (q *Queue) finishExploration(ctx context.Context, w *workspace.Workspace, credential string, options catalog.RunOptions, result journey.Result) (queued string, err error) {
	exploration, err := w.Store().StoredRun(ctx, result.ID)
	if err != nil {
		return "", err
	}
	exploration.Result = result
	selected, err := w.SelectValidation(ctx, exploration, credential, options)
	if errors.Is(err, catalog.ErrNotFound) {
		return "", w.Store().FinishRun(ctx, result, q.now())
	} else if err != nil {
		return "", err
	}
	validation, discovery := runOf(selected), *result.Discovery
	validation.QueuedAt, discovery.ValidationID, result.Discovery = q.now(), validation.ID, &discovery
	if err := w.Store().FinishRun(ctx, result, q.now()); err != nil {
		return "", err
	}
	if err := w.Store().AddValidation(ctx, exploration, validation); err != nil || !validation.Status.Open() {
		return "", err
	}
	q.hub.Open(validation.ID)
	return validation.ID, nil
}
