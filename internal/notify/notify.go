// Package notify tells people how a suite's run ended, by email and webhook. It works from
// the database alone, so no run waits for it and a restart loses nothing.
package notify

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"strings"
	"sync"
	"time"

	"approxima/internal/catalog"
	"approxima/internal/workspace"
	"approxima/store"
)

const (
	// pulse is how often the database and the clock are read.
	pulse = 500 * time.Millisecond
	// grace is how long a shutdown lets attempts go on, since one that is cut off may arrive twice.
	grace = time.Second
)

// Options configure a Notifier. Workspace and URL are required.
type Options struct {
	Workspace *workspace.Workspace
	// URL is the dashboard's address in links.
	URL string
	// Now is the clock. Left out, it is time.Now.
	Now func() time.Time
	// Log is told of deliveries that fail. Left out, it is the default logger.
	Log *slog.Logger
}

// Notifier makes deliveries and sends them. One at a time may serve a database.
type Notifier struct {
	options Options
	store   *store.Store
	woken   chan struct{}
	sending sync.WaitGroup

	// mutex guards busy, which has the id of the delivery that is being sent in each lane.
	mutex sync.Mutex
	busy  map[lane]string
}

// New sends nothing until Serve.
func New(options Options) *Notifier {
	if options.Now == nil {
		options.Now = time.Now
	}
	options.URL, options.Log = strings.TrimRight(options.URL, "/"), cmp.Or(options.Log, slog.Default())
	return &Notifier{options: options, store: options.Workspace.Store(), woken: make(chan struct{}, 1), busy: map[lane]string{}}
}

// Serve works until ctx ends. What is then unsent stays for the next start.
func (n *Notifier) Serve(ctx context.Context) {
	attempts, cutOff := context.WithCancel(context.WithoutCancel(ctx))
	defer cutOff()
	lastFault := ""
	for ctx.Err() == nil {
		if err := errors.Join(n.settleEnded(ctx), n.sendDue(attempts)); err == nil {
			lastFault = ""
		} else if ctx.Err() == nil && err.Error() != lastFault {
			lastFault = err.Error()
			n.options.Log.Warn("notifications cannot be sent, and are tried again", "error", err)
		}
		select {
		case <-time.After(pulse):
		case <-n.woken:
		case <-ctx.Done():
		}
	}
	defer time.AfterFunc(grace, cutOff).Stop()
	n.sending.Wait()
}

func (n *Notifier) wake() {
	select {
	case n.woken <- struct{}{}:
	default:
	}
}

// Test queues a test message to every recipient of a suite. Each is tried once.
func (n *Notifier) Test(ctx context.Context, suiteID string) (deliveries []catalog.Delivery, err error) {
	defer n.wake()
	err = n.store.Atomically(ctx, func(s *store.Store) error {
		suite, err := s.Suite(ctx, suiteID)
		if err != nil {
			return err
		}
		if len(suite.Notify) == 0 {
			return catalog.Refused("This suite notifies no one. Edit it, and add a notification.")
		}
		app, err := s.App(ctx, suite.AppID)
		if err != nil {
			return err
		}
		test := summary{
			Test: true, App: named{app.ID, short(app.Name, nameLetters)}, Suite: named{suite.ID, short(suite.Name, nameLetters)},
			Environment: cmp.Or(suite.Environment, app.Environments[0].Name), EndedAt: n.now(), URL: n.options.URL + "/suites/" + suite.ID,
		}
		deliveries, err = n.queue(ctx, s, test, suite.Notify)
		return err
	})
	return deliveries, err
}

// Retry has a delivery that has not arrived tried at once, and then for as long as a new one.
func (n *Notifier) Retry(ctx context.Context, id string) (catalog.Delivery, error) {
	defer n.wake()
	n.mutex.Lock()
	defer n.mutex.Unlock()
	delivery, err := n.store.Delivery(ctx, id)
	switch {
	case err != nil:
		return delivery, err
	case delivery.State == catalog.Delivered:
		return delivery, catalog.Refused("This message has been delivered, so it is not sent again.")
	case delivery.State == catalog.Pending && n.busy[laneOf(delivery)] == id:
		return delivery, nil
	}
	delivery.State, delivery.Attempts, delivery.Error = catalog.Pending, 0, ""
	delivery.QueuedAt, delivery.NextAt, delivery.EndedAt = n.now(), n.now(), time.Time{}
	return delivery, n.store.UpdateDelivery(ctx, delivery)
}

// now is as precise as a time that was stored and read back.
func (n *Notifier) now() time.Time { return n.options.Now().UTC().Truncate(time.Millisecond) }
