package fleet

import (
	"sync"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"approxima/internal/crew"
)

// parcel is a file or an outcome, with the messages that are acknowledged once it is stored.
type parcel struct {
	body     []byte
	messages []jetstream.Msg
	isKept   bool
}

func (h *holder) dropParcels() {
	for _, p := range h.parcels {
		acknowledge(p.messages...)
	}
}

func (e *errand) deliver(h *holder, message jetstream.Msg) {
	e.inbox.add(func() {
		if e.holder == h && e.outcome == nil {
			e.unpack(h, message)
			return
		}
		e.d.mu.Lock()
		defer e.d.mu.Unlock()
		e.d.parked[h.ID] = append(e.d.parked[h.ID], message)
	})
}

func (e *errand) unpack(h *holder, message jetstream.Msg) {
	head, part, _ := readChunk(message.Data())
	p := h.parcels[head.Number]
	if p == nil {
		p = &parcel{}
		h.parcels[head.Number] = p
	}
	body, ok := extend(p.body, head, part)
	// After a gap, either an earlier server has stored the whole or the worker will send it again.
	if p.isKept || !ok {
		acknowledge(message)
		return
	}
	if p.body, p.messages = body, append(p.messages, message); len(body) < head.Size {
		return
	}
	if head.Kind == kindOutcome {
		e.outcome = &crew.Outcome{Content: body, Stored: sync.OnceFunc(func() { e.d.forget(h) })}
		h.told, e.deadline = head.Told, time.After(newsWait)
		return
	}
	if e.Keep != nil {
		e.Keep(string(body[:head.KeySize]), body[head.KeySize:])
	}
	acknowledge(p.messages...)
	*p = parcel{isKept: true}
}

// forget lets NATS and the worker drop an outcome that is stored.
func (d *Dispatcher) forget(h *holder) {
	d.mu.Lock()
	delete(d.unstored, h.ID)
	d.mu.Unlock()
	h.dropParcels()
	d.notify(h, terms{Over: true})
}
