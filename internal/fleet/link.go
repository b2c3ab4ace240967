package fleet

import (
	"bytes"
	"context"
	"crypto/rand"
	"time"

	"approxima/internal/crew"
)

// remindAfter is how long a call waits for its reply before it asks whether the server has it.
const remindAfter = time.Second

func (j *job) IsWatched() bool { return j.isWatched.Load() }

func (j *job) Keep(key string, content []byte) {
	if len(content) > MaxSize {
		j.w.Log.Error("dropped a run's file", "run", j.RunID, "file", key, "error", errTooLarge)
		return
	}
	j.outbox.add(letter{envelope{Kind: kindFile, KeySize: len(key)}, append([]byte(key), content...)})
}

func (j *job) Tell(news []byte) {
	if len(news) <= MaxSize && j.untold.Load() < maxNewsBacklog {
		j.untold.Add(int64(len(news)))
		j.news.add(bytes.Clone(news))
	}
}

// sendNews sends in the background. finish waits a while for the rest to go, and gives the number of the last that went.
func (j *job) sendNews() (finish func() int64) {
	w := j.w
	ctx, cancel := context.WithCancel(j.lease)
	finishing, last := make(chan struct{}), make(chan int64)
	go func() {
		var number, told int64
		for isLast := false; !isLast; {
			select {
			case <-j.news.filled:
			case <-finishing:
				isLast = true
			}
			for _, news := range j.news.take() {
				number++
				head := envelope{Kind: kindNews, From: w.identity.ID, RunID: j.RunID, Lease: j.Lease, Number: number}
				if ctx.Err() == nil && post(ctx, w.conn, w.names.serverLetters(), head, w.line().key.seal(news)) == nil {
					told = number
				}
				j.untold.Add(-int64(len(news)))
			}
		}
		last <- told
	}()
	return func() int64 {
		defer cancel()
		defer time.AfterFunc(requestTimeout, cancel).Stop()
		close(finishing)
		return <-last
	}
}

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
