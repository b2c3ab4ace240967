package workspace

import (
	"context"
	"time"

	"approxima/internal/catalog"
)

// timesAfter has none for a suite that is paused or has no schedule.
func timesAfter(suite catalog.Suite, after time.Time) []time.Time {
	parsed, err := parseSchedule(suite.Schedule, suite.Timezone, after)
	if err != nil || suite.Paused {
		return nil
	}
	return parsed.coming(after)
}

func isDue(suite catalog.Suite, now time.Time) bool {
	times := timesAfter(suite, suite.ScheduledSince)
	return len(times) > 0 && !times[0].After(now)
}

func withNext(suite catalog.Suite, now time.Time) catalog.Suite {
	after := suite.ScheduledSince
	if isDue(suite, now) {
		after = now
	}
	suite.Next = timesAfter(suite, after)
	return suite
}

// TakeDue returns the suites whose schedule has come due, each once however many of its times have
// passed, and moves their ScheduledSince. next is the earliest coming time, or zero.
func (w *Workspace) TakeDue(ctx context.Context) (due []catalog.Suite, next time.Time, err error) {
	err = w.Atomically(ctx, func(w *Workspace) error {
		suites, err := w.store.Suites(ctx, "")
		if err != nil {
			return err
		}
		now := w.now()
		for _, suite := range suites {
			if suite = withNext(suite, now); len(suite.Next) > 0 && (next.IsZero() || suite.Next[0].Before(next)) {
				next = suite.Next[0]
			}
			if !isDue(suite, now) {
				continue
			}
			suite.ScheduledSince = now
			if err := w.store.PutSuite(ctx, suite); err != nil {
				return err
			}
			due = append(due, suite)
		}
		return nil
	})
	if err != nil {
		return nil, time.Time{}, err
	}
	return due, next, nil
}

// SelectDue selects for the suites that TakeDue would now give, by their ids, without holding up any writer.
// It leaves out those that cannot be selected for.
func (w *Workspace) SelectDue(ctx context.Context) map[string]catalog.Selection {
	selections := map[string]catalog.Selection{}
	suites, _ := w.store.Suites(ctx, "") // TakeDue meets the same fault, and reports it.
	for _, suite := range suites {
		if now := w.now(); isDue(withNext(suite, now), now) {
			if selection, err := w.Select(ctx, catalog.Request{SuiteID: suite.ID}); err == nil {
				selections[suite.ID] = selection
			}
		}
	}
	return selections
}
