package runner

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"math"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/internal/workspace"
	"approxima/store"
)

const (
	conditionsLabel = "the conditions of a pair"
	capSpentReason  = "The day's cap for shadow runs was spent."
)

// dropped says why a pair is not run to the end.
type dropped string

func (d dropped) Error() string { return string(d) }

// armTask is an arm that may start.
type armTask struct {
	task
	conditions []byte
	// capLeft is what a shadow may spend.
	capLeft float64
}

// runArm is runTicket for a run that is made for a pair. Its result is stored, and nothing else comes of it.
func (q *Queue) runArm(serving, running context.Context, taken *ticket) {
	writing := context.WithoutCancel(serving)
	var job armTask
	var arm store.Arm
	var unfit error
	started := q.persist(serving, taken.id, taken.status(), func() (err error) {
		if arm, err = q.store.Arm(writing, taken.id); errors.Is(err, store.ErrNotFound) {
			return store.ErrMovedOn
		} else if err != nil {
			return err
		}
		if taken.resumed != nil {
			arm.Options.Agent, arm.Options.Fresh, arm.Restarts = arm.Pairing.Version, true, taken.resumed.Restarts
			job.task, err = q.prepare(writing, taken, arm.Claim)
			job.NoSuggestions, job.capLeft = true, math.Inf(1)
			// What it may spend is no longer known, so it does not start again.
			if arm.Pairing.Shadow {
				job.restarts = mostRestarts
			}
			return err
		}
		if job, unfit = q.prepareArm(writing, taken, arm); unfit != nil {
			return q.drop(writing, []string{taken.id, arm.Pairing.OtherRunID}, unfit)
		}
		return q.store.ClaimArm(writing, taken.id, job.conditions, q.now())
	})
	if !started || unfit != nil {
		return
	}

	record := q.recordOf(writing, taken, job.task)
	result := q.runner.attempt(running, job.task, q.warm(running, job.Job), record)
	if arm.Pairing.Shadow && result.Status == journey.Indeterminate && result.Usage.CostUSD >= job.capLeft {
		result.Reason = "The day's cap for shadow runs was reached during this run."
	}
	result, isLeft := record.end(running, result)
	if isLeft {
		return
	}
	isStored := q.persist(serving, taken.id, journey.Running, func() error { return q.store.FinishRun(writing, result, q.now()) })
	if record.letGo(serving, isStored); isStored {
		q.endStream(taken.id, result.Status, result.Reason)
	}
}

// prepareArm decides as late as it can, since an arm may have waited for hours. Any error drops the pair.
func (q *Queue) prepareArm(ctx context.Context, taken *ticket, arm store.Arm) (job armTask, err error) {
	comparison, err := q.store.Comparison(ctx, arm.Pairing.ComparisonID)
	if err != nil {
		return job, err
	}
	if err := q.stillWanted(ctx, arm, comparison); err != nil {
		return job, err
	}
	arm.Options.Agent, arm.Options.Fresh = arm.Pairing.Version, true
	if job.task, err = q.prepare(ctx, taken, arm.Claim); err != nil {
		return job, err
	}
	job.NoSuggestions = true
	if job.conditions = arm.Conditions; job.conditions == nil {
		job.conditions, err = sealedConditions(ctx, q.workspace, job.Job)
	} else {
		err = q.checkConditions(job.Job, job.conditions)
	}
	if err != nil || !comparison.Shadows {
		return job, err
	}
	settings, err := q.workspace.Shadowing(ctx, arm.AppID)
	job.capLeft = settings.DailyCapUSD - settings.SpentTodayUSD
	switch {
	case err != nil:
		return job, err
	case !settings.On:
		return job, dropped("Shadowing was switched off.")
	case job.capLeft <= 0:
		return job, dropped(capSpentReason)
	}
	job.Journey.Limits.Cost = min(job.Journey.Limits.Or(journey.DefaultLimits).Cost, job.capLeft)
	return job, nil
}

func (q *Queue) stillWanted(ctx context.Context, arm store.Arm, comparison catalog.Comparison) error {
	entry, err := q.store.Entry(ctx, arm.JourneyID)
	switch limit := q.runner.options.BatchCostLimit; {
	case errors.Is(err, store.ErrNotFound):
		return dropped("The journey was deleted.")
	case err != nil:
		return err
	case entry.Disabled || entry.NoShadow():
		return dropped("The journey was disabled, or opted out.")
	case arm.Other == journey.Cancelled:
		return dropped(cancelledReason)
	case !comparison.Shadows && limit > 0 && comparison.CostUSD >= limit:
		return dropped(fmt.Sprintf("The comparison had spent the $%g of --run-cost-limit.", limit))
	}
	rivals, err := q.workspace.Rivals(ctx, comparison.A, comparison.B)
	if err == nil && rivals != comparison.Rivals {
		return dropped("Another model was configured meanwhile.")
	}
	return err
}

// drop skips those of a pair's runs that are queued.
func (q *Queue) drop(ctx context.Context, ids []string, cause error) error {
	reason := cause.Error()
	if !errors.As(cause, new(dropped)) {
		reason = "The run could not start: " + reason
	}
	ended, err := q.store.EndRuns(ctx, ids, store.Ending{From: journey.Queued, To: journey.Skipped, Reason: reason, At: q.now()})
	q.mutex.Lock()
	defer q.mutex.Unlock()
	q.dequeue(ended, journey.Skipped, reason)
	return err
}

// conditionsOf digests all that two runs must share to be compared.
func conditionsOf(job journey.Job) ([]byte, error) {
	digest := sha256.New()
	err := json.NewEncoder(digest).Encode([]any{job.Journey, job.BaseURL, job.Variables, job.AllowedHosts, job.Files, job.Timeout, job.Mode, job.Strict})
	return digest.Sum(nil), err
}

// sealedConditions encrypts a digest that covers secrets, since guesses could be tried against it.
func sealedConditions(ctx context.Context, w *workspace.Workspace, job journey.Job) ([]byte, error) {
	digest, err := conditionsOf(job)
	if err != nil || len(job.Secrets) == 0 {
		return digest, err
	}
	return w.Seal(ctx, conditionsLabel, string(digest))
}

func (q *Queue) checkConditions(job journey.Job, stored []byte) error {
	if len(stored) != sha256.Size {
		opened, err := q.workspace.Unseal(conditionsLabel, stored)
		if err != nil {
			return err
		}
		stored = []byte(opened)
	}
	digest, err := conditionsOf(job)
	if err == nil && !bytes.Equal(digest, stored) {
		return dropped("The variables, files or environment had changed since the run that it is paired with.")
	}
	return err
}
