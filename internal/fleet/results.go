package fleet

import (
	"strings"
	"sync"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"approxima/internal/crew"
)

// resumeTime is how long a new server has to take up the leases of the last.
const resumeTime = time.Minute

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

func (d *Dispatcher) readResult(message jetstream.Msg) {
	head, _, ok := readChunk(message.Data())
	if !ok || head.Kind == kindMarker {
		if ok && head.From == d.id {
			d.judge(pulse(head.Number))
		}
		acknowledge(message)
		return
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if e := d.errands[head.RunID]; e != nil && e.holder != nil && e.holder.ID == head.Lease {
		e.deliver(e.holder, message)
	} else if d.isOver(head.RunID, head.Lease) {
		acknowledge(message)
	} else {
		d.parked[head.Lease] = append(d.parked[head.Lease], message)
	}
}

// isOver says of a lease that no errand has now whether none ever will. It needs the lock.
func (d *Dispatcher) isOver(runID, lease string) bool {
	if d.unstored[lease] {
		return false
	}
	return strings.HasPrefix(lease, d.id) || d.spent[lease] || d.errands[runID] != nil || time.Since(d.since) > resumeTime
}

// dropUnclaimed needs the lock.
func (d *Dispatcher) dropUnclaimed() {
	for lease, messages := range d.parked {
		head, _, _ := readChunk(messages[0].Data())
		if e := d.errands[head.RunID]; (e == nil || e.holder == nil || e.holder.ID != lease) && d.isOver(head.RunID, lease) {
			acknowledge(messages...)
			delete(d.parked, lease)
		}
	}
}

// acknowledge may fail, and then the message comes again and is known for a duplicate.
func acknowledge(messages ...jetstream.Msg) {
	for _, message := range messages {
		_ = message.Ack()
	}
}
