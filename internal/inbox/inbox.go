// Package inbox gives a journey the email that arrives while it runs, from an SMTP catcher of its own or over IMAP.
package inbox

import (
	"context"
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
	// relay may be nil. relayFault is why it did not answer the last Expect.
	relay      Relay
	relayFault error
	since      uint64
	taken      map[string][]uint64
	// isShared says of each expected recipient whether another run has expected it at the same time. watching guards it.
	isShared map[string]bool
}

var watching = struct {
	sync.Mutex
	all map[*Watch]bool
}{all: map[*Watch]bool{}}

// OpenThrough starts to watch an IMAP folder, or a catcher: the relay's or, with none, this process's. Close the watch when done.
func OpenThrough(ctx context.Context, relay Relay, address string, isIMAP bool) (w *Watch, err error) {
	switch w = newWatch(address, relay); {
	case isIMAP:
		w.mailbox, w.hangUp, err = DialIMAP(ctx, address)
	case relay != nil:
		w.mailbox = relay
	default:
		w.mailbox, err = Caught(address)
	}
	if err != nil {
		return nil, err
	}
	if w.since, err = w.mailbox.Latest(ctx); err != nil {
		w.hangUp()
		return nil, err
	}
	if relay == nil {
		w.register()
	}
	return w, nil
}

func newWatch(address string, relay Relay) *Watch {
	return &Watch{address: address, relay: relay, hangUp: func() {}, taken: map[string][]uint64{}, isShared: map[string]bool{}}
}

func (w *Watch) register() {
	watching.Lock()
	defer watching.Unlock()
	watching.all[w] = true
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
	if w.relay != nil {
		var isAlone bool
		if isAlone, w.relayFault = w.relay.Expect(w.address, recipient); w.relayFault == nil && !isAlone {
			w.isShared[recipient] = true
		}
		return !w.isShared[recipient]
	}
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
	if w.relayFault != nil {
		return nil, w.relayFault
	}
	return slices.DeleteFunc(messages, func(m Message) bool { return slices.Contains(w.taken[recipient], m.Number) }), err
}

// Take keeps a message from the steps that follow.
func (w *Watch) Take(m Message, recipient string) {
	recipient = strings.ToLower(recipient)
	w.taken[recipient] = append(w.taken[recipient], m.Number)
}
