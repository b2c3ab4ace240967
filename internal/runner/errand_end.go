package runner

import (
	"context"
	"errors"
	"fmt"

	"approxima/internal/crew"
	"approxima/internal/journey"
)

// isLeaving reports whether it is the server's end that has stopped a run.
func isLeaving(running context.Context) bool {
	cause := context.Cause(running)
	return cause != nil && !errors.Is(cause, errCancelled) && !errors.Is(cause, errUnrecorded)
}

// end closes the record of a Queue's run. A run that isLeft is for the next server to take up, and nothing of it is to be stored.
func (r *record) end(running context.Context, result journey.Result) (_ journey.Result, isLeft bool) {
	if r.isRelayed && isLeaving(running) {
		return r.close(result), !r.isConcluded
	}
	return r.close(asStopped(running, result)), false
}

func (e *errand) conclude(content []byte, err error) journey.Result {
	worker := journey.Quote(e.lease.WorkerName)
	switch {
	case errors.Is(err, crew.ErrLost):
		return e.abandon(e.cutShort("was lost"))
	case err != nil:
		return e.abandon("The run could not be handed to a worker: " + err.Error())
	}
	made, err := readOutcome(content, e.job.Job, e.grant)
	if err != nil {
		return e.abandon(fmt.Sprintf("What the worker %s sent back is no verdict: %v", worker, err))
	}
	// The mark may have been stored for a worker that never heard so.
	e.record.acted.Store(made.Acted)
	e.record.crashed, e.record.recorded = made.Crashed, made.Recorded
	switch result := &made.Result; {
	case made.Stopped:
		result.Status, result.Reason = journey.Indeterminate, e.cutShort("was stopped, or could not reach the server,")
	case made.Expired && e.job.leased != nil:
		e.record.crashed, e.record.setback = true, "The saved login had expired"
	case made.Expired:
		e.record.isConcluded = false
		e.emit(journey.LoginExpired{})
		e.runner.forgetStart(e.running, e.record)
	case made.Unanswered && e.job.leased != nil && result.Status == journey.Indeterminate:
		e.record.crashed, e.record.setback = true, "The server was away before the first action"
	}
	return made.Result
}

// cutShort gives the reason for a run whose worker could not finish it, and lets it start again if it had not acted.
func (e *errand) cutShort(how string) string {
	what := fmt.Sprintf("The worker %s %s", journey.Quote(e.lease.WorkerName), how)
	if e.record.acted.Load() {
		return what + " after this run had begun to act on the app, so it is not run again."
	}
	e.record.crashed, e.record.setback = true, what+" before the first action"
	return e.record.setback
}

// abandon keeps the steps that were heard, and what was spent on a model.
func (e *errand) abandon(reason string) journey.Result {
	result := e.record.abandoned(e.job.Journey, reason)
	e.record.lookForPictures(result.Steps)
	result.ModelCalls, result.Usage = e.services.spent()
	if e.job.model != nil {
		result.Model = e.job.model.Name()
	}
	return result
}
