package notify

import (
	"context"
	"errors"
	"slices"
	"time"

	"approxima/internal/catalog"
	"approxima/internal/clock"
)

const (
	attemptTimeLimit = 30 * time.Second
	// Pauses double from firstPause to longestPause, until patience has run out.
	firstPause   = time.Minute
	longestPause = time.Hour
	patience     = 24 * time.Hour
)

// atOnce bounds the attempts of each channel. Mail servers refuse a sender with many connections.
var atOnce = map[catalog.Channel]int{catalog.ByEmail: 3, catalog.ByWebhook: 64}

// A lane has one attempt at a time, so that a slow receiver's backlog takes no room from the others.
type lane struct {
	suiteID string
	catalog.Recipient
}

func laneOf(d catalog.Delivery) lane { return lane{d.SuiteID, d.Recipient} }

// refusal is an attempt's failure, in words that hold no secret.
type refusal struct {
	words string
	// final says that another attempt would fare no better.
	final bool
	// wait is the pause that the receiver asked for.
	wait time.Duration
}

func (r refusal) Error() string { return r.words }

func pauseAfter(attempts int) time.Duration {
	return min(firstPause<<min(attempts-1, 16), longestPause)
}

// sendDue starts an attempt for each due delivery that there is room for.
func (n *Notifier) sendDue(ctx context.Context) error {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	due, err := n.store.DueDeliveries(ctx, n.now())
	if err != nil {
		return err
	}
	going := map[catalog.Channel]int{}
	for taken := range n.busy {
		going[taken.Channel]++
	}
	for _, delivery := range due {
		if n.busy[laneOf(delivery)] != "" || going[delivery.Channel] >= atOnce[delivery.Channel] {
			continue
		}
		// The attempt is counted first, so that nothing is sent over and over while the database takes no writes.
		delivery.Attempts++
		delivery.NextAt = n.now().Add(pauseAfter(delivery.Attempts))
		if err := n.store.UpdateDelivery(ctx, delivery); errors.Is(err, catalog.ErrNotFound) {
			continue
		} else if err != nil {
			return err
		}
		n.busy[laneOf(delivery)] = delivery.ID
		going[delivery.Channel]++
		n.sending.Go(func() {
			n.record(ctx, n.attempt(ctx, delivery))
			n.mutex.Lock()
			defer n.mutex.Unlock()
			delete(n.busy, laneOf(delivery))
			n.wake()
		})
	}
	return nil
}

// attempt sends a delivery, and returns it as it then stands.
func (n *Notifier) attempt(ctx context.Context, d catalog.Delivery) catalog.Delivery {
	err := n.send(ctx, d)
	now := n.now()
	if err == nil {
		d.State, d.Error, d.NextAt, d.EndedAt = catalog.Delivered, "", time.Time{}, now
		return d
	}
	if ctx.Err() != nil {
		d.NextAt = now
		return d
	}
	refused, _ := errors.AsType[refusal](err)
	d.Error, d.NextAt = short(err.Error(), textLetters), now.Add(max(pauseAfter(d.Attempts), refused.wait))
	if isTest := d.BatchID == ""; refused.final || isTest || d.NextAt.After(d.QueuedAt.Add(patience)) {
		d.State, d.NextAt, d.EndedAt = catalog.Undelivered, time.Time{}, now
	}
	n.options.Log.Warn("a notification did not arrive", "delivery", d.ID, "suite", d.SuiteID, "channel", d.Channel, "state", d.State, "error", d.Error)
	return d
}

// record insists, since a delivery that stays pending would be sent again.
func (n *Notifier) record(ctx context.Context, d catalog.Delivery) {
	for {
		err := n.store.UpdateDelivery(context.WithoutCancel(ctx), d)
		if err == nil || errors.Is(err, catalog.ErrNotFound) {
			return
		}
		if clock.Sleep(ctx, pulse) != nil {
			n.options.Log.Warn("what became of a notification cannot be saved, so it may be sent again", "delivery", d.ID, "error", err)
			return
		}
	}
}

// send reads the suite and the settings anew, so that what has been mended since counts.
func (n *Notifier) send(ctx context.Context, d catalog.Delivery) error {
	var told summary
	if err := n.store.ReadReport(ctx, d.ID, &told); err != nil {
		return err
	}
	suite, err := n.store.Suite(ctx, d.SuiteID)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(suite.Notify, func(each catalog.Notification) bool { return slices.Contains(each.Recipients(), d.Recipient) })
	if i < 0 {
		return refusal{words: "The suite no longer notifies this recipient.", final: true}
	}
	if d.Channel == catalog.ByEmail {
		settings, err := n.options.Workspace.Mail(ctx, catalog.MailSettings{})
		if err != nil {
			return err
		}
		return n.sendMail(ctx, settings, d.ID, d.To, told)
	}
	address, key, err := n.options.Workspace.Webhook(ctx, suite, told.Environment, suite.Notify[i])
	if err != nil {
		return err
	}
	return n.post(ctx, address, key, d.ID, told)
}
