package runner

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"approxima/internal/clock"
	"approxima/internal/crew"
	"approxima/internal/journey"
)

const (
	// lateAskTime is how long a question may take once the run's time is up, or it has been stopped, as when it cleans up.
	lateAskTime = 3 * time.Second
	askPause    = 200 * time.Millisecond
)

// asker puts one order's questions to the server.
type asker struct {
	link   crew.Link
	grant  int
	job    journey.Job
	record *record
	// going ends when the run must, which stop brings about.
	going context.Context
	stop  func()
	began time.Time

	wasUnanswered atomic.Bool
}

func (a *asker) ask(ctx context.Context, q question) (answer, error) {
	q.Grant = a.grant
	encoded, err := json.Marshal(q)
	for err == nil {
		var content []byte
		var got answer
		if content, err = a.link.Ask(ctx, encoded); err != nil {
			break
		}
		switch err := json.Unmarshal(content, &got); {
		case err != nil:
			return answer{}, errors.New("the server's answer could not be read")
		case got.Fault != "":
			return got, errors.New(got.Fault)
		case !got.Again:
			return got, nil
		}
		err = clock.Sleep(ctx, askPause)
	}
	a.wasUnanswered.Store(true)
	return answer{}, fmt.Errorf("the server did not answer its worker: %w", err)
}

// askInTime waits for as long as the journey may take.
func (a *asker) askInTime(q question) (answer, error) {
	deadline := a.began.Add(a.job.Journey.Limits.Or(journey.DefaultLimits).Time)
	if time.Now().After(deadline) {
		deadline = time.Now().Add(lateAskTime)
	}
	ctx, cancel := context.WithDeadline(context.WithoutCancel(a.going), deadline)
	defer cancel()
	defer context.AfterFunc(a.going, func() { time.AfterFunc(lateAskTime, cancel) })()
	return a.ask(ctx, q)
}

// permit returns once the server has stored that the run acts. Failing that, the run stops and can start again.
func (a *asker) permit() error {
	got, err := a.askInTime(question{Acting: true})
	if err != nil || got.IsCancelled {
		a.stop()
	}
	return err
}

func (a *asker) tellOfSignIn(event journey.Event) {
	var q question
	switch event := event.(type) {
	case journey.SignedIn:
		q.SignedIn = &event
	case journey.SignInFailed:
		// A worker that is stopping learns nothing of the password.
		event.Submitted = event.Submitted && (a.going.Err() == nil || event.Status == journey.Failed)
		q.SignInFailed = new(redacted(a.record.redactor, event))
	}
	if _, err := a.askInTime(q); err != nil && a.going.Err() == nil {
		a.record.warn(fmt.Sprintf("the server has not heard how its sign-in went: %v", err))
	}
}
