package store

import (
	"context"
	"database/sql"
	"fmt"

	"approxima/internal/journey"
)

// MarkLatest notes the id of the latest run of each journey file, by its absolute path. A run that was not stored is passed over.
func (s *Store) MarkLatest(ctx context.Context, runs map[string]string) error {
	err := s.transact(ctx, nil, func(tx *sql.Tx) error {
		for file, id := range runs {
			if _, err := tx.ExecContext(ctx, `REPLACE INTO latest_file_runs (file, run_id) SELECT ?, id FROM runs WHERE id = ?`, file, id); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return fmt.Errorf("note the latest runs: %w", err)
	}
	return nil
}

// LatestOfFile returns the run that MarkLatest noted for a file, if it is still kept.
func (s *Store) LatestOfFile(ctx context.Context, file string) (run journey.Result, found bool, err error) {
	id, err := oneOf(ctx, s, "the latest run of "+file, itself[string], `SELECT run_id FROM latest_file_runs WHERE file = ?`, file)
	if err != nil {
		return run, false, ignoringAbsence(err)
	}
	run, err = s.Run(ctx, id)
	return run, err == nil, err
}

// DismissInFile remembers that the suggestion with an id is not wanted in a file.
func (s *Store) DismissInFile(ctx context.Context, file, id string) error {
	err := s.transact(ctx, nil, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `REPLACE INTO file_dismissals (file, suggestion) VALUES (?, ?)`, file, id)
		return err
	})
	if err != nil {
		return fmt.Errorf("dismiss %s: %w", id, err)
	}
	return nil
}

// DismissedInFiles returns the ids of the dismissed suggestions by file.
func (s *Store) DismissedInFiles(ctx context.Context) (map[string][]string, error) {
	rows, err := listOf(ctx, s, "the dismissed suggestions", func(row *[2]string) []any { return []any{&row[0], &row[1]} }, `SELECT file, suggestion FROM file_dismissals`)
	dismissed := map[string][]string{}
	for _, row := range rows {
		dismissed[row[0]] = append(dismissed[row[0]], row[1])
	}
	return dismissed, err
}
