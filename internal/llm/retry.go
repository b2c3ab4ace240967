package llm

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/cenkalti/backoff/v5"
)

const (
	mostAttempts = 5
	// longestRetryAfter is the longest wait that a provider may ask for. Coming
	// back sooner than asked would be refused, so a longer one ends the retries.
	longestRetryAfter = time.Minute
)

// persist asks until the answer is something other than an outage. Its error is
// a *fault or the context's, and the draft's usage covers every attempt.
func (m *model) persist(ctx context.Context, h history, input Input) (draft, error) {
	pauses := backoff.ExponentialBackOff{InitialInterval: time.Second, Multiplier: 2, RandomizationFactor: 0.5, MaxInterval: 8 * time.Second}
	var billed Usage
	resent := false
	for attempt := 1; ; attempt++ {
		answer, failure := m.attempt(ctx, h, input)
		billed = billed.Add(answer.Usage)
		answer.Usage = billed
		switch {
		case failure == nil:
			return answer, nil
		case ctx.Err() != nil:
			return answer, context.Cause(ctx)
		case m.noRetries, failure.retry == never, failure.retry == once && resent, failure.slow && m.selfHosted, attempt == mostAttempts:
			failure.attempts = attempt
			return answer, failure
		case failure.retryAfter > longestRetryAfter:
			failure.detail = fmt.Sprintf("it asks for a wait of %s, over the limit of %s: %s", failure.retryAfter.Round(time.Second), longestRetryAfter, failure.detail)
			return answer, failure
		}
		resent = resent || failure.retry == once
		// The pause comes on top, so that workers told the same time do not return together.
		if err := m.sleep(ctx, failure.retryAfter+pauses.NextBackOff()); err != nil {
			return answer, err
		}
	}
}

func (m *model) attempt(ctx context.Context, h history, input Input) (draft, *fault) {
	ctx, cancel := context.WithTimeout(ctx, m.timeLimit)
	defer cancel()
	answer, err := h.ask(ctx, input)
	answer.Usage.Cost = m.tariff.cost(answer.Usage)

	var failure *fault
	switch {
	case err == nil:
		return answer, nil
	case ctx.Err() != nil:
		return answer, &fault{kind: Unavailable, retry: once, slow: true, detail: fmt.Sprintf("no reply within %s", m.timeLimit)}
	case errors.As(err, &failure):
		return answer, failure
	default:
		// The transport names every failure of the exchange, so the SDK could not read the reply.
		return answer, &fault{kind: Malformed, detail: err.Error()}
	}
}
