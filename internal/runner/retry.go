package runner

import (
	"context"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/store"
)

// finishAttempt stores a result together with the retry that it calls for, or the end of the runs that it
// stops, so that neither a reader nor a restart finds one without the other. It returns the id of a retry.
func (q *Queue) finishAttempt(ctx context.Context, job task, claim store.Claim, result journey.Result) (retryID string, err error) {
	if result.Status == journey.Passed || claim.Options.Retries == 0 && !claim.Options.FailFast {
		return "", q.store.FinishRun(ctx, result, q.now())
	}
	var skipped []string
	err = q.store.Atomically(ctx, func(s *store.Store) error {
		if err := s.FinishRun(ctx, result, q.now()); err != nil {
			return err
		}
		run, err := s.StoredRun(ctx, result.ID)
		switch {
		case err != nil:
			return err
		case run.MayRetry(claim.Options.Retries) && !job.Validating && run.Reason != serverStoppedReason:
			retry := runOf(catalog.Selected{JourneyID: run.JourneyID, Name: run.Name, Revision: run.Revision, Expanded: claim.Journey})
			retryID, retry.QueuedAt = retry.ID, q.now()
			q.hub.Open(retryID)
			return s.AddRetry(ctx, run, retry)
		case claim.Options.FailFast:
			skipped, err = q.skipUnstarted(ctx, s, run)
		}
		return err
	})
	if err != nil {
		q.hub.Close(retryID)
		return "", err
	}
	q.dropSkipped(skipped)
	return retryID, nil
}

// skipUnstarted ends the queued first attempts in the batch of a journey's last attempt, if the journey has failed.
func (q *Queue) skipUnstarted(ctx context.Context, s *store.Store, last catalog.Run) ([]string, error) {
	attempts, err := s.Attempts(ctx, last.FirstAttempt())
	if err != nil || !stopsOthers(catalog.Results(attempts)[0]) {
		return nil, err
	}
	runs, err := s.BatchRuns(ctx, last.BatchID)
	if err != nil {
		return nil, err
	}
	var ids []string
	for _, run := range runs {
		if run.Status == journey.Queued && run.RetryOf == "" {
			ids = append(ids, run.ID)
		}
	}
	return s.EndRuns(ctx, ids, store.Ending{From: journey.Queued, To: journey.Skipped, Reason: journey.FailFastReason, At: q.now()})
}

func (q *Queue) dropSkipped(ids []string) {
	if len(ids) == 0 {
		return
	}
	q.mutex.Lock()
	defer q.mutex.Unlock()
	q.dequeue(ids, journey.Skipped, journey.FailFastReason)
}
