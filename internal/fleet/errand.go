package fleet

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"approxima/internal/crew"
)

const (
	// cancelWait is how long a cancelled errand's outcome is awaited. A journey may spend half of that cleaning up.
	cancelWait = 20 * time.Second
	// newsWait is how long an outcome waits for news that it has overtaken.
	newsWait = 250 * time.Millisecond
)

// errand is one call of Dispatch. All that happens to it goes through its inbox and is done by that call's
// goroutine, so that a slow errand delays no other, and a grant, a loss and an outcome never cross.
type errand struct {
	crew.Errand
	d          *Dispatcher
	ctx        context.Context
	inbox      *queue[func()]
	ticketLost bell
	unheard    atomic.Int64

	// These are written with the dispatcher's lock, for others to read.
	holder      *holder
	isCancelled bool

	stopOffer context.CancelFunc
	// claims are those that have been granted.
	claims  []string
	wasLost bool
	outcome *crew.Outcome
	err     error
	// deadline ends the wait for a cancelled errand's outcome, or for an outcome's news.
	deadline <-chan time.Time
}

// holder is the state of one lease.
type holder struct {
	crew.Lease
	// claim is empty for a lease that an earlier server granted.
	claim string
	// These need the dispatcher's lock.
	heardAt pulse
	hasLeft bool

	ctx       context.Context
	cancel    context.CancelFunc
	answering sync.WaitGroup
	calls     map[string]*reply
	heard     int64
	told      int64
	parcels   map[int64]*parcel
}

func (h *holder) isNamedBy(workerID string, held hold) bool {
	return h.WorkerID == workerID && (held.Lease == h.ID || held.Claim != "" && held.Claim == h.claim)
}

// Dispatch queues an errand and waits for its outcome. See crew.Dispatcher.
func (d *Dispatcher) Dispatch(ctx context.Context, given crew.Errand) (crew.Outcome, error) {
	e := &errand{Errand: given, d: d, ctx: ctx, inbox: newQueue[func()](), ticketLost: newBell(), stopOffer: func() {}}
	if err := e.begin(); err != nil {
		return crew.Outcome{}, err
	}
	defer e.end()
	for cancelled := ctx.Done(); !e.isSettled(); {
		select {
		case <-e.inbox.filled:
			for _, event := range e.inbox.take() {
				event()
			}
		case <-cancelled:
			cancelled = nil
			e.cancel()
		case <-d.life.Done():
			e.err = context.Cause(d.life)
		case <-e.deadline:
			if e.outcome != nil {
				return *e.outcome, nil
			}
			e.err = context.Cause(ctx)
		}
	}
	if e.outcome != nil {
		return *e.outcome, nil
	}
	return crew.Outcome{}, e.err
}

func (e *errand) isSettled() bool {
	return e.err != nil || e.outcome != nil && e.holder.heard >= e.holder.told
}

func (e *errand) isWatched() bool { return e.IsWatched != nil && e.IsWatched() }

func (e *errand) begin() error {
	d := e.d
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.errands[e.RunID] != nil {
		return fmt.Errorf("the run %s is already with the workers", e.RunID)
	}
	d.errands[e.RunID] = e
	if e.Lease == nil {
		e.offer(false)
		return nil
	}
	e.holder = e.newHolder(*e.Lease, "")
	for _, message := range d.parked[e.Lease.ID] {
		e.deliver(e.holder, message)
	}
	delete(d.parked, e.Lease.ID)
	delete(d.unstored, e.Lease.ID)
	return nil
}

// newHolder needs the dispatcher's lock.
func (e *errand) newHolder(lease crew.Lease, claim string) *holder {
	h := &holder{Lease: lease, claim: claim, heardAt: e.d.clock.now, calls: map[string]*reply{}, parcels: map[int64]*parcel{}}
	h.ctx, h.cancel = context.WithCancel(context.WithoutCancel(e.ctx))
	return h
}

func (e *errand) grant(claim string, worker identity) {
	d := e.d
	e.stopOffer()
	e.claims = append(e.claims, claim)
	lease := crew.Lease{ID: d.id + "-" + rand.Text()[:12], WorkerID: worker.ID, WorkerName: worker.Name}
	order, err := e.Grant(lease)
	if err == nil && len(order) > MaxSize {
		err = fmt.Errorf("the run is too large, with its uploads: %w", errTooLarge)
	}
	if err != nil {
		if e.err = err; e.wasLost {
			e.err = fmt.Errorf("%w: %w", crew.ErrLost, err)
		}
		d.say(worker.ID, kindOver, claim)
		return
	}
	d.mu.Lock()
	e.holder = e.newHolder(lease, claim)
	d.mu.Unlock()
	e.holder.calls[claim] = &reply{kind: kindAnswer, body: order}
	e.send(e.holder, claim)
}

func (e *errand) cancel() {
	cause := context.Cause(e.ctx)
	if e.holder == nil || errors.Is(cause, crew.ErrLeaving) {
		e.err = cause
		return
	}
	e.d.mu.Lock()
	e.isCancelled = true
	e.d.mu.Unlock()
	e.d.notify(e.holder, terms{Cancelled: true})
	if e.outcome == nil {
		e.deadline = time.After(cancelWait)
	}
}

func (e *errand) lose(h *holder, at pulse) {
	d := e.d
	d.mu.Lock()
	isLost := e.holder == h && e.outcome == nil && e.err == nil && d.isLost(h, at)
	d.mu.Unlock()
	if !isLost || errors.Is(context.Cause(e.ctx), crew.ErrLeaving) {
		return
	}
	d.Log.Warn("a run lost its worker", "run", e.RunID, "worker", h.WorkerName)
	e.release(false)
	e.wasLost = true
	switch {
	case e.ctx.Err() != nil:
		e.err = context.Cause(e.ctx)
	case e.Lost != nil && e.Lost():
		e.offer(true)
	default:
		e.err = crew.ErrLost
	}
}

// release ends the lease here. If its results are still wanted, its worker is not told, and they stay in the stream.
func (e *errand) release(areResultsWanted bool) {
	d, h := e.d, e.holder
	d.mu.Lock()
	e.holder = nil
	if areResultsWanted {
		d.unstored[h.ID] = true
	}
	if !strings.HasPrefix(h.ID, d.id) {
		d.spent[h.ID] = true
	}
	d.mu.Unlock()
	// An answer that is being made may be storing the mark of a first action, which Lost must see.
	h.cancel()
	h.answering.Wait()
	if !areResultsWanted {
		d.notify(h, terms{Over: true})
		h.dropParcels()
	}
}

func (e *errand) end() {
	e.stopOffer()
	if e.holder != nil {
		e.release(e.outcome != nil || errors.Is(e.err, crew.ErrLeaving) || e.d.life.Err() != nil)
	}
	e.d.mu.Lock()
	delete(e.d.errands, e.RunID)
	e.d.mu.Unlock()
	// With no holder, what is left is only acknowledged or turned away.
	e.err = errClosed
	for _, event := range e.inbox.take() {
		event()
	}
}

// notify hastens what the reply to the worker's next beat would say.
func (d *Dispatcher) notify(h *holder, changed terms) {
	_ = d.conn.Publish(d.names.statusOf(h.WorkerID), encode(d.statusWith(map[string]terms{h.ID: changed})))
}
