package fleet

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

const (
	// partingTime is how long a worker that is leaving goes on with a claim, or with sending a finished errand's outcome.
	partingTime = 3 * time.Second
	// resendAfter is how long a server may go on waiting for an outcome that was sent, before it is sent again.
	resendAfter = 30 * time.Second
)

// job is an errand at its worker, from the ticket until the server has stored the outcome. It is the errand's crew.Link.
type job struct {
	w      *Worker
	ticket jetstream.Msg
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
	outbox     *queue[letter]
	unreceived bell
	freeSlot   func()
}

// letter is a whole message, however many chunks it takes.
type letter struct {
	envelope
	body []byte
}

func (w *Worker) newJob(ticket jetstream.Msg, held hold) *job {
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
	// If there was no outcome and the errand may start again, the server offers a new ticket.
	acknowledge(j.ticket)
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
		_ = j.ticket.Nak()
	case answer.Kind == kindTaken:
		_ = j.ticket.NakWithDelay(w.line().timeout)
	case answer.Kind != kindAnswer:
		acknowledge(j.ticket)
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

// sendParcels puts the files and then the outcome in the stream. It keeps them until the server has stored
// the outcome, and sends them all again after a break, since NATS may have come back without them.
func (j *job) sendParcels() {
	w := j.w
	var parcels []letter
	var stopping <-chan struct{}
	next, era := 0, w.line().era
	for j.lease.Err() == nil {
		parcels = append(parcels, j.outbox.take()...)
		line := w.line()
		if line.era != era {
			next, era = 0, line.era
		}
		if next == len(parcels) {
			select {
			case <-j.outbox.filled:
			case <-era.Done():
			case <-j.unreceived:
				next = 0
			case <-j.lease.Done():
			case <-stopping:
				return
			}
			continue
		}
		if !j.publish(line, parcels[next], next) {
			continue
		}
		if parcels[next].Kind == kindOutcome && stopping == nil {
			stopping = w.life.Done()
			acknowledge(j.ticket)
			j.freeSlot()
		}
		next++
	}
}

// publish tries each chunk until it is stored, or the era or the lease ends.
func (j *job) publish(line line, p letter, number int) bool {
	w := j.w
	p.RunID, p.Lease, p.Number = j.RunID, j.Lease, int64(number)
	for message := range chunks(w.conn, p.envelope, p.body) {
		for attempt := 1; ; attempt++ {
			ctx, cancel := within(j.lease, line.era, requestTimeout)
			_, err := w.js.Publish(ctx, w.names.results(), message)
			cancel()
			if err == nil {
				break
			}
			if attempt == 10 && w.conn.IsConnected() {
				w.Log.Warn("cannot put a run's results in JetStream, and will keep trying", "run", j.RunID, "error", err)
			}
			if !pause(j.lease, retryWait) || line.era.Err() != nil {
				return false
			}
		}
	}
	return true
}
