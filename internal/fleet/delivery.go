package fleet

import (
	"context"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// delivery is a ticket in a worker's hands. Any reply to it may be lost, and JetStream then redelivers it.
type delivery struct {
	message jetstream.Msg
	// session is the one in which it came.
	session context.Context
}

// reply says nothing after a reconnection: if NATS has come back without its store, the same number is now another run's ticket.
func (d delivery) reply(send func() error) {
	if d.session.Err() == nil {
		_ = send()
	}
}

func (d delivery) keep()   { d.reply(d.message.InProgress) }
func (d delivery) retire() { d.reply(d.message.Ack) }

// handOn does nothing once the ticket is retired.
func (d delivery) handOn() { d.reply(d.message.Nak) }

// postpone is brief at first, since the errand's holder may be dead and about to count as lost. A spare ticket comes ever less often.
func (d delivery) postpone(longest time.Duration) {
	wait := longest
	if about, err := d.message.Metadata(); err == nil {
		wait = min(wait, time.Duration(about.NumDelivered)*retryWait) //nolint:gosec // It counts one ticket's deliveries.
	}
	d.reply(func() error { return d.message.NakWithDelay(wait) })
}
