package store

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"approxima/internal/catalog"
	"approxima/internal/journey"
)

// AddRetry puts another attempt into the batch of an earlier one.
func (s *Store) AddRetry(ctx context.Context, earlier catalog.Run, run NewRun) error {
	run.AppID, run.BatchID, run.Environment = earlier.AppID, earlier.BatchID, earlier.Environment
	run.RetryOf, run.Attempt = earlier.FirstAttempt(), max(earlier.Attempt, 1)+1
	err := s.withStatements(ctx, nil, func(db *statements) error {
		if err := db.insertRun(ctx, run.Run); err != nil {
			return err
		}
		return db.keepOpen(ctx, run)
	})
	if err != nil {
		return fmt.Errorf("queue another attempt after run %s: %w", earlier.ID, err)
	}
	return nil
}

// Attempts lists the first attempt with an id and its retries, in order and without their steps.
func (s *Store) Attempts(ctx context.Context, firstID string) (runs []catalog.Run, err error) {
	err = s.withStatements(ctx, toRead, func(db *statements) (err error) {
		runs, err = db.runs(ctx, false, `WHERE id = ?1 OR retry_of = ?1 AND retry_of != '' ORDER BY serial`, firstID)
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("list the attempts of run %s: %w", firstID, err)
	}
	return runs, nil
}

// decide counts each of a batch's journeys by its deciding attempt, and leaves out those in quarantine.
func (db *statements) decide(ctx context.Context, batch *catalog.Batch) error {
	const exceptional = ` FROM runs INDEXED BY exceptional_runs WHERE batch_id = ?1 AND (quarantined OR retry_of != '')`
	runs, err := db.runs(ctx, false, `WHERE id IN (SELECT id`+exceptional+` UNION SELECT retry_of`+exceptional+`) ORDER BY serial`, batch.ID)
	batch.Deciding = maps.Clone(batch.Counts)
	results := make([]journey.Result, len(runs))
	for i, run := range runs {
		results[i] = run.Result
		batch.Deciding[run.Status]--
	}
	for _, result := range journey.Fold(results) {
		if result.Quarantined && !result.LeftOut {
			batch.Quarantined++
		} else {
			batch.Deciding[result.Status]++
		}
		if result.Flaky {
			batch.Flaky++
		}
	}
	maps.DeleteFunc(batch.Deciding, func(_ journey.Status, runs int) bool { return runs == 0 })
	return err
}

// Unsettled says, for each journey that has run there, whether it did not pass in the last batch that had it.
// previewURL is empty for the environment's own address.
func (s *Store) Unsettled(ctx context.Context, journeyIDs []string, environment, previewURL string) (map[string]bool, error) {
	there := `runs_by_journey WHERE preview_url = ?3`
	if previewURL != "" {
		there = `preview_runs WHERE preview_url = ?3 AND preview_url != ''`
	}
	unsettled := map[string]bool{}
	err := s.withStatements(ctx, toRead, func(db *statements) error {
		for _, id := range journeyIDs {
			runs, err := db.runs(ctx, false, `INDEXED BY runs_by_journey, (
					SELECT batch_id AS last_batch, (SELECT min(serial) FROM runs AS others WHERE others.batch_id = runs.batch_id) AS since
					FROM runs INDEXED BY `+there+` AND journey_id = ?1 AND environment = ?2 AND NOT left_out AND status NOT IN ('queued', 'running')
					ORDER BY serial DESC LIMIT 1)
				WHERE journey_id = ?1 AND serial >= since AND batch_id = last_batch ORDER BY serial`, id, environment, previewURL)
			if err != nil {
				return err
			}
			if len(runs) > 0 {
				unsettled[id] = slices.ContainsFunc(catalog.Results(runs), journey.Result.Unsettled)
			}
		}
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("read the journeys' last verdicts: %w", err)
	}
	return unsettled, nil
}

// NoteUnsettled notes, for each journey file, the conditions under which it is still to be shown to work, or "" if it has been.
func (s *Store) NoteUnsettled(ctx context.Context, files map[string]string) error {
	encoded, err := json.Marshal(files)
	if err == nil {
		err = s.withStatements(ctx, nil, func(db *statements) error {
			if err := db.exec(ctx, `DELETE FROM unsettled_files WHERE file IN (SELECT key FROM json_each(?))`, string(encoded)); err != nil {
				return err
			}
			return db.exec(ctx, `INSERT INTO unsettled_files SELECT key, value FROM json_each(?) WHERE value != ''`, string(encoded))
		})
	}
	if err != nil {
		return fmt.Errorf("note which journeys have not passed: %w", err)
	}
	return nil
}

// UnsettledFiles has their conditions.
func (s *Store) UnsettledFiles(ctx context.Context) (files map[string]string, err error) {
	_, err = oneOf(ctx, s, "the journeys that have not passed", func(*struct{}) []any { return []any{inJSON{&files}} },
		`SELECT json_group_object(file, conditions) FROM unsettled_files`)
	return files, err
}
