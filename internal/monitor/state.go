package monitor

import (
	"context"
	"errors"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/internal/workspace"
)

const (
	scrapePatience = 10 * time.Second
	// recentBatches is how far back a suite's last whole run is looked for.
	recentBatches = 20
)

var (
	openRuns      = prometheus.NewDesc("approxima_open_runs", "Runs that are queued or running.", []string{"status"}, nil)
	oldestQueued  = prometheus.NewDesc("approxima_oldest_queued_timestamp_seconds", "When the run that has waited longest was queued.", nil, nil)
	suiteEnded    = prometheus.NewDesc("approxima_suite_last_run_timestamp_seconds", "When a suite's last run ended.", []string{"app", "suite"}, nil)
	suitePassed   = prometheus.NewDesc("approxima_suite_last_run_passed", "Whether that run passed.", []string{"app", "suite"}, nil)
	spentToday    = prometheus.NewDesc("approxima_cost_today_dollars", "What models have cost today.", nil, nil)
	dailyCap      = prometheus.NewDesc("approxima_daily_cost_cap_dollars", "The daily cap, or 0.", nil, nil)
	deliveries    = prometheus.NewDesc("approxima_notifications", "Notifications that are waiting to be sent, or were given up.", []string{"state"}, nil)
	databaseBytes = prometheus.NewDesc("approxima_database_bytes", "The size of the database.", nil, nil)
)

// state reads the database at each scrape, so that its figures outlast a restart.
type state struct{ *workspace.Workspace }

type gauge func(description *prometheus.Desc, value float64, labels ...string)

// Describe names nothing, which has the registry check each figure as it comes.
func (state) Describe(chan<- *prometheus.Desc) {}

func (s state) Collect(out chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), scrapePatience)
	defer cancel()
	set := func(description *prometheus.Desc, value float64, labels ...string) {
		metric, err := prometheus.NewConstMetric(description, prometheus.GaugeValue, value, labels...)
		if err != nil {
			metric = prometheus.NewInvalidMetric(description, err)
		}
		out <- metric
	}
	if err := errors.Join(s.queue(ctx, set), s.suites(ctx, set), s.notifications(ctx, set), s.use(ctx, set)); err != nil {
		out <- prometheus.NewInvalidMetric(openRuns, err)
	}
}

func (s state) queue(ctx context.Context, set gauge) error {
	open, err := s.Store().OpenRuns(ctx)
	counts := map[journey.Status]float64{journey.Queued: 0, journey.Running: 0}
	for _, run := range open {
		if counts[run.Status]++; run.Status == journey.Queued && counts[run.Status] == 1 {
			if oldest, err := s.Store().StoredRun(ctx, run.ID); err == nil {
				set(oldestQueued, float64(oldest.QueuedAt.Unix()))
			}
		}
	}
	for status, count := range counts {
		set(openRuns, count, string(status))
	}
	return err
}

func (s state) suites(ctx context.Context, set gauge) error {
	apps, err := s.Apps(ctx)
	for _, app := range apps {
		suites, unread := s.Suites(ctx, app.ID)
		err = errors.Join(err, unread)
		for _, suite := range suites {
			batches, unread := s.Store().Batches(ctx, catalog.BatchFilter{SuiteID: suite.ID, Telling: true, Paging: catalog.Paging{PerPage: recentBatches}})
			err = errors.Join(err, unread)
			for _, batch := range batches.Items {
				if !standsForSuite(batch) {
					continue
				}
				passed := 0.0
				if batch.Status == journey.Passed {
					passed = 1
				}
				set(suiteEnded, float64(batch.EndedAt.Unix()), app.Name, suite.Name)
				set(suitePassed, passed, app.Name, suite.Name)
				break
			}
		}
	}
	return err
}

func standsForSuite(batch catalog.Batch) bool {
	return !batch.Status.Open() && batch.Status != journey.Skipped && batch.Status != journey.Cancelled
}

func (s state) notifications(ctx context.Context, set gauge) error {
	for _, state := range []catalog.DeliveryState{catalog.Pending, catalog.Undelivered} {
		count, err := s.Store().CountDeliveries(ctx, state)
		if err != nil {
			return err
		}
		set(deliveries, float64(count), string(state))
	}
	return nil
}

func (s state) use(ctx context.Context, set gauge) error {
	cost, unread := s.CostState(ctx)
	set(spentToday, cost.SpentUSD)
	set(dailyCap, cost.DailyUSD)
	size, err := s.Store().Size(ctx)
	set(databaseBytes, float64(size))
	return errors.Join(unread, err)
}
