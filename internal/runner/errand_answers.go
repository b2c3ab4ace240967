package runner

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"approxima/internal/crew"
)

func (e *errand) answer(ctx context.Context, content []byte) []byte {
	var asked question
	var given answer
	if json.Unmarshal(content, &asked) != nil {
		given.Fault = "the server could not read its worker's question"
	} else if given = e.note(asked); given.Fault == "" && (asked.Model != nil || asked.Mail != nil) {
		given = e.services.answer(ctx, asked)
		if ctx.Err() != nil && isLeaving(e.running) {
			given = answer{Again: true}
		}
	}
	encoded, err := json.Marshal(given)
	if err != nil {
		encoded, _ = json.Marshal(answer{Fault: "the server's answer cannot be sent: " + err.Error()}) // It is only text.
	}
	return encoded
}

// note stores what the holder asks it to. With the mutex held, a run is either lost before it acts or after.
func (e *errand) note(asked question) answer {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	switch {
	case e.isOver && isLeaving(e.running):
		return answer{Again: true}
	case e.isOver || !e.isHeld || asked.Grant != e.grant:
		return answer{Fault: crew.ErrRevoked.Error()}
	case asked.Acting:
		if err := e.runner.options.Store.MarkActing(context.WithoutCancel(e.running), e.job.ID); err != nil {
			e.job.stop(fmt.Errorf("%w: %w", errUnrecorded, err))
			return answer{Fault: errUnrecorded.Error()}
		}
		e.record.acted.Store(true)
		// The word of a cancellation travels apart, and may come later than this.
		return answer{IsCancelled: errors.Is(context.Cause(e.running), errCancelled)}
	case asked.SignedIn != nil:
		e.emit(*asked.SignedIn)
		if err := e.runner.options.Store.EndSignIn(context.WithoutCancel(e.running), e.job.ID); err != nil {
			e.record.warn(fmt.Sprintf("the end of its sign-in was not stored: %v", err))
		}
	case asked.SignInFailed != nil:
		e.emit(*asked.SignInFailed)
	}
	return answer{}
}
