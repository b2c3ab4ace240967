package store

import (
	"context"
	"fmt"
	"time"

	"approxima/internal/catalog"
)

// KeptRun is a run that has ended, with the room that it takes.
type KeptRun struct {
	ID, BatchID             string
	EndedAt                 time.Time
	RowBytes, ArtifactBytes int64
}

const keptFields = `SELECT run_id, batch_id, kept.ended_at, row_bytes, artifact_bytes `

func keptColumns(k *KeptRun) []any {
	return []any{&k.ID, &k.BatchID, inMillis{&k.EndedAt}, &k.RowBytes, &k.ArtifactBytes}
}

// Retention reads the limits and what is used, without counting any runs.
func (s *Store) Retention(ctx context.Context) (catalog.RetentionState, error) {
	return oneOf(ctx, s, "the retention", func(r *catalog.RetentionState) []any {
		r.Retention = catalog.DefaultRetention
		return []any{inJSON{&r.Retention}, &r.Used.Runs, &r.Used.RunBytes, &r.Used.ArtifactBytes, &r.DatabaseBytes}
	}, `SELECT limits, runs, row_bytes, artifact_bytes, page_count * page_size FROM retention, pragma_page_count, pragma_page_size`)
}

// ChangeRetention saves new limits.
func (s *Store) ChangeRetention(ctx context.Context, change catalog.RetentionChange) error {
	return s.Atomically(ctx, func(s *Store) error {
		state, err := s.Retention(ctx)
		if err != nil {
			return err
		}
		limits, err := state.With(change)
		if err != nil {
			return err
		}
		return s.alter(ctx, "the retention", `UPDATE retention SET limits = ?`, inJSON{limits})
	})
}

// UnmeasuredRuns lists some of those that have ended since the last sweep.
func (s *Store) UnmeasuredRuns(ctx context.Context, limit int) ([]string, error) {
	return listOf(ctx, s, "the new runs", itself[string], `SELECT run_id FROM kept_runs INDEXED BY unmeasured_runs WHERE row_bytes = 0 LIMIT ?`, limit)
}

// MeasureRuns takes the size of each run's artifacts. It estimates that of its rows from their texts,
// and what their other columns and indexes usually take.
func (s *Store) MeasureRuns(ctx context.Context, artifactBytes map[string]int64) error {
	err := s.withStatements(ctx, nil, func(db *statements) error {
		for id, size := range artifactBytes {
			err := db.exec(ctx, `
				UPDATE kept_runs SET artifact_bytes = ?2, row_bytes =
					(SELECT 900 + octet_length(reason) + octet_length(suggestions) + octet_length(discovery) FROM runs WHERE id = ?1) +
					(SELECT coalesce(sum(150 + octet_length(text) + octet_length(reason) + octet_length(evidence)), 0) FROM steps WHERE run_id = ?1)
				WHERE run_id = ?1`, id, size)
			if err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return fmt.Errorf("note the sizes of runs: %w", err)
	}
	return nil
}

// OldestRuns lists, in order, some of the runs that come after one and ended before a time.
// With pictured, it lists only those that have artifacts.
func (s *Store) OldestRuns(ctx context.Context, after KeptRun, before time.Time, pictured bool, limit int) ([]KeptRun, error) {
	index, condition := "kept_by_age", ""
	if pictured {
		index, condition = "pictured_by_age", " AND artifact_bytes > 0"
	}
	return listOf(ctx, s, "the oldest runs", keptColumns, keptFields+`FROM kept_runs kept INDEXED BY `+index+` CROSS JOIN runs ON id = run_id
		WHERE (kept.ended_at, run_id) > (?, ?) AND kept.ended_at < ?`+condition+` ORDER BY kept.ended_at, run_id LIMIT ?`,
		after.EndedAt.UnixMilli(), after.ID, before.UnixMilli(), limit)
}

// RemoveRuns deletes runs, with their batches and the comparisons that they are in. What they cost stays counted.
// A comparison's other arms can no longer be opened, and go when their turn comes.
func (s *Store) RemoveRuns(ctx context.Context, runs []KeptRun) error {
	var ids, batches []string
	for _, run := range runs {
		ids, batches = append(ids, run.ID), append(batches, run.BatchID)
	}
	const listed = ` IN (SELECT value FROM json_each(?1))`
	err := s.withStatements(ctx, nil, func(db *statements) error {
		for _, step := range []struct {
			statement string
			ids       []string
		}{
			{`DELETE FROM comparisons WHERE id IN (SELECT comparison_id FROM pairs WHERE a_run` + listed + ` OR b_run` + listed + `)`, ids},
			// This adds what the trigger on the deletion takes away.
			{`INSERT INTO cost_sums
				SELECT app_id, started_at - started_at % 900000, 1, model_calls, CAST(round(cost_usd * 1e9) AS INTEGER)
				FROM runs WHERE started_at IS NOT NULL AND id` + listed + `
				ON CONFLICT DO UPDATE SET runs = runs + excluded.runs, model_calls = model_calls + excluded.model_calls, cost = cost + excluded.cost`, ids},
			{`DELETE FROM runs WHERE id` + listed, ids},
			{`DELETE FROM batch_sums WHERE batch_id` + listed, batches},
			{`DELETE FROM batches WHERE id` + listed, batches},
		} {
			if err := db.exec(ctx, step.statement, jsonList(step.ids)); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return fmt.Errorf("remove old runs: %w", err)
	}
	return nil
}

// RemoveEmptyBatches deletes some of the batches from before a time that could not start, and so have no runs.
func (s *Store) RemoveEmptyBatches(ctx context.Context, before time.Time, limit int) error {
	err := s.withStatements(ctx, nil, func(db *statements) error {
		return db.exec(ctx, `DELETE FROM batches WHERE serial IN (
			SELECT serial FROM batches INDEXED BY batches_by_age
			WHERE created_at < ? AND NOT EXISTS (SELECT 1 FROM batch_sums WHERE batch_id = batches.id) AND NOT (`+batchIsNeeded+`) LIMIT ?)`,
			before.UnixMilli(), limit)
	})
	if err != nil {
		return fmt.Errorf("remove old batches: %w", err)
	}
	return nil
}

// MarkPruned notes that the artifacts of runs are gone.
func (s *Store) MarkPruned(ctx context.Context, ids []string) error {
	err := s.withStatements(ctx, nil, func(db *statements) error {
		return db.exec(ctx, `UPDATE kept_runs SET pruned = true, artifact_bytes = 0 WHERE run_id IN (SELECT value FROM json_each(?))`, jsonList(ids))
	})
	if err != nil {
		return fmt.Errorf("note that pictures were removed: %w", err)
	}
	return nil
}

// UnknownRuns lists those of the ids that no run has.
func (s *Store) UnknownRuns(ctx context.Context, ids []string) ([]string, error) {
	return listOf(ctx, s, "the runs", itself[string],
		`SELECT value FROM json_each(?) WHERE NOT EXISTS (SELECT 1 FROM runs WHERE runs.id = value)`, jsonList(ids))
}
