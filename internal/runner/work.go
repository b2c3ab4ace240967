package runner

import (
	"context"
	"errors"
	"sync"

	"approxima/internal/journey"
	"approxima/store"
)

const serverStoppedReason = "The server was stopped before this run ended."

// work starts each run as its turn comes until ctx ends, and returns once they have ended.
func (q *Queue) work(ctx context.Context) {
	var runs sync.WaitGroup
	defer runs.Wait()
	for _, taken := range q.resuming {
		runs.Go(func() {
			defer context.AfterFunc(ctx, func() { taken.stop(nil) })()
			q.runTaken(ctx, taken.resumed.running, taken)
		})
	}
	q.resuming = nil
	for {
		taken, running := q.take(ctx)
		if taken == nil {
			return
		}
		runs.Go(func() { q.runTaken(ctx, running, taken) })
	}
}

func (q *Queue) runTaken(serving, running context.Context, taken *ticket) {
	if taken.spare != nil {
		q.runArm(serving, running, taken)
	} else {
		q.runTicket(serving, running, taken)
	}
	taken.stop(nil)
	q.mutex.Lock()
	delete(q.taken, taken.id)
	q.mutex.Unlock()
	taken.pass.leave()
	close(taken.done)
}

// runTicket leaves the run ended, unless the server stops before its first action, or while the database cannot be written to.
func (q *Queue) runTicket(serving, running context.Context, taken *ticket) {
	writing := context.WithoutCancel(serving)
	var claim store.Claim
	claimed := q.persist(serving, taken.id, taken.status(), func() (err error) {
		if taken.resumed != nil {
			claim, err = q.store.PeekRun(writing, taken.id)
		} else {
			claim, err = q.store.ClaimRun(writing, taken.id, q.now())
		}
		return err
	})
	if !claimed {
		return
	}

	job, unprepared := q.prepareReal(taken.preparing(running), taken, claim)
	job.unprepared = unprepared
	record := q.recordOf(writing, taken, job)
	var result journey.Result
	// A worker that holds the run has all that it needs, whatever has been deleted since.
	if unprepared != nil && job.leased == nil {
		result = job.unstartable()
	} else {
		result = q.runner.attempt(running, job, q.warm(running, job.Job), record)
	}
	result, isLeft := record.end(running, result)
	if isLeft || result.Reason == serverStoppedReason && !record.acted.Load() && claim.Restarts < mostRestarts {
		// The next start finds it running, and takes it up from its worker or queues it again.
		return
	}
	q.keepSuggestions(writing, claim, job, result, record)

	var sequelID string
	isStored := q.persist(serving, taken.id, journey.Running, func() (err error) {
		sequelID, err = q.finish(writing, job, claim, result)
		return err
	})
	defer record.letGo(serving, isStored)
	if !isStored {
		return
	}
	if sequelID != "" {
		q.admitSequel(claim.AppID, taken, sequelID)
	}
	// What a goal's run has recorded is kept with the steps that it found, or not at all.
	if result.Status == journey.Passed && result.Discovery == nil && !isPreview(claim) {
		q.runner.saveRecordings(writing, job, record)
	}
	// The conditions under which a resumed run began are no longer known.
	if !record.wasRefused && taken.resumed == nil {
		q.shadow(writing, claim, job, result, record.hadRecordings)
	}
	q.endStream(taken.id, result.Status, result.Reason)
}

func (q *Queue) recordOf(ctx context.Context, taken *ticket, job task) *record {
	record := newRecord(job.Job, q.runner.options.Artifacts, func(event journey.Event) { q.follow(ctx, taken, event) }, q.runner.options.Warn)
	record.isRelayed = job.isRemote
	return record
}

// warm starts the browser, unless the runs are the crew's.
func (q *Queue) warm(ctx context.Context, job journey.Job) error {
	if q.runner.options.Crew != nil {
		return nil
	}
	return q.runner.browsers.warm(ctx, job)
}

// asStopped overrules the result of a run that was cancelled, or that the server's end cut short.
func asStopped(running context.Context, result journey.Result) journey.Result {
	switch {
	case errors.Is(context.Cause(running), errCancelled):
		result.Status, result.Reason = journey.Cancelled, cancelledReason
	case errors.Is(context.Cause(running), errUnrecorded):
		result.Status, result.Reason = journey.Indeterminate, context.Cause(running).Error()
	// A failure at such a moment may come of the stop, which can take the app or the browser with it.
	case running.Err() != nil && result.Status != journey.Passed:
		result.Status, result.Reason = journey.Indeterminate, serverStoppedReason
	}
	return result
}
