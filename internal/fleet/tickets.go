package fleet

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

const (
	pullTime = 30 * time.Second
	// maxPullers is how many workers can wait on one label. JetStream's default is 512.
	maxPullers = 100_000
)

// takeTickets asks for one of a label's tickets whenever a slot is free.
func (w *Worker) takeTickets(label string, work *sync.WaitGroup) {
	var consumer jetstream.Consumer
	var madeIn context.Context
	for failures := 0; w.awaitBusyBelow(w.intake, w.Slots); {
		line := w.line()
		// A ticket on its way to a pull that is cut short waits out the lease time. So a pull
		// outlasts a change of server and the start of a drain, and take hands back what it cannot use.
		ctx, cancel := within(w.life, line.session, pullTime)
		var message jetstream.Msg
		var err error
		switch {
		case line.key == nil:
			select {
			case <-ctx.Done():
			case <-line.era.Done():
			}
		case madeIn != line.era:
			if consumer, err = w.consumerOf(ctx, label, line.timeout); err == nil {
				madeIn = line.era
			}
		default:
			message, err = consumer.Next(jetstream.FetchContext(ctx))
		}
		hasFailed := err != nil && ctx.Err() == nil && !errors.Is(err, nats.ErrTimeout)
		cancel()
		if message != nil {
			w.take(delivery{message, line.session}, work)
		}
		if !hasFailed {
			failures = 0
			continue
		}
		// A few are usual while NATS restarts.
		if failures++; failures == 10 && w.conn.IsConnected() {
			w.Log.Warn("cannot take jobs from JetStream, and will keep trying", "label", label, "error", err)
		}
		madeIn = nil
		pause(w.intake, min(time.Duration(failures)*retryWait, 2*time.Second))
	}
}

func (w *Worker) consumerOf(ctx context.Context, label string, timeout time.Duration) (jetstream.Consumer, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	return w.js.CreateOrUpdateConsumer(ctx, w.names.jobStream(), jetstream.ConsumerConfig{
		Durable: queueOf(label), FilterSubject: w.names.jobs(label),
		AckPolicy: jetstream.AckExplicitPolicy, AckWait: timeout, MaxAckPending: -1, MaxWaiting: maxPullers,
	})
}

// take starts a ticket's job.
func (w *Worker) take(delivered delivery, work *sync.WaitGroup) {
	var offered ticket
	if json.Unmarshal(delivered.message.Data(), &offered) != nil || offered.Protocol != protocol {
		// The server speaks this worker's protocol, so the ticket is an earlier server's.
		delivered.retire()
		return
	}
	w.mu.Lock()
	// Another label's ticket may have taken the last slot.
	if w.busy >= w.Slots || w.intake.Err() != nil {
		w.mu.Unlock()
		delivered.handOn()
		return
	}
	j := w.newJob(delivered, hold{RunID: offered.RunID, Claim: rand.Text()})
	w.busy++
	w.jobs[j] = true
	w.mu.Unlock()
	work.Go(j.run)
}
