package fleet

import (
	"time"
)

// resendAfter is how long a server may go on waiting for an outcome that was sent, before it is sent again.
const resendAfter = 30 * time.Second

func (j *job) Keep(key string, content []byte) {
	if len(content) > MaxSize {
		j.w.Log.Error("dropped a run's file", "run", j.RunID, "file", key, "error", errTooLarge)
		return
	}
	j.outbox.add(letter{envelope{Kind: kindFile, KeySize: len(key)}, append([]byte(key), content...)})
}

// sendParcels puts the files and then the outcome in the stream. It keeps them until the server has stored
// the outcome, and sends them all again after a break, since NATS may have come back without them.
func (j *job) sendParcels() {
	w := j.w
	var parcels []letter
	var stopping <-chan struct{}
	next, era := 0, w.line().era
	for j.lease.Err() == nil {
		parcels = append(parcels, j.outbox.take()...)
		line := w.line()
		if line.era != era {
			next, era = 0, line.era
		}
		if next == len(parcels) {
			select {
			case <-j.outbox.filled:
			case <-era.Done():
			case <-j.unreceived:
				next = 0
			case <-j.lease.Done():
			case <-stopping:
				return
			}
			continue
		}
		if !j.publish(line, parcels[next], next) {
			continue
		}
		if parcels[next].Kind == kindOutcome && stopping == nil {
			stopping = w.life.Done()
			j.ticket.retire()
			j.freeSlot()
		}
		next++
	}
}

// publish tries each chunk until it is stored, or the era or the lease ends.
func (j *job) publish(line line, p letter, number int) bool {
	w := j.w
	p.RunID, p.Lease, p.Number = j.RunID, j.Lease, int64(number)
	for message := range chunks(w.conn, p.envelope, p.body) {
		for attempt := 1; ; attempt++ {
			ctx, cancel := within(j.lease, line.era, requestTimeout)
			_, err := w.js.Publish(ctx, w.names.results(), message)
			cancel()
			if err == nil {
				break
			}
			if attempt == 10 && w.conn.IsConnected() {
				w.Log.Warn("cannot put a run's results in JetStream, and will keep trying", "run", j.RunID, "error", err)
			}
			if !pause(j.lease, retryWait) || line.era.Err() != nil {
				return false
			}
		}
	}
	return true
}
