package runner

import (
	"context"
	"slices"
	"time"

	"approxima/internal/journey"
	"approxima/store"
)

// resumed is a run that a worker has held since before this server started.
type resumed struct {
	store.Leased
	// running is the context that cancelling the run ends.
	running   context.Context
	startedAt time.Time
	// steps are as the earlier server last stored them.
	steps []journey.StepResult
}

// leases finds the runs that workers hold, by id. A server without workers has none.
func (q *Queue) leases(ctx context.Context) (map[string]store.Leased, error) {
	if q.runner.options.Crew == nil {
		return nil, q.store.ForgetLeases(ctx)
	}
	q.readCrew(ctx)
	all, err := q.store.Leases(ctx)
	byID := map[string]store.Leased{}
	for _, leased := range all {
		byID[leased.RunID] = leased
	}
	return byID, err
}

// takeUp gives a leased run back its slot and its credential's session, however many are in use. It goes on once the queue serves.
func (q *Queue) takeUp(run *ticket, leased store.Leased) {
	ctx := context.Background()
	stored, err := q.store.StoredRun(ctx, run.id)
	if err != nil {
		q.warn("the progress of run %s could not be read: %v", run.id, err)
	}
	run.need = q.readNeed(ctx, run)
	run.pass = q.runner.turns.reenter(run.need, run.request, leased.Lease.SignsIn && !leased.Acted)
	run.resumed = &resumed{Leased: leased, startedAt: stored.StartedAt, steps: stored.Steps}
	run.resumed.running, run.stop = context.WithCancelCause(ctx)
	run.done, q.taken[run.id] = make(chan struct{}), run
	q.resuming = append(q.resuming, run)
}

// withoutLeased takes up those of the tickets that workers hold, and returns the others. The mutex is held.
func (q *Queue) withoutLeased(tickets []*ticket) []*ticket {
	return slices.DeleteFunc(tickets, func(run *ticket) bool {
		leased, isLeased := q.leased[run.id]
		if isLeased {
			delete(q.leased, run.id)
			q.takeUp(run, leased)
		}
		return isLeased
	})
}

func (t *turns) reenter(n need, from *request, signsIn bool) *pass {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	p := &pass{turns: t, need: n, request: from, takesWorker: true, label: t.labels[n.appID]}
	p.takeWorker()
	if n.hasCredential() {
		t.sessions[n.credentialID]++
		if signsIn && t.holders[n.door] == nil {
			t.holders[n.door], p.holds, p.isSigningIn = p, n.door, true
		}
	}
	return p
}

// rejoin follows the worker that holds the job to the end of that start.
func (r *Runner) rejoin(ctx context.Context, job task, record *record) journey.Result {
	record.acted.Store(job.leased.Acted)
	for index, step := range job.leased.steps {
		switch step.Status {
		case journey.Queued:
		case journey.Running:
			record.relay(journey.StepStarted{Index: index, Text: step.Text}, len(job.leased.steps))
		default:
			record.recall(index, step)
		}
	}
	hear := func(journey.Event) {}
	if job.Credential != nil {
		s := job.pass.newSignIn(job.Job, record)
		hear = func(event journey.Event) { s.hear(ctx, event) }
		defer job.pass.turns.change(job.pass.dropDoor)
	}
	return r.driveOnWorker(ctx, job, record, hear)
}

// recall takes a step that is stored already, so that it is not counted twice.
func (r *record) recall(index int, step journey.StepResult) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.steps[index] = step
}

// retell shows viewers the steps that ended before this server started.
func (q *Queue) retell(run *ticket) {
	for index, step := range run.resumed.steps {
		if !step.Status.Open() {
			q.hub.Publish(run.id, journey.StepStarted{Index: index, Text: step.Text})
			q.hub.Publish(run.id, journey.StepEnded{Index: index, Result: step})
		}
	}
}

// status is the one that the run had when it was taken.
func (t *ticket) status() journey.Status {
	if t.resumed != nil {
		return journey.Running
	}
	return journey.Queued
}

// preparing lets a resumed run be read even once it is stopped, since its worker must be told.
func (t *ticket) preparing(running context.Context) context.Context {
	if t.resumed != nil {
		return context.WithoutCancel(running)
	}
	return running
}
