package fleet

import (
	"context"
	"sync"
	"sync/atomic"
	"time"
)

// partingTime is how long a worker that is leaving goes on with a claim, or with sending a finished errand's outcome.
const partingTime = 3 * time.Second

// job is an errand at its worker, from the ticket until the server has stored the outcome. It is the errand's crew.Link.
type job struct {
	w      *Worker
	ticket delivery
	// These need the worker's lock, but RunID and Lease are fixed before Perform starts.
	hold
	extendedAt time.Time
	sentAt     time.Time

	// lease ends when the server wants nothing more, and ctx, before it, when Perform must stop.
	lease    context.Context
	endLease context.CancelCauseFunc
	ctx      context.Context
	cancel   context.CancelCauseFunc

	isWatched  atomic.Bool
	news       *queue[[]byte]
	untold     atomic.Int64
	unshown    atomic.Pointer[[]byte]
	outbox     *queue[letter]
	unreceived bell
	freeSlot   func()
}

// letter is a whole message, however many chunks it takes.
type letter struct {
	envelope
	body []byte
}

func (w *Worker) newJob(ticket delivery, held hold) *job {
	j := &job{w: w, ticket: ticket, hold: held, extendedAt: time.Now(), news: newQueue[[]byte](), outbox: newQueue[letter](), unreceived: newBell()}
	j.lease, j.endLease = context.WithCancelCause(context.WithoutCancel(w.life))
	j.ctx, j.cancel = context.WithCancelCause(j.lease)
	j.freeSlot = sync.OnceFunc(func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		j.Done, j.sentAt = true, time.Now()
		w.busy--
		close(w.freed)
		w.freed = make(chan struct{})
		w.beatNow.ring()
	})
	return j
}

func (j *job) run() {
	w := j.w
	defer func() {
		j.endLease(nil)
		j.freeSlot()
		w.mu.Lock()
		delete(w.jobs, j)
		w.mu.Unlock()
	}()
	defer context.AfterFunc(w.life, func() {
		j.cancel(errStopping)
		time.AfterFunc(partingTime, func() { j.endLease(errStopping) })
	})()
	order, ok := j.claim()
	if !ok {
		return
	}
	w.Log.Info("took a run", "run", j.RunID)
	var sending sync.WaitGroup
	sending.Go(j.sendParcels)
	finishNews := j.sendNews()
	outcome := w.Perform(j.ctx, order, j)
	// What a stopped worker made of an errand is no verdict on it.
	wasStopped := w.life.Err() != nil
	told := finishNews()
	w.mu.Lock()
	w.ended++
	w.mu.Unlock()
	switch {
	case wasStopped:
		j.endLease(errStopping)
	case len(outcome) > MaxSize:
		w.Log.Error("gave up a run whose outcome is too large", "run", j.RunID, "error", errTooLarge)
		j.endLease(errTooLarge)
	default:
		j.outbox.add(letter{envelope{Kind: kindOutcome, Told: told}, outcome})
	}
	sending.Wait()
	// A ticket that is not retired goes to the next worker, whom the server tells whether the errand may start again.
	j.ticket.handOn()
}

// claim asks the server for the ticket's order.
func (j *job) claim() (order []byte, ok bool) {
	w := j.w
	ctx, cancel := context.WithCancel(j.ctx)
	defer cancel()
	defer context.AfterFunc(w.intake, func() { time.AfterFunc(partingTime, cancel) })()
	answer, err := w.call(ctx, envelope{Kind: kindClaim, RunID: j.RunID, Call: j.Claim}, nil)
	switch {
	case err != nil:
		j.ticket.handOn()
	case answer.Kind == kindTaken:
		j.ticket.postpone(w.line().timeout)
	case answer.Kind != kindAnswer:
		j.ticket.retire()
	default:
		j.isWatched.Store(answer.Watched)
		w.mu.Lock()
		j.Lease, j.Claim = answer.Lease, ""
		w.mu.Unlock()
		w.beatNow.ring()
		return answer.body, true
	}
	return nil, false
}
