package fleet

import (
	"bytes"
	"context"
	"encoding/json"
	"time"

	"github.com/nats-io/nats.go"

	"approxima/internal/crew"
)

const (
	// maxBeatInterval is also the longest that a worker takes to learn that somebody is watching.
	maxBeatInterval = time.Second
	// A beat is never chunked. These are the bytes that it may need, and those for each slot.
	beatRoom = 1024
	holdRoom = 256
)

func (w *Worker) keepBeating(ctx context.Context) {
	for {
		w.sendBeat(false)
		select {
		case <-ctx.Done():
			return
		case <-w.beatNow:
		case <-time.After(min(w.line().timeout/5, maxBeatInterval)):
		}
	}
}

func (w *Worker) sendBeat(isGoodbye bool) {
	var due []*job
	w.mu.Lock()
	w.beats++
	sent := beat{
		identity: w.identity, Number: w.beats, Key: w.keys.public[:], Labels: w.Labels, Slots: w.Slots,
		Ended: w.ended, Since: w.since, Draining: w.intake.Err() != nil, Goodbye: isGoodbye,
	}
	for j := range w.jobs {
		sent.Holds = append(sent.Holds, j.hold)
		if !j.Done && time.Since(j.extendedAt) > w.timeout/3 {
			j.extendedAt = time.Now()
			due = append(due, j)
		}
	}
	w.mu.Unlock()
	// Either may be lost: the next beat follows, and a ticket that is redelivered waits for its holder.
	_ = w.conn.PublishRequest(w.names.beats(), w.names.statusOf(w.identity.ID), encode(sent))
	for _, j := range due {
		j.ticket.keep()
	}
}

func (w *Worker) noteAlone() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.isAlone {
		w.isAlone = true
		w.Log.Warn("waiting for a server with the same --nats and --nats-prefix", "prefix", string(w.names))
	}
}

func (w *Worker) hearStatus(message *nats.Msg) {
	// With no server, NATS itself sends an empty reply.
	if len(message.Data) == 0 {
		w.noteAlone()
		return
	}
	// Another version's status may not fit, and still fills Refused.
	var heard status
	err := json.Unmarshal(message.Data, &heard)
	if heard.Refused != "" {
		w.stop(refusal(heard.Refused))
		return
	}
	if err != nil || len(heard.Key) != len(w.keys.public) || heard.Timeout < MinWorkerTimeout {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	isNew := !bytes.Equal(heard.Key, w.serverKey)
	if isNew {
		w.serverKey, w.key, w.timeout = heard.Key, w.keys.sharedWith(heard.Key), heard.Timeout
		w.beginEra()
		w.beatNow.ring()
	}
	if isNew || w.isAlone {
		w.isAlone = false
		w.Log.Info("joined the server", "worker", w.identity.Name)
	}
	for j := range w.jobs {
		now, ok := heard.Leases[j.Lease]
		switch {
		case !ok:
		case now.Over:
			j.endLease(crew.ErrRevoked)
		case now.Cancelled:
			j.cancel(context.Canceled)
		default:
			j.isWatched.Store(now.Watched)
			if j.Done && time.Since(j.sentAt) > resendAfter {
				j.sentAt = time.Now()
				j.unreceived.ring()
			}
		}
	}
}
