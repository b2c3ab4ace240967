package fleet

import (
	"context"
	"errors"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// spareAfter is how long an errand goes unclaimed before the server doubts that JetStream still has its ticket.
const spareAfter = 30 * time.Second

// offer keeps a ticket in the stream until stopOffer is called. If JetStream has one to redeliver, it only stands by.
func (e *errand) offer(isRedelivered bool) {
	ctx, stop := context.WithCancel(e.ctx)
	e.stopOffer = stop
	go func() {
		for patience := spareAfter; ; isRedelivered = false {
			wait := time.Second
			if isRedelivered || e.publishTicket(ctx) {
				// Most such waits are for want of a worker, and must not fill the stream.
				wait, patience = patience, min(2*patience, ticketAge/2)
			}
			select {
			case <-ctx.Done():
				return
			case <-e.ticketLost:
			case <-time.After(wait):
			}
		}
	}()
}

func (e *errand) publishTicket(ctx context.Context) (isStored bool) {
	d := e.d
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	_, err := d.js.Publish(ctx, d.names.jobs(e.Label), encode(ticket{Protocol: protocol, RunID: e.RunID}))
	if errors.Is(err, jetstream.ErrNoStreamResponse) {
		d.broken.ring()
	}
	return err == nil
}
