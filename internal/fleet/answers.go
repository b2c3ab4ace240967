package fleet

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"approxima/internal/crew"
)

// maxNewsBacklog is the most bytes of one errand's news that wait, at either end, before more is dropped.
const maxNewsBacklog = 64 << 20

// reply is kept while its lease lasts, so that a call that comes twice is answered once. It has no kind until it is ready.
type reply struct {
	kind      kind
	body      []byte
	isSending atomic.Bool
}

// route passes a worker's letter to its errand. A call that gets no reply is made again.
func (d *Dispatcher) route(head envelope, sealed []byte) {
	d.mu.Lock()
	defer d.mu.Unlock()
	m, e := d.members[head.From], d.errands[head.RunID]
	switch {
	case m == nil:
	case e != nil && head.Kind == kindNews:
		if e.unheard.Load() < maxNewsBacklog {
			e.unheard.Add(int64(len(sealed)))
			e.inbox.add(func() { e.hear(head, m.key, sealed) })
		}
	case e != nil && head.Lease == "":
		worker := m.beat
		e.inbox.add(func() { e.considerClaim(head, worker) })
	case e != nil:
		e.inbox.add(func() { e.considerQuestion(head, m.key, sealed) })
	case head.Kind == kindNews:
	// The ticket of a run that is not dispatched yet can go, since Dispatch offers its own.
	case head.Lease == "" || d.isOver(head.RunID, head.Lease):
		go d.say(head.From, kindOver, head.Call)
	}
}

// say sends a reply that has no body.
func (d *Dispatcher) say(workerID string, what kind, call string) {
	_ = post(d.life, d.conn, d.names.lettersTo(workerID), envelope{Kind: what, Call: call}, nil)
}

func (e *errand) holderOf(head envelope) *holder {
	if h := e.holder; h != nil && h.ID == head.Lease && h.WorkerID == head.From {
		return h
	}
	return nil
}

func (e *errand) hear(head envelope, key *sharedKey, sealed []byte) {
	e.unheard.Add(-int64(len(sealed)))
	h := e.holderOf(head)
	if h == nil || head.Number <= h.heard {
		return
	}
	bundle, ok := key.open(sealed)
	if !ok {
		return
	}
	h.heard = head.Number
	for news := range unbundled(bundle) {
		if e.Hear != nil {
			e.Hear(news)
		}
	}
}

func (e *errand) considerClaim(head envelope, worker beat) {
	switch h := e.holder; {
	case h != nil && h.WorkerID == worker.ID && h.claim == head.Call:
		e.send(h, head.Call)
	// A claim whose lease has been revoked hands its ticket on.
	case h != nil, slices.Contains(e.claims, head.Call):
		e.d.say(worker.ID, kindTaken, head.Call)
	// The run may be dispatched again at once, and this may be its new ticket.
	case e.err != nil || e.ctx.Err() != nil:
	// The ticket is from before the run's label was changed.
	case e.Label != "" && !slices.Contains(worker.Labels, e.Label):
		e.d.say(worker.ID, kindOver, head.Call)
	// A reminder says as much as its claim.
	default:
		e.grant(head.Call, worker.identity)
	}
}

func (e *errand) considerQuestion(head envelope, key *sharedKey, sealed []byte) {
	h := e.holderOf(head)
	if h == nil {
		e.d.mu.Lock()
		isOver := e.d.isOver(head.RunID, head.Lease)
		e.d.mu.Unlock()
		if isOver {
			e.d.say(head.From, kindOver, head.Call)
		}
		return
	}
	if h.calls[head.Call] != nil {
		e.send(h, head.Call)
		return
	}
	// A reminder has no body, and a question for the last server does not open.
	question, ok := key.open(sealed)
	if !ok {
		e.d.say(head.From, kindRepeat, head.Call)
		return
	}
	// A holder that asks has its order, which is large and secret.
	delete(h.calls, h.claim)
	r := &reply{}
	h.calls[head.Call] = r
	h.answering.Go(func() {
		answer := e.Answer(h.ctx, question)
		e.inbox.add(func() {
			if r.kind, r.body = kindAnswer, answer; len(answer) > MaxSize {
				r.kind, r.body = kindTooLarge, nil
			}
			if e.holder == h && !errors.Is(context.Cause(e.ctx), crew.ErrLeaving) {
				e.send(h, head.Call)
			}
		})
	})
}

// send posts a reply, if it is ready and not on its way.
func (e *errand) send(h *holder, call string) {
	d, r := e.d, h.calls[call]
	d.mu.Lock()
	m := d.members[h.WorkerID]
	d.mu.Unlock()
	if m == nil || r == nil || r.kind == "" || r.isSending.Swap(true) {
		return
	}
	head := envelope{Kind: r.kind, Call: call, Lease: h.ID, Watched: e.isWatched()}
	go func() {
		defer r.isSending.Store(false)
		_ = post(h.ctx, d.conn, d.names.lettersTo(h.WorkerID), head, m.key.seal(r.body))
	}()
}
