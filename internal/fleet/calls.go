package fleet

import (
	"context"
	"crypto/rand"
	"time"

	"approxima/internal/crew"
)

// remindAfter is how long a call waits for its reply before it asks whether the server has it.
const remindAfter = time.Second

func (j *job) Ask(ctx context.Context, question []byte) ([]byte, error) {
	if len(question) > MaxSize {
		return nil, errTooLarge
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(j.lease, func() { cancel(context.Cause(j.lease)) })()
	answer, err := j.w.call(ctx, envelope{Kind: kindQuestion, RunID: j.RunID, Lease: j.Lease, Call: rand.Text()}, question)
	switch {
	case j.lease.Err() != nil:
		return nil, context.Cause(j.lease)
	case err != nil:
		return nil, err
	case answer.Kind == kindAnswer:
		return answer.body, nil
	case answer.Kind == kindTooLarge:
		return nil, errTooLarge
	}
	j.endLease(crew.ErrRevoked)
	return nil, crew.ErrRevoked
}

// call sends a claim or a question until some server has replied.
func (w *Worker) call(ctx context.Context, head envelope, body []byte) (letter, error) {
	head.From = w.identity.ID
	reminder := head
	reminder.Kind = kindReminder
	replies := make(chan letter, 4)
	w.mu.Lock()
	w.calls[head.Call] = replies
	w.mu.Unlock()
	defer func() {
		w.mu.Lock()
		delete(w.calls, head.Call)
		w.mu.Unlock()
	}()
	for isWholeDue := true; ctx.Err() == nil; {
		line := w.line()
		// Either may be lost, and a reminder finds that out.
		if isWholeDue {
			_ = post(ctx, w.conn, w.names.serverLetters(), head, line.key.seal(body))
		} else {
			_ = post(ctx, w.conn, w.names.serverLetters(), reminder, nil)
		}
		isWholeDue = false
		select {
		case reply := <-replies:
			if reply.Kind == kindRepeat {
				// The pause gives a new server's key time to arrive.
				isWholeDue = pause(ctx, retryWait/5)
				continue
			}
			if reply.Kind != kindAnswer {
				return reply, nil
			}
			var ok bool
			if reply.body, ok = w.line().key.open(reply.body); ok {
				return reply, nil
			}
			pause(ctx, retryWait)
		case <-line.era.Done():
		case <-time.After(remindAfter):
		case <-ctx.Done():
		}
	}
	return letter{}, context.Cause(ctx)
}

func (w *Worker) hearReply(head envelope, body []byte) {
	w.mu.Lock()
	defer w.mu.Unlock()
	select {
	case w.calls[head.Call] <- letter{head, body}:
	default:
	}
}
