package runner

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"approxima/internal/journey"
	"approxima/store"
)

const (
	serverStoppedReason = "The server was stopped before this run ended."
	// triesBeforeLoss is how often a write may fail before the run is ended without it.
	triesBeforeLoss = 5
	// maxDoublings caps the pause between tries.
	maxDoublings = 6
)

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

	var validationID string
	isStored := q.persist(serving, taken.id, journey.Running, func() (err error) {
		validationID, err = q.finish(writing, job, claim, result)
		return err
	})
	defer record.letGo(serving, isStored)
	if !isStored {
		return
	}
	if validationID != "" {
		q.admitValidation(claim.AppID, taken, validationID)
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

func (t task) unstartable() journey.Result {
	return journey.Unstarted(t.Journey, journey.Indeterminate, "The run could not start: "+t.unprepared.Error())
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

// prepare reads the variables, secrets, files and model as they are now. Even with an error, the task has its id and journey.
func (q *Queue) prepare(ctx context.Context, taken *ticket, claim store.Claim) (task, error) {
	job := task{Job: journey.Job{ID: taken.id, Journey: claim.Journey}, owner: claim.JourneyID, fresh: claim.Options.Fresh, filmed: true, budget: taken.budget, pass: taken.pass, restarts: claim.Restarts}
	job.isRemote, job.leased, job.stop = q.runner.options.Crew != nil, taken.resumed, taken.stop
	job.isWatched = func() bool { return q.hub.IsWatched(taken.id) }
	options, err := q.unsealed(claim.Options, claim.Sealed)
	if err != nil {
		return job, err
	}
	whole, err := q.workspace.Job(ctx, claim.AppID, claim.Journey, options)
	if err != nil {
		return job, err
	}
	whole.ID = taken.id
	job.Job = whole
	if job.Dismissed, err = q.dismissed(ctx, claim); err != nil {
		return job, err
	}
	if job.Mode != journey.ModeOffline {
		job.model, err = q.workspace.ModelFor(ctx, whole)
	}
	return job, err
}

// follow stores a step's progress before viewers hear of it. The result replaces it all, so a failure loses little.
func (q *Queue) follow(ctx context.Context, taken *ticket, event journey.Event) {
	id := taken.id
	var err error
	switch event := event.(type) {
	case journey.Acting:
		// Without the mark, a crash would have the action done twice.
		if err := q.store.MarkActing(ctx, id); err != nil {
			taken.stop(fmt.Errorf("%w: %w", errUnrecorded, err))
		}
	case journey.Started:
		if taken.resumed != nil {
			defer q.retell(taken)
		}
	case journey.Restarted:
		err = q.store.CountRestart(ctx, id)
	case journey.StepStarted:
		err = q.store.StartStep(ctx, id, event.Index, event.Text)
	case journey.StepEnded:
		err = q.store.EndStep(ctx, id, event.Index, event.Result)
	}
	if err != nil {
		q.warn("a step's progress was not stored: %v", err)
	}
	q.hub.Publish(id, event)
}

// persist tries a write that moves a run on from a status, and reports whether it was made. If it keeps
// failing, the run ends with no verdict as soon as that much can be stored. Once ctx has ended,
// what cannot be stored is left for Recover.
func (q *Queue) persist(ctx context.Context, id string, from journey.Status, write func() error) bool {
	for tries := 1; ; tries++ {
		err := write()
		if err == nil {
			return true
		}
		if errors.Is(err, store.ErrMovedOn) {
			q.tellStoredEnd(context.WithoutCancel(ctx), id)
			return false
		}
		q.warn("%v (try %d)", err, tries)
		if tries >= triesBeforeLoss {
			ending := store.Ending{From: from, To: journey.Indeterminate, Reason: "The run could not be stored: " + err.Error(), At: q.now()}
			if ended, _ := q.store.EndRuns(context.WithoutCancel(ctx), []string{id}, ending); len(ended) > 0 {
				q.endStream(id, ending.To, ending.Reason)
				return false
			}
			if ctx.Err() != nil {
				return false
			}
		}
		select {
		case <-time.After(q.firstPause << min(tries-1, maxDoublings)):
		case <-ctx.Done():
		}
	}
}

// tellStoredEnd ends the stream of a run that something else has ended, if it is still open.
func (q *Queue) tellStoredEnd(ctx context.Context, id string) {
	run, err := q.store.StoredRun(ctx, id)
	q.mutex.Lock()
	defer q.mutex.Unlock()
	if err == nil && !run.Status.Open() {
		q.endStream(id, run.Status, run.Reason)
	}
	q.hub.Close(id)
}
