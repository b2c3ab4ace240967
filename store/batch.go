package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"iter"
	"time"

	"approxima/internal/catalog"
	"approxima/internal/journey"
)

// NewRun is a run as it enters a batch.
type NewRun struct {
	catalog.Run
	// Journey is what it will run, if it is queued.
	Journey journey.Journey
}

// AddBatch stores a batch with its runs, whole or not at all. The runs take their app, environment
// and time of queueing from it. Its own Status counts only if it has no runs.
func (s *Store) AddBatch(ctx context.Context, batch catalog.Batch, runs []NewRun) error {
	return s.AddBatches(ctx, func(yield func(catalog.Batch, []NewRun) bool) { yield(batch, runs) })
}

// AddBatches does so for many in one transaction.
func (s *Store) AddBatches(ctx context.Context, batches iter.Seq2[catalog.Batch, []NewRun]) error {
	err := s.withStatements(ctx, nil, func(db *statements) error {
		for batch, runs := range batches {
			if err := db.insertBatch(ctx, batch, runs); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return fmt.Errorf("save a batch of runs: %w", err)
	}
	return nil
}

func (db *statements) insertBatch(ctx context.Context, batch catalog.Batch, runs []NewRun) error {
	options, err := json.Marshal(batch.Options)
	if err != nil {
		return err
	}
	err = db.exec(ctx, `
		INSERT INTO batches (id, app_id, suite_id, name, triggered_by, options, sealed, status, reason, created_at, partial) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		batch.ID, batch.AppID, batch.SuiteID, batch.Name, batch.Trigger, string(options), batch.Sealed, batch.Status, batch.Reason, batch.CreatedAt.UnixMilli(), batch.Partial)
	if err != nil {
		return err
	}
	for _, run := range runs {
		run.AppID, run.BatchID, run.Environment, run.QueuedAt = batch.AppID, batch.ID, batch.Options.Environment, batch.CreatedAt
		if err := db.insertRun(ctx, run.Run); err != nil {
			return err
		}
		if err := db.keepOpen(ctx, run); err != nil {
			return err
		}
	}
	return nil
}

// AddUnstartedBatch stores a suite's batch that has no runs. If the suite's latest has none
// for the same reason, that one is counted again instead, so that a history is not flooded.
func (s *Store) AddUnstartedBatch(ctx context.Context, batch catalog.Batch) error {
	return s.Atomically(ctx, func(s *Store) error {
		var repeated []string
		err := s.withStatements(ctx, nil, func(db *statements) (err error) {
			repeated, err = db.texts(ctx, `
				UPDATE batches SET times = times + 1, created_at = ?
				WHERE serial = (SELECT max(serial) FROM batches WHERE suite_id = ?) AND status = ? AND reason = ?
					AND NOT EXISTS (SELECT 1 FROM batch_sums WHERE batch_id = batches.id)
				RETURNING id`, batch.CreatedAt.UnixMilli(), batch.SuiteID, batch.Status, batch.Reason)
			return err
		})
		if err != nil || len(repeated) > 0 {
			return err
		}
		return s.AddBatch(ctx, batch, nil)
	})
}

// telling is true of a batch that ran its whole selection in its environment.
const telling = `NOT partial AND options ->> 'url' IS NULL`

// HasOpenBatch reports whether any run of a suite is queued or running, other than in a preview or a partial batch.
func (s *Store) HasOpenBatch(ctx context.Context, suiteID string) (bool, error) {
	open := 0
	err := s.withStatements(ctx, toRead, func(db *statements) (err error) {
		open, err = db.number(ctx, `
			SELECT 1 FROM batch_sums AS sums INDEXED BY open_batches CROSS JOIN batches ON batches.id = sums.batch_id
			WHERE sums.status IN ('queued', 'running') AND sums.runs > 0 AND suite_id = ? AND `+telling+` LIMIT 1`, suiteID)
		return err
	})
	if err != nil {
		return false, fmt.Errorf("look for open runs of suite %s: %w", suiteID, err)
	}
	return open > 0, nil
}

// Batch reads a batch with its counts.
func (s *Store) Batch(ctx context.Context, id string) (catalog.Batch, error) {
	var batches []catalog.Batch
	err := s.withStatements(ctx, toRead, func(db *statements) (err error) {
		if batches, err = db.batches(ctx, `WHERE id = ?`, id); err == nil && len(batches) == 0 {
			return ErrNotFound
		}
		return err
	})
	if err != nil {
		return catalog.Batch{}, fmt.Errorf("read batch %s: %w", id, err)
	}
	return batches[0], nil
}

// BatchRuns lists all of a batch's runs in its own order, without their steps.
func (s *Store) BatchRuns(ctx context.Context, id string) (runs []catalog.Run, err error) {
	err = s.withStatements(ctx, toRead, func(db *statements) (err error) {
		runs, err = db.runs(ctx, false, `WHERE batch_id = ? ORDER BY serial`, id)
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("list the runs of batch %s: %w", id, err)
	}
	return runs, nil
}

// Batches lists batches.
func (s *Store) Batches(ctx context.Context, filter catalog.BatchFilter) (catalog.Paged[catalog.Batch], error) {
	page := catalog.Paged[catalog.Batch]{Items: []catalog.Batch{}, Page: filter.Number(), PerPage: filter.Limit()}
	err := s.withStatements(ctx, toRead, func(db *statements) (err error) {
		matching := &conditions{}
		matching.given(`suite_id = ?`, filter.SuiteID)
		if filter.Telling {
			matching.add(telling)
		}
		if filter.SuiteID == "" {
			matching.given(`app_id = ?`, filter.AppID)
		} else if filter.AppID != "" {
			// A suite's batches are all of one app, so one can answer for the rest.
			isOwn, err := db.number(ctx, `SELECT app_id = ? FROM batches WHERE suite_id = ? LIMIT 1`, filter.AppID, filter.SuiteID)
			if err != nil || isOwn == 0 {
				return err
			}
		}
		page.Total, err = db.number(ctx, `SELECT count(*) FROM batches`+matching.where(), matching.arguments...)
		if err != nil || page.Total <= filter.Offset() {
			return err
		}
		page.Items, err = db.batches(ctx,
			`WHERE serial IN (SELECT serial FROM batches`+matching.where()+newestFirst.cut(filter.Paging, page.Total)+`)`+newestFirst.String(),
			matching.arguments...)
		return err
	})
	if err != nil {
		return page, fmt.Errorf("list batches: %w", err)
	}
	return page, nil
}

// batches takes the rest of a query, after "FROM batches".
func (db *statements) batches(ctx context.Context, rest string, arguments ...any) ([]catalog.Batch, error) {
	batches := []catalog.Batch{}
	err := db.each(ctx, `SELECT id, app_id, suite_id, name, triggered_by, options, sealed, status, reason, times, created_at, partial FROM batches `+rest,
		arguments, func(rows *sql.Rows) error {
			var batch catalog.Batch
			var options []byte
			var times, createdAt int64
			err := rows.Scan(&batch.ID, &batch.AppID, &batch.SuiteID, &batch.Name, &batch.Trigger, &options, &batch.Sealed,
				&batch.Status, &batch.Reason, &times, &createdAt, &batch.Partial)
			if err == nil {
				err = json.Unmarshal(options, &batch.Options)
			}
			if times > 1 {
				batch.Reason += fmt.Sprintf(" This happened %d times in a row.", times)
			}
			batch.CreatedAt, batch.Preview = time.UnixMilli(createdAt).UTC(), batch.Options.URL != ""
			batches = append(batches, batch)
			return err
		})
	for i := 0; err == nil && i < len(batches); i++ {
		err = db.sumUp(ctx, &batches[i])
	}
	return batches, err
}

// sumUp fills in what a batch has from its runs.
func (db *statements) sumUp(ctx context.Context, batch *catalog.Batch) error {
	batch.Counts = map[journey.Status]int{}
	spent, lastEnd := int64(0), batch.CreatedAt.UnixMilli()
	err := db.each(ctx, `SELECT status, runs, cost, ended_at FROM batch_sums WHERE batch_id = ? AND runs > 0`, []any{batch.ID}, func(rows *sql.Rows) error {
		var status journey.Status
		var runs int
		var cost, endedAt int64
		err := rows.Scan(&status, &runs, &cost, &endedAt)
		batch.Counts[status] = runs
		batch.Total += runs
		spent, lastEnd = spent+cost, max(lastEnd, endedAt)
		return err
	})
	batch.CostUSD = float64(spent) / billionths
	if err == nil {
		err = db.decide(ctx, batch)
	}
	if batch.Total > 0 {
		batch.Status = combinedStatus(*batch)
	}
	if batch.Status == journey.Passed && batch.Deciding[journey.Passed] == 0 {
		batch.Reason = journey.OnlyQuarantinedNote
	}
	if !batch.Status.Open() {
		batch.EndedAt = time.UnixMilli(lastEnd).UTC()
	}
	return err
}

// combinedStatus is passed only if a journey ran, and each one passed, was skipped before the start or is in quarantine.
func combinedStatus(batch catalog.Batch) journey.Status {
	unskipped, counts := batch.Total-batch.Counts[journey.Skipped], batch.Deciding
	counted := counts[journey.Passed] + counts[journey.Failed] + counts[journey.Indeterminate] + counts[journey.Cancelled]
	switch {
	case unskipped == 0:
		return journey.Skipped
	case batch.Counts[journey.Queued] == unskipped:
		return journey.Queued
	case batch.Counts[journey.Queued]+batch.Counts[journey.Running] > 0:
		return journey.Running
	case counted == 0 && batch.Counts[journey.Cancelled] > 0:
		return journey.Cancelled
	case counts[journey.Passed] == counted:
		return journey.Passed
	case counts[journey.Failed] > 0:
		return journey.Failed
	case counts[journey.Cancelled]+counts[journey.Passed] == counted:
		return journey.Cancelled
	default:
		return journey.Indeterminate
	}
}
