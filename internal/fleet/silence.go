package fleet

import (
	"time"
)

// reconnectionTime is added to the lease time when the server starts or reconnects, since workers come back after it.
const reconnectionTime = 2 * time.Second

// pulse is a time, counted in messages that the server has sent itself through NATS and had back promptly.
// It stands still while the server is cut off, frozen or behind with the beats, whether or not the client has noticed.
type pulse int64

type pulseClock struct {
	interval       time.Duration
	timeout        pulse
	sent, returned int64
	now            pulse
	// countsFrom is the earliest that a silence can have begun.
	countsFrom pulse
}

func newPulseClock(timeout time.Duration) pulseClock {
	interval := min(timeout/10, 250*time.Millisecond)
	clock := pulseClock{interval: interval, timeout: pulse(timeout / interval)}
	clock.allowReconnection()
	return clock
}

func (c *pulseClock) allowReconnection() { c.countsFrom = c.now + pulse(reconnectionTime/c.interval) }

// hear moves the clock, unless the pulse is a duplicate, or has been so long under way that beats may be overdue for the same reason.
func (c *pulseClock) hear(number int64) (hasMoved bool) {
	if number <= c.returned || c.sent-number > int64(c.timeout/4) {
		return false
	}
	c.returned = number
	c.now++
	return true
}

func (c *pulseClock) isSilent(heardAt, at pulse) bool {
	return at-max(heardAt, c.countsFrom) > c.timeout
}

func (d *Dispatcher) sendPulses() {
	for pause(d.life, d.clock.interval) {
		d.mu.Lock()
		d.clock.sent++
		sent := beat{identity: identity{ID: d.id}, Pulse: true, Number: d.clock.sent, Since: d.since}
		d.mu.Unlock()
		_ = d.conn.Publish(d.names.beats(), encode(sent)) // Its loss is what it measures.
	}
}

func (d *Dispatcher) hearPulse(heard beat) {
	if heard.ID != d.id {
		// Two servers that started at once, or while apart, meet here. The later gives way.
		if heard.Since.Before(d.since) && time.Since(d.since) > time.Second {
			d.Log.Error("this server has stopped handing out runs", "error", d.rivalError())
			d.end(d.rivalError())
			d.conn.Close()
		}
		return
	}
	if marker, isNeeded := d.advance(heard.Number); isNeeded {
		_ = d.conn.Publish(d.names.results(), encode(marker)) // The next pulse sends another.
	}
}

// advance moves the clock. A silent holder is not lost yet, as its outcome may be in the stream:
// it is judged when a marker, sent now, has come through behind whatever is there.
func (d *Dispatcher) advance(number int64) (marker envelope, isNeeded bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if !d.clock.hear(number) {
		return envelope{}, false
	}
	d.forgetSilent()
	d.dropUnclaimed()
	for _, e := range d.errands {
		if d.isLost(e.holder, d.clock.now) {
			return envelope{Kind: kindMarker, From: d.id, Number: int64(d.clock.now)}, true
		}
	}
	return envelope{}, false
}

// isLost needs the lock.
func (d *Dispatcher) isLost(h *holder, at pulse) bool {
	return h != nil && (d.clock.isSilent(h.heardAt, at) || h.hasLeft && h.heardAt < at)
}

// abandon spares the errands of a worker that has said goodbye the wait. It needs the lock.
func (d *Dispatcher) abandon(workerID string) {
	for _, e := range d.errands {
		if h := e.holder; h != nil && h.WorkerID == workerID {
			h.hasLeft, h.heardAt = true, d.clock.now
		}
	}
}

// judge tells each errand whose holder was lost by the time of a marker.
func (d *Dispatcher) judge(at pulse) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, e := range d.errands {
		if h := e.holder; d.isLost(h, at) {
			e.inbox.add(func() { e.lose(h, at) })
		}
	}
}
