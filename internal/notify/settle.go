package notify

import (
	"context"
	"errors"
	"slices"
	"strings"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/internal/report"
	"approxima/store"
)

// settleEnded makes the deliveries of the batches that have ended. Each is settled in the
// transaction that stores them, so that a crash neither loses a message nor makes it twice.
func (n *Notifier) settleEnded(ctx context.Context) error {
	ended, err := n.store.EndedBatches(ctx)
	faults := []error{err}
	for _, awaited := range ended {
		err := n.store.Atomically(ctx, func(s *store.Store) error { return n.settle(ctx, s, awaited) })
		if !errors.Is(err, catalog.ErrNotFound) {
			faults = append(faults, err)
		}
	}
	return errors.Join(faults...)
}

func (n *Notifier) settle(ctx context.Context, s *store.Store, awaited store.AwaitedBatch) error {
	if err := s.SettleBatch(ctx, awaited.ID); err != nil {
		return err
	}
	batch, err := s.Batch(ctx, awaited.ID)
	if err != nil {
		return err
	}
	suite, suiteErr := s.Suite(ctx, batch.SuiteID)
	app, appErr := s.App(ctx, batch.AppID)
	runs, runsErr := s.BatchRuns(ctx, batch.ID)
	before, beforeErr := s.SuiteStanding(ctx, batch.SuiteID, batch.Options.Environment)
	if err := errors.Join(suiteErr, appErr, runsErr, beforeErr); err != nil {
		return err
	}
	ended := compare(batch, runs, before)
	if ended.stands {
		if err := s.PutSuiteStanding(ctx, suite.ID, batch.Options.Environment, ended.after); err != nil {
			return err
		}
	}
	due := slices.DeleteFunc(suite.Notify, func(notification catalog.Notification) bool { return !ended.setsOff(notification) })
	if !awaited.Notifies || len(due) == 0 {
		return nil
	}
	told, err := n.summarize(ctx, s, app, ended)
	if err == nil {
		_, err = n.queue(ctx, s, told, due)
	}
	return err
}

// queue makes one delivery to each recipient, however many of the notifications name it.
func (n *Notifier) queue(ctx context.Context, s *store.Store, told summary, notifications []catalog.Notification) ([]catalog.Delivery, error) {
	message := store.Message{ID: catalog.NewID(), SuiteID: told.Suite.ID, BatchID: told.BatchID, Subject: told.Subject(), Report: told}
	var deliveries []catalog.Delivery
	seen, now := map[string]bool{}, n.now()
	for _, notification := range notifications {
		for _, recipient := range notification.Recipients() {
			key := recipient.To
			if recipient.Channel == catalog.ByEmail {
				key = strings.ToLower(key)
			}
			if !seen[key] {
				seen[key], deliveries = true, append(deliveries, catalog.Delivery{
					ID: catalog.NewID(), SuiteID: message.SuiteID, BatchID: message.BatchID, Subject: message.Subject,
					Recipient: recipient, State: catalog.Pending, QueuedAt: now, NextAt: now,
				})
			}
		}
	}
	return deliveries, s.AddMessage(ctx, message, deliveries)
}

// ending is a batch beside its suite's previous run.
type ending struct {
	batch catalog.Batch
	// stands says that the batch is the suite's previous run from now on. Only then is it compared.
	stands        bool
	before, after store.SuiteStanding
	// The first two have failed or have no verdict. Only the last has quarantined runs.
	newlyFailing, stillFailing, fixed, quarantined []catalog.Run
}

func compare(batch catalog.Batch, runs []catalog.Run, before store.SuiteStanding) ending {
	e := ending{batch: batch, after: store.SuiteStanding{Status: batch.Status}}
	// A run that was cancelled, or skipped for the one before it, says nothing of how the suite stands. Nor does one of the quarantined alone.
	e.stands = !batch.Preview && !batch.Partial && batch.Status != journey.Cancelled &&
		!strings.HasPrefix(batch.Reason, catalog.OverlapReason) && batch.Reason != journey.OnlyQuarantinedNote
	if e.stands {
		e.before = before
	}
	failedBefore := map[string]bool{}
	for _, id := range e.before.Failing {
		failedBefore[id] = true
	}
	for _, run := range decidingRuns(runs) {
		failing, failed := report.Troubled(run.Status), failedBefore[run.JourneyID]
		switch {
		case run.LeftOut:
			continue
		case run.Quarantined:
			e.quarantined = append(e.quarantined, run)
			continue
		case failing && (failed || e.before.Status == ""):
			e.stillFailing = append(e.stillFailing, run)
		case failing:
			e.newlyFailing = append(e.newlyFailing, run)
		case failed && run.Status == journey.Passed:
			e.fixed = append(e.fixed, run)
		}
		// A run that was stopped leaves its journey as it stood.
		if failing || failed && run.Status != journey.Passed {
			e.after.Failing = append(e.after.Failing, run.JourneyID)
		}
	}
	return e
}

var gravity = map[journey.Status]int{journey.Failed: 3, journey.Indeterminate: 2, journey.Passed: 1}

// decidingRuns has one for each journey: of its retries the one that counts, and of its repeats the worst.
func decidingRuns(runs []catalog.Run) []catalog.Run {
	results, journeyOf := make([]journey.Result, len(runs)), map[string]string{}
	for i, run := range runs {
		results[i], journeyOf[run.ID] = run.Result, run.JourneyID
	}
	var deciding []catalog.Run
	places := map[string]int{}
	for _, result := range journey.Fold(results) {
		run := catalog.Run{Result: result, JourneyID: journeyOf[result.ID]}
		if place, found := places[run.JourneyID]; !found {
			places[run.JourneyID], deciding = len(deciding), append(deciding, run)
		} else if gravity[run.Status] > gravity[deciding[place].Status] {
			deciding[place] = run
		}
	}
	return deciding
}

// troubled includes a suite that ran nothing, since that has tested nothing.
func (e ending) troubled() bool {
	return e.batch.Status != journey.Passed && e.batch.Status != journey.Cancelled
}

// changed takes a suite that has never run for one that passes.
func (e ending) changed() bool {
	if e.before.Status == "" {
		return e.stands && e.troubled()
	}
	return e.before.Status != e.batch.Status || len(e.newlyFailing)+len(e.fixed) > 0
}

func (e ending) setsOff(notification catalog.Notification) bool {
	switch notification.When {
	case catalog.Always:
		return true
	case catalog.OnChange:
		return e.changed()
	default:
		return e.troubled()
	}
}
