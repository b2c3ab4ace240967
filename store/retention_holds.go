package store

import (
	"context"
	"database/sql"
	"fmt"
	"time"
)

// runIsNeeded holds for a row of runs that is kept, with its artifacts, whatever the limits.
const runIsNeeded = isLatestVerdict + `
	OR EXISTS (SELECT 1 FROM latest_file_runs WHERE run_id = runs.id)
	OR EXISTS (SELECT 1 FROM suggestions WHERE advice ->> 'run_id' = +runs.id)
	OR EXISTS (SELECT 1 FROM findings JOIN entries ON entries.id = findings.journey_id
		WHERE (exploration_id = runs.id OR validation_id = runs.id) AND state = 'draft'
			AND findings.serial = (SELECT max(serial) FROM findings newest WHERE newest.journey_id = findings.journey_id))
	OR EXISTS (SELECT 1 FROM pairs CROSS JOIN comparisons ON comparisons.id = comparison_id
		WHERE (a_run = runs.id OR b_run = runs.id) AND (ending IS NULL OR ended < planned AND NOT shadows))`

// isLatestVerdict also holds for a later run with no verdict, which hides neither. A preview's run is no verdict of its
// environment. The sums bound the search, which would otherwise read all the later runs of other environments.
const isLatestVerdict = `
	runs.status IN ('passed', 'failed', 'indeterminate') AND runs.preview_url = '' AND EXISTS (SELECT 1 FROM entries WHERE id = runs.journey_id)
	AND NOT EXISTS (
		SELECT 1 FROM runs later INDEXED BY runs_by_journey
		WHERE later.journey_id = runs.journey_id AND later.environment = runs.environment AND later.preview_url = ''
			AND later.status IN ('passed', 'failed', runs.status) AND later.serial > runs.serial AND later.serial <= (
				SELECT max(last) FROM run_sums sums WHERE sums.app_id = runs.app_id AND sums.journey_id = runs.journey_id
					AND sums.environment = runs.environment AND sums.status IN ('passed', 'failed', runs.status)))`

// isCompared holds for a row of runs in a comparison that may still grow, or whose last pair ended after the time ?2.
// A day's shadows count against their cap, so no comparison goes until the time ?3 either.
const isCompared = `EXISTS (
	SELECT 1 FROM pairs CROSS JOIN comparisons ON comparisons.id = comparison_id WHERE (a_run = runs.id OR b_run = runs.id) AND (
		ended < planned
		OR shadows AND EXISTS (SELECT 1 FROM shadowing WHERE shadowing.app_id = comparisons.app_id AND is_on)
			AND comparisons.serial = (SELECT max(serial) FROM comparisons newest WHERE newest.app_id = comparisons.app_id AND newest.shadows)
		OR min(?2, ?3) <= (SELECT ended_at FROM kept_runs WHERE run_id = (
			SELECT b_run FROM pairs newest WHERE newest.comparison_id = comparisons.id ORDER BY newest.id DESC LIMIT 1))))`

// batchIsNeeded holds for a row of batches that is open, or that people have yet to be told of.
const batchIsNeeded = `
	EXISTS (SELECT 1 FROM batch_sums sums WHERE sums.batch_id = batches.id AND sums.status IN ('queued', 'running') AND sums.runs > 0)
	OR EXISTS (SELECT 1 FROM awaited_batches WHERE awaited_batches.batch_id = batches.id AND notifies)
	OR EXISTS (SELECT 1 FROM messages CROSS JOIN deliveries INDEXED BY deliveries_by_message ON message_id = messages.id
		WHERE messages.batch_id = batches.id AND state = 'pending')`

const inNeededBatch = `EXISTS (SELECT 1 FROM batches WHERE batches.id = runs.batch_id AND (` + batchIsNeeded + `))`

// Removable gives each run with the others of its batch, once, if all ended before a time and none is needed.
// It stops once it has limit runs, and returns how many of those given it has looked at.
func (s *Store) Removable(ctx context.Context, runs []KeptRun, before, now time.Time, limit int) (units [][]KeptRun, looked int, err error) {
	err = s.withStatements(ctx, toRead, func(db *statements) error {
		seen := map[string]bool{}
		for ; looked < len(runs) && limit > 0; looked++ {
			members, key := `runs.id = ?1`, runs[looked].ID
			if batch := runs[looked].BatchID; batch != "" {
				members, key = `runs.batch_id = ?1`, batch
			}
			if seen[key] {
				continue
			}
			seen[key] = true
			held, err := db.number(ctx, `SELECT 1 FROM runs LEFT JOIN kept_runs kept ON kept.run_id = runs.id WHERE `+members+`
				AND (coalesce(kept.ended_at >= ?2, true) OR `+runIsNeeded+` OR `+isCompared+` OR `+inNeededBatch+`) LIMIT 1`,
				key, before.UnixMilli(), now.AddDate(0, 0, -1).UnixMilli())
			if err != nil {
				return err
			} else if held > 0 {
				continue
			}
			var unit []KeptRun
			err = db.each(ctx, keptFields+`FROM runs CROSS JOIN kept_runs kept ON run_id = id WHERE `+members, []any{key}, func(rows *sql.Rows) error {
				unit = append(unit, KeptRun{})
				return rows.Scan(keptColumns(&unit[len(unit)-1])...)
			})
			if err != nil {
				return err
			}
			units, limit = append(units, unit), limit-len(unit)
		}
		return nil
	})
	if err != nil {
		return nil, 0, fmt.Errorf("look for runs to remove: %w", err)
	}
	return units, looked, nil
}

// Prunable lists those of the runs whose artifacts nothing needs, the oldest first.
func (s *Store) Prunable(ctx context.Context, ids []string) ([]KeptRun, error) {
	return listOf(ctx, s, "the runs with old pictures", keptColumns, keptFields+`FROM kept_runs kept CROSS JOIN runs ON runs.id = kept.run_id
		WHERE kept.run_id IN (SELECT value FROM json_each(?)) AND NOT (`+runIsNeeded+` OR `+inNeededBatch+`) ORDER BY kept.ended_at, kept.run_id`, jsonList(ids))
}
