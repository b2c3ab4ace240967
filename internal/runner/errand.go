package runner

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"

	"approxima/internal/crew"
	"approxima/internal/journey"
	"approxima/store"
)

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
	// withdraw ends the errand, and not the run.
	withdraw context.CancelCauseFunc

	mutex sync.Mutex
	// lease is the last that was granted, which isHeld until it is lost.
	lease  store.Lease
	grant  int
	isHeld bool
	isOver bool
	// placed is set while it waits for a worker, and isUnplaced once that has been long.
	placed                   chan struct{}
	isUnplaced, isRelabelled bool
}

// driveOnWorker is drive on another machine. Its result is redacted already, and names its files by their keys.
func (r *Runner) driveOnWorker(running context.Context, job task, record *record, emit func(journey.Event)) journey.Result {
	for {
		e := &errand{runner: r, running: running, job: job, record: record, emit: emit, services: services{job: job}}
		if result := e.run(); !e.isRelabelled {
			return result
		}
		job.pass.takeNewLabel()
	}
}

func (e *errand) run() journey.Result {
	running, job, record := e.running, e.job, e.record
	defer e.services.close()
	// The server's own end leaves the worker going.
	ctx, cancel := context.WithCancelCause(context.WithoutCancel(running))
	defer cancel(nil)
	e.withdraw = cancel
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
	got, err := e.runner.options.Crew.Dispatch(ctx, sent)
	e.mutex.Lock()
	defer e.mutex.Unlock()
	e.isOver = true
	e.place()
	record.settle = got.Stored
	if e.isRelabelled {
		return journey.Result{}
	}
	if err != nil && !errors.Is(err, crew.ErrLost) && isLeaving(running) {
		return journey.Unstarted(job.Journey, journey.Indeterminate, serverStoppedReason)
	}
	record.isConcluded = true
	result := e.conclude(got.Content, err)
	record.isConcluded = record.isConcluded && (record.acted.Load() || !record.crashed)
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
	}
	record.stored()
}

func (e *errand) hear(news []byte) {
	if event := readNews(news); event != nil {
		e.record.relay(event, len(e.job.Journey.Reported()))
	}
}
