package runner

import (
	"context"
	"errors"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/internal/workspace"
	"approxima/shadow"
	"approxima/store"
)

// maxShadowBacklog bounds an app's open pairs of shadows. Past it, real runs are not shadowed.
const maxShadowBacklog = 500

// shadow follows a real run with a pair, if the app asks for one.
func (q *Queue) shadow(ctx context.Context, claim store.Claim, job task, result journey.Result, hadRecordings bool) {
	// Were these left out, the stable version could win by giving up on the hard journeys.
	gaveUp := result.Status == journey.Indeterminate && result.ModelCalls > 0 && result.Reason != serverStoppedReason
	if result.Status != journey.Passed && result.Status != journey.Failed && !gaveUp || job.Mode == journey.ModeOffline || job.Validating {
		return
	}
	// Most apps have it off, which is far cheaper to learn than its obstacles.
	if stored, err := q.store.Shadowing(ctx, claim.AppID, q.now()); err == nil && !stored.On {
		return
	}
	settings, err := q.workspace.Shadowing(ctx, claim.AppID)
	isWanted := settings.On && settings.Obstacle == "" && settings.SpentTodayUSD < settings.DailyCapUSD
	// Chance picks the share, since every other run of a suite would always be the same journeys.
	if err == nil && isWanted && workspace.Uncompared(claim.Journey, job.Mode) == "" && q.chance(100) < settings.Percent {
		_, err = q.receivePairs(ctx, func(w *workspace.Workspace) (catalog.Comparison, []store.NewPair, error) {
			// Even a recording that was not replayed may have helped to heal a step.
			return q.shadowPair(ctx, w, claim, job, result, hadRecordings && job.Mode != journey.ModeModel)
		})
	}
	// The app may have been deleted the moment that the run ended.
	if err != nil && !errors.Is(err, catalog.ErrNotFound) {
		q.warn("run %s was not shadowed: %v", result.ID, err)
	}
}

func (q *Queue) shadowPair(ctx context.Context, w *workspace.Workspace, claim store.Claim, job task, result journey.Result, wasAided bool) (c catalog.Comparison, _ []store.NewPair, err error) {
	c = catalog.Comparison{AppID: claim.AppID, Name: "Shadow runs", Shadows: true}
	if open, err := w.Store().CountOpenPairs(ctx, claim.AppID, true); err != nil || open >= q.backlog {
		return c, nil, err
	}
	if c.Rivals, err = w.Rivals(ctx, "", ""); err != nil {
		return c, nil, err
	}
	real, err := w.Store().StoredRun(ctx, result.ID)
	if err != nil {
		return c, nil, err
	}
	selected := catalog.Selected{JourneyID: claim.JourneyID, Name: real.Name, Revision: real.Revision, Expanded: claim.Journey}
	pair := store.NewPair{A: runOf(selected), B: runOf(selected), Options: claim.Options, Sealed: claim.Sealed, BFirst: q.chance(2) == 1}
	if pair.Conditions, err = sealedConditions(ctx, w, job.Job); err != nil {
		return c, nil, err
	}
	if job.Agent.Version == c.A && !wasAided && result.ModelCalls > 0 && (job.Agent.Model != "" || job.model.Name() == c.Model) {
		pair.RealA, pair.BFirst, pair.Review = result.ID, false, reviewOf(result)
	}
	return c, []store.NewPair{pair}, nil
}

// reviewOf has the calls, tokens and cost of a run beyond its steps, which would make the stable version look dearer than the beta.
func reviewOf(result journey.Result) shadow.Arm {
	review := shadow.ArmOf(result)
	for _, step := range result.Steps {
		review.ModelCalls -= step.ModelCalls
		review.Tokens -= step.Usage.InputTokens + step.Usage.OutputTokens
		review.CostUSD -= step.Usage.CostUSD
	}
	return review
}
