package workspace

import (
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"approxima/internal/catalog"
)

func TestSuitesAreChecked(t *testing.T) {
	b, ctx := newBench(t), t.Context()
	got(b.CreateSuite(ctx, b.app, catalog.SuiteFields{Name: "Smoke"}))(t)
	for field, fields := range map[string]catalog.SuiteFields{
		"name": {Name: "SMOKE"}, "environment": {Environment: "qa"}, "timezone": {Timezone: "Local"}, "tags": {Tags: []string{" "}},
		"journeys": {Journeys: []catalog.SuiteEntry{{JourneyID: b.skill("Sign in").ID}}},
	} {
		invalid(t, errorOf(b.CreateSuite(ctx, b.app, fields)), field, "")
	}
	for schedule, want := range map[string]string{
		"* * * * * *": "cannot be read", "daily": "cannot be read", "61 * * * *": "cannot be read", "@every 59s": "once a minute", "@every -1h": "once a minute",
		"TZ=UTC": "TZ=", "CRON_TZ=Asia/Tokyo 0 6 * * *": "TZ=", "0 0 30 2 *": "never", ", * * * *": "never",
	} {
		invalid(t, errorOf(b.CreateSuite(ctx, b.app, catalog.SuiteFields{Name: "New", Schedule: schedule})), "schedule", want)
	}
}

func TestSchedulesFireOnceWhenTheClocksChange(t *testing.T) {
	for _, c := range []struct{ schedule, zone, after, want string }{
		{"30 2 * * *", "Europe/Paris", "2026-03-28T00:00:00Z", "03-28 02:30 +0100, 03-29 03:00 +0200, 03-30 02:30 +0200"},
		{"30 2 * * *", "Europe/Paris", "2026-10-24T00:00:00Z", "10-24 02:30 +0200, 10-25 02:30 +0200, 10-26 02:30 +0100"},
		{"30 2 * * *", "Europe/Paris", "2026-10-25T01:10:00Z", "10-26 02:30 +0100, 10-27 02:30 +0100, 10-28 02:30 +0100"},
		{"0,30 2,3 * * *", "Europe/Paris", "2026-03-29T00:00:00Z", "03-29 03:00 +0200, 03-29 03:30 +0200, 03-30 02:00 +0200"},
		{"0 1,2 * * *", "America/New_York", "2026-11-01T00:00:00Z", "11-01 01:00 -0400, 11-01 02:00 -0500, 11-02 01:00 -0500"},
		{"30 * * * *", "Europe/Paris", "2026-10-25T00:00:00Z", "10-25 02:30 +0200, 10-25 02:30 +0100, 10-25 03:30 +0100"},
		{"30 * * * *", "Europe/Paris", "2026-03-29T00:00:00Z", "03-29 01:30 +0100, 03-29 03:30 +0200, 03-29 04:30 +0200"},
		{"@daily", "America/Santiago", "2026-09-05T00:00:00Z", "09-05 00:00 -0400, 09-06 01:00 -0300, 09-07 00:00 -0300"},
		{"15 2 * * *", "Australia/Lord_Howe", "2026-10-02T00:00:00Z", "10-03 02:15 +1030, 10-04 02:30 +1100, 10-05 02:15 +1100"},
		{"0 12 * * *", "Europe/Paris", "2040-12-30T00:00:00Z", "12-30 12:00 +0100, 12-31 12:00 +0100, 01-01 12:00 +0100"},
		{"0 0 29 2 *", "Europe/Paris", "2026-01-01T00:00:00Z", "02-29 00:00 +0100, 02-29 00:00 +0100, 02-29 00:00 +0100"},
		{"@every 90m", "", "2026-01-01T00:00:00Z", "01-01 01:30 +0000, 01-01 03:00 +0000, 01-01 04:30 +0000"},
	} {
		now := got(time.Parse(time.RFC3339, c.after))(t)
		var times []string
		for _, at := range got(New(Options{Now: func() time.Time { return now }}).NextTimes(c.schedule, c.zone))(t) {
			times = append(times, at.Format("01-02 15:04 -0700"))
		}
		equal(t, strings.Join(times, ", "), c.want)
	}
}

func TestTakeDue(t *testing.T) {
	b, ctx := newBench(t), t.Context()
	fields := catalog.SuiteFields{Name: "Hourly", Schedule: "@hourly"}
	suite := got(b.CreateSuite(ctx, b.app, fields))(t)
	equal(t, len(suite.Next), 3)
	after := func(pause time.Duration, wantDue int64, wantNext string) {
		t.Helper()
		b.clock = b.clock.Add(pause)
		var taken atomic.Int64
		var group sync.WaitGroup
		for range 4 {
			group.Go(func() {
				due, next, err := b.TakeDue(ctx)
				taken.Add(int64(len(due)))
				equal(t, []any{next.Format("15:04"), err}, []any{wantNext, nil})
			})
		}
		group.Wait()
		equal(t, taken.Load(), wantDue)
	}
	after(59*time.Minute, 0, "13:00")
	after(time.Minute, 1, "14:00")
	after(-time.Minute, 0, "14:00")
	after(time.Minute, 0, "14:00")
	after(72*time.Hour, 1, "14:00")

	b.clock, fields.Name = b.clock.Add(time.Hour), "A new name does not lose a time that is due"
	got(b.SaveSuite(ctx, suite.ID, fields))(t)
	after(0, 1, "15:00")

	fields.Paused = true
	equal(t, got(b.SaveSuite(ctx, suite.ID, fields))(t).Next, nil)
	after(5*time.Hour, 0, "00:00")
	fields.Paused = false
	got(b.SaveSuite(ctx, suite.ID, fields))(t)
	after(time.Minute, 0, "20:00")
}
