package fleet

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

const (
	// A message leaves its stream when it is acknowledged. These bound what nobody comes for.
	ticketAge      = time.Hour
	maxTicketBytes = 32 << 20
	resultAge      = 7 * 24 * time.Hour
	maxResultBytes = 1 << 30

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
