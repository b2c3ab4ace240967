package runner

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"approxima/internal/crew"
	"approxima/internal/inbox"
	"approxima/internal/journey"
	"approxima/internal/llm"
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
		select {
		case <-time.After(askPause):
		case <-ctx.Done():
			err = ctx.Err()
		}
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
	_, err := a.askInTime(question{Acting: true})
	if err != nil {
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

// Latest implements inbox.Relay.
func (a *asker) Latest(ctx context.Context) (uint64, error) {
	got, err := a.ask(ctx, question{Mail: &mailQuestion{}})
	return got.Number, err
}

// After implements inbox.Relay.
func (a *asker) After(ctx context.Context, number uint64, recipient string) ([]inbox.Message, error) {
	got, err := a.ask(ctx, question{Mail: &mailQuestion{Recipient: recipient, Number: number}})
	messages := make([]inbox.Message, len(got.Letters))
	for i, l := range got.Letters {
		if messages[i] = l.Message; l.Fault != "" {
			messages[i].Fault = errors.New(l.Fault)
		}
	}
	return messages, err
}

// Expect implements inbox.Relay.
func (a *asker) Expect(address, recipient string) (bool, error) {
	got, err := a.askInTime(question{Mail: &mailQuestion{Expect: &address, Recipient: recipient}})
	return got.IsAlone, err
}

// relayedModel has the server make each call, so that the keys, the day's cap and the batch's budget stay there.
type relayedModel struct {
	card          modelCard
	server        *asker
	conversations atomic.Int32
}

func (m *relayedModel) Name() string { return m.card.Name }

func (m *relayedModel) Priced() bool { return m.card.Priced }

func (m *relayedModel) Start(system string, tools []llm.Tool) llm.Conversation {
	return &relayedConversation{m.server, modelQuestion{Conversation: int(m.conversations.Add(1)), IsFirst: true, System: system, Tools: tools}}
}

type relayedConversation struct {
	server *asker
	next   modelQuestion
}

func (c *relayedConversation) Send(ctx context.Context, input llm.Input) (llm.Reply, error) {
	turn := c.next
	turn.Input = input
	got, err := c.server.ask(ctx, question{Model: &turn})
	if got.ModelError != nil {
		return got.Reply, got.ModelError
	}
	if err == nil {
		c.next = modelQuestion{Conversation: turn.Conversation}
	}
	return got.Reply, err
}
