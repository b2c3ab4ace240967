package runner

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"

	"approxima/internal/crew"
	"approxima/internal/journey"
	"approxima/store"
)

// placingTime is how long a run may go without a worker before it says so, and lets others by.
const placingTime = time.Second

// errand is the server's end of one drive on a worker.
type errand struct {
	runner *Runner
	// running is the run's context.
	running context.Context
	job     task
	record  *record
	// emit takes the end of a sign-in.
	emit     func(journey.Event)
	services services

	mutex sync.Mutex
	// lease is the last that was granted, which isHeld until it is lost.
	lease    store.Lease
	grant    int
	isHeld   bool
	isOver   bool
	unplaced *time.Timer
}

// driveOnWorker is drive on another machine. Its result is redacted already, and names its files by their keys.
func (r *Runner) driveOnWorker(running context.Context, job task, record *record, emit func(journey.Event)) journey.Result {
	e := &errand{runner: r, running: running, job: job, record: record, emit: emit}
	e.services.job = job
	defer e.services.close()
	// The server's own end leaves the worker going.
	ctx, cancel := context.WithCancelCause(context.WithoutCancel(running))
	defer cancel(nil)
	defer context.AfterFunc(running, func() {
		if isLeaving(running) {
			cancel(crew.ErrLeaving)
		}
		cancel(context.Cause(running))
	})()

	sent := crew.Errand{
		RunID: job.ID, Label: job.pass.label, Grant: e.grantTo, Lost: e.lose, Answer: e.answer, Hear: e.hear, Keep: record.keep,
		IsWatched: job.isWatched,
	}
	if held := job.leased; held != nil {
		e.lease, e.grant, e.isHeld, sent.Lease = held.Lease, held.Grant, true, &held.Lease.Lease
	} else if running.Err() != nil {
		return journey.Unstarted(job.Journey, journey.Skipped, stoppedReason)
	} else {
		e.awaitPlace()
	}
	got, err := r.options.Crew.Dispatch(ctx, sent)
	e.mutex.Lock()
	defer e.mutex.Unlock()
	e.isOver = true
	e.place()
	record.settle = got.Stored
	if err != nil && !errors.Is(err, crew.ErrLost) && isLeaving(running) {
		return journey.Unstarted(job.Journey, journey.Indeterminate, serverStoppedReason)
	}
	record.isConcluded = true
	result := e.conclude(got.Content, err)
	record.isConcluded = record.isConcluded && (record.acted.Load() || !record.crashed)
	return result
}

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

func (e *errand) grantTo(lease crew.Lease) ([]byte, error) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if e.isOver || e.record.acted.Load() {
		return nil, crew.ErrRevoked
	}
	held := store.Lease{Lease: lease, SignsIn: e.signsIn()}
	grant, err := e.runner.options.Store.GrantLease(context.WithoutCancel(e.running), e.job.ID, held)
	if err != nil {
		return nil, err
	}
	e.lease, e.grant, e.isHeld = held, grant, true
	e.place()
	e.services.close()
	given := order{Job: e.job.Job, Grant: grant, Restarts: e.job.restarts + e.record.moves, Worker: lease.WorkerName, Bucket: e.runner.options.Bucket}
	if model := e.job.model; model != nil {
		given.Model = &modelCard{model.Name(), model.Priced()}
	}
	return json.Marshal(given)
}

func (e *errand) signsIn() bool { return e.job.Credential != nil && e.job.Login == nil }

// lose says whether the same order may go to another worker. One that needs a login looked for again goes by driveThroughCrashes.
func (e *errand) lose() (again bool) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	e.isHeld = false
	spentCalls, _ := e.services.spent()
	if e.isOver || e.record.acted.Load() || e.signsIn() || e.job.leased != nil || spentCalls > 0 || e.running.Err() != nil || e.job.restarts+e.record.moves >= mostRestarts {
		return false
	}
	e.cutShort("was lost")
	e.record.moves++
	e.runner.forgetStart(e.running, e.record)
	e.record.restart()
	e.awaitPlace()
	return true
}

// forgetStart lets go of a start that did nothing to the app, so that no later server takes it up.
func (r *Runner) forgetStart(ctx context.Context, record *record) {
	if !record.isRelayed {
		return
	}
	if err := r.options.Store.DropLease(context.WithoutCancel(ctx), record.id); err != nil {
		record.warn(fmt.Sprintf("its new start was not stored: %v", err))
		return
	}
	record.stored()
}

func (e *errand) awaitPlace() {
	var timer *time.Timer
	armed := make(chan struct{})
	timer = time.AfterFunc(placingTime, func() {
		<-armed
		e.mutex.Lock()
		defer e.mutex.Unlock()
		if e.unplaced == timer {
			e.job.pass.setUnplaced(true)
			e.record.emit(journey.Captioned{Caption: workerText(e.job.pass.label)})
		}
	})
	e.unplaced = timer
	close(armed)
}

func (e *errand) place() {
	if e.unplaced != nil && !e.unplaced.Stop() {
		e.job.pass.setUnplaced(false)
	}
	e.unplaced = nil
}

func (e *errand) hear(news []byte) {
	if event := readNews(news); event != nil {
		e.record.relay(event, len(e.job.Journey.Reported()))
	}
}

func (e *errand) answer(ctx context.Context, content []byte) []byte {
	var asked question
	var given answer
	if json.Unmarshal(content, &asked) != nil {
		given.Fault = "the server could not read its worker's question"
	} else if given = e.note(asked); given.Fault == "" && (asked.Model != nil || asked.Mail != nil) {
		given = e.services.answer(ctx, asked)
		if ctx.Err() != nil && isLeaving(e.running) {
			given = answer{Again: true}
		}
	}
	encoded, err := json.Marshal(given)
	if err != nil {
		encoded, _ = json.Marshal(answer{Fault: "the server's answer cannot be sent: " + err.Error()}) // It is only text.
	}
	return encoded
}

// note stores what the holder asks it to. With the mutex held, a run is either lost before it acts or after.
func (e *errand) note(asked question) answer {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	switch {
	case e.isOver && isLeaving(e.running):
		return answer{Again: true}
	case e.isOver || !e.isHeld || asked.Grant != e.grant:
		return answer{Fault: crew.ErrRevoked.Error()}
	case asked.Acting:
		if err := e.runner.options.Store.MarkActing(context.WithoutCancel(e.running), e.job.ID); err != nil {
			e.job.stop(fmt.Errorf("%w: %w", errUnrecorded, err))
			return answer{Fault: errUnrecorded.Error()}
		}
		e.record.acted.Store(true)
	case asked.SignedIn != nil:
		e.emit(*asked.SignedIn)
		if err := e.runner.options.Store.EndSignIn(context.WithoutCancel(e.running), e.job.ID); err != nil {
			e.record.warn(fmt.Sprintf("the end of its sign-in was not stored: %v", err))
		}
	case asked.SignInFailed != nil:
		e.emit(*asked.SignInFailed)
	}
	return answer{}
}
