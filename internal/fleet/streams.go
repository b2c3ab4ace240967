package fleet

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

const (
	// A message leaves its stream when it is acknowledged. These bound what nobody comes for.
	ticketAge      = time.Hour
	maxTicketBytes = 32 << 20
	resultAge      = 7 * 24 * time.Hour
	maxResultBytes = 1 << 30

	// resumeTime is how long a new server has to take up the leases of the last.
	resumeTime = time.Minute

	resultReader = "server"
)

// openStreams makes what is missing, and reads the results from the first that is not acknowledged.
func (d *Dispatcher) openStreams(ctx context.Context) (jetstream.ConsumeContext, error) {
	for _, config := range []jetstream.StreamConfig{
		{Name: d.names.jobStream(), Subjects: []string{d.names.allJobs()}, MaxAge: ticketAge, MaxBytes: maxTicketBytes},
		// When this one is full, workers wait.
		{Name: d.names.resultStream(), Subjects: []string{d.names.results()}, MaxAge: resultAge, MaxBytes: maxResultBytes, Discard: jetstream.DiscardNew},
	} {
		config.Retention = jetstream.WorkQueuePolicy
		// One that exists is left as it is, so that an operator can give it replicas or other limits.
		_, err := d.js.Stream(ctx, config.Name)
		if errors.Is(err, jetstream.ErrStreamNotFound) {
			_, err = d.js.CreateStream(ctx, config)
		}
		if err != nil {
			return nil, fmt.Errorf("making the stream %s, which needs %d MB of JetStream's file store: %w", config.Name, config.MaxBytes>>20, err)
		}
	}
	// A new consumer gives at once, and in order, what the old one would redeliver late and out of order.
	if err := d.js.DeleteConsumer(ctx, d.names.resultStream(), resultReader); err != nil && !errors.Is(err, jetstream.ErrConsumerNotFound) {
		return nil, fmt.Errorf("replacing the reader of results: %w", err)
	}
	consumer, err := d.js.CreateOrUpdateConsumer(ctx, d.names.resultStream(), jetstream.ConsumerConfig{
		Durable: resultReader, AckPolicy: jetstream.AckExplicitPolicy, AckWait: resultAge, MaxAckPending: -1,
	})
	if err != nil {
		return nil, fmt.Errorf("making the reader of results: %w", err)
	}
	return consumer.Consume(d.readResult, jetstream.PullMaxMessages(64), jetstream.PullExpiry(10*time.Second),
		jetstream.ConsumeErrHandler(func(jetstream.ConsumeContext, error) { d.broken.ring() }))
}

// mendStreams starts afresh after any break, since NATS may have come back with all, some or none of its store.
func (d *Dispatcher) mendStreams(reader jetstream.ConsumeContext) {
	for {
		select {
		case <-d.life.Done():
			reader.Stop()
			return
		case <-d.broken:
		}
		reader.Stop()
		for isReported := false; ; {
			if !pause(d.life, retryWait) {
				return
			}
			if !d.conn.IsConnected() {
				continue
			}
			select {
			case <-d.broken:
			default:
			}
			var err error
			if reader, err = d.openStreams(d.life); err == nil {
				break
			}
			if !isReported && d.life.Err() == nil {
				d.Log.Warn("cannot use JetStream, and will keep trying", "error", err)
				isReported = true
			}
		}
		d.mu.Lock()
		for _, e := range d.errands {
			e.ticketLost.ring()
		}
		d.mu.Unlock()
		_ = d.conn.Publish(d.names.summons(), nil) // It only hastens the next beats.
	}
}

// offer keeps a ticket in the stream until ctx ends.
func (d *Dispatcher) offer(ctx context.Context, e *errand) {
	for {
		wait := ticketAge / 2
		publishCtx, cancel := context.WithTimeout(ctx, requestTimeout)
		_, err := d.js.Publish(publishCtx, d.names.jobs(e.Label), encode(ticket{Protocol: protocol, RunID: e.RunID}))
		cancel()
		if err != nil {
			wait = time.Second
		}
		if errors.Is(err, jetstream.ErrNoStreamResponse) {
			d.broken.ring()
		}
		select {
		case <-ctx.Done():
			return
		case <-e.ticketLost:
		case <-time.After(wait):
		}
	}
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
