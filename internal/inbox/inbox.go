// Package inbox gives a journey the email that arrives while it runs, from an SMTP catcher of its own or over IMAP.
package inbox

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
)

// Mailbox is where messages arrive.
type Mailbox interface {
	// Latest is a number that only messages still to come will exceed.
	Latest(ctx context.Context) (uint64, error)
	// After has the later messages to a recipient, oldest first.
	After(ctx context.Context, number uint64, recipient string) ([]Message, error)
}

// DialIMAP is set by the subpackage, so that only the program links it. It also returns what ends the session.
var DialIMAP func(ctx context.Context, address string) (Mailbox, func(), error)

// Watch is one run's view of a mailbox. One goroutine at a time may use it.
type Watch struct {
	address string
	mailbox Mailbox
	hangUp  func()
	since   uint64
	taken   map[string][]uint64
	// isShared says of each expected recipient whether another run has expected it at the same time. watching guards it.
	isShared map[string]bool
}

var watching = struct {
	sync.Mutex
	all map[*Watch]bool
}{all: map[*Watch]bool{}}

// Open starts to watch a catcher of this process, or an IMAP folder. Close the watch when done.
func Open(ctx context.Context, address string, isIMAP bool) (*Watch, error) {
	w := &Watch{address: address, hangUp: func() {}, taken: map[string][]uint64{}, isShared: map[string]bool{}}
	var err error
	if isIMAP {
		if w.mailbox, w.hangUp, err = DialIMAP(ctx, address); err != nil {
			return nil, err
		}
	} else if catcher, isListening := catchers.Load(address); isListening {
		w.mailbox, _ = catcher.(Mailbox)
	} else {
		return nil, errors.New("there is no inbox. Start Approxima with --inbox 127.0.0.1:1025 and have the app send its mail there, or give the step an IMAP inbox")
	}
	if w.since, err = w.mailbox.Latest(ctx); err != nil {
		w.hangUp()
		return nil, err
	}
	watching.Lock()
	defer watching.Unlock()
	watching.all[w] = true
	return w, nil
}

// Close ends the watch.
func (w *Watch) Close() {
	w.hangUp()
	watching.Lock()
	defer watching.Unlock()
	delete(watching.all, w)
}

// Expect makes known that the run reads a recipient's mail, and reports whether it is alone in that.
func (w *Watch) Expect(recipient string) bool {
	recipient = strings.ToLower(recipient)
	watching.Lock()
	defer watching.Unlock()
	isShared := w.isShared[recipient]
	for other := range watching.all {
		if _, expects := other.isShared[recipient]; expects && other != w && other.address == w.address {
			isShared, other.isShared[recipient] = true, true
		}
	}
	w.isShared[recipient] = isShared
	return !isShared
}

// New has the messages to a recipient that have come since the watch began and have not been taken.
func (w *Watch) New(ctx context.Context, recipient string) ([]Message, error) {
	recipient = strings.ToLower(recipient)
	messages, err := w.mailbox.After(ctx, w.since, recipient)
	if !w.Expect(recipient) {
		return nil, fmt.Errorf("another journey reads the mail of %s at the same time, so a message may be either's. Give each its own address, such as $RANDOM_EMAIL, or run with --workers 1", recipient)
	}
	return slices.DeleteFunc(messages, func(m Message) bool { return slices.Contains(w.taken[recipient], m.Number) }), err
}

// Take keeps a message from the steps that follow.
func (w *Watch) Take(m Message, recipient string) {
	recipient = strings.ToLower(recipient)
	w.taken[recipient] = append(w.taken[recipient], m.Number)
}
