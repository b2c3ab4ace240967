package runner

import (
	"context"
	"errors"
	"time"

	"approxima/internal/inbox"
)

// A step judges by its last look at an inbox, and takes that to be of the moment. One that has waited
// for the server for longer than staleLook may have missed what came meanwhile, and so proves nothing.
const staleLook = 2 * time.Second

var errStaleLook = errors.New("the server was away while the inbox was read, so an email may have been missed")

// Latest implements inbox.Relay.
func (a *asker) Latest(ctx context.Context) (uint64, error) {
	got, err := a.ask(ctx, question{Mail: &mailQuestion{}})
	return got.Number, err
}

// After implements inbox.Relay.
func (a *asker) After(ctx context.Context, number uint64, recipient string) ([]inbox.Message, error) {
	look := func() (answer, error) {
		return promptly(func() (answer, error) {
			return a.ask(ctx, question{Mail: &mailQuestion{Recipient: recipient, Number: number}})
		})
	}
	got, err := look()
	if errors.Is(err, errStaleLook) {
		got, err = look()
	}
	messages := make([]inbox.Message, len(got.Letters))
	for i, l := range got.Letters {
		if messages[i] = l.Message; l.Fault != "" {
			messages[i].Fault = errors.New(l.Fault)
		}
	}
	return messages, err
}

// Expect implements inbox.Relay. It follows each look, also one over IMAP, which it cannot repeat.
func (a *asker) Expect(address, recipient string) (bool, error) {
	got, err := promptly(func() (answer, error) {
		return a.askInTime(question{Mail: &mailQuestion{Expect: &address, Recipient: recipient}})
	})
	return got.IsAlone, err
}

func promptly(ask func() (answer, error)) (answer, error) {
	began := time.Now()
	got, err := ask()
	if err == nil && time.Since(began) > staleLook {
		return answer{}, errStaleLook
	}
	return got, err
}
