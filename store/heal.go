package store

import (
	"context"
	"database/sql"
	"errors"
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
	var id string
	err = s.transact(ctx, &sql.TxOptions{ReadOnly: true}, func(tx *sql.Tx) error {
		return tx.QueryRowContext(ctx, `SELECT run_id FROM latest_file_runs WHERE file = ?`, file).Scan(&id)
	})
	if errors.Is(err, sql.ErrNoRows) {
		return run, false, nil
	}
	if err != nil {
		return run, false, fmt.Errorf("find the latest run of %s: %w", file, err)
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
	dismissed := map[string][]string{}
	err := s.transact(ctx, &sql.TxOptions{ReadOnly: true}, func(tx *sql.Tx) error {
		rows, err := tx.QueryContext(ctx, `SELECT file, suggestion FROM file_dismissals`)
		if err != nil {
			return err
		}
		defer func() { _ = rows.Close() }()
		for rows.Next() {
			var file, id string
			if err := rows.Scan(&file, &id); err != nil {
				return err
			}
			dismissed[file] = append(dismissed[file], id)
		}
		return rows.Err()
	})
	if err != nil {
		return nil, fmt.Errorf("read the dismissed suggestions: %w", err)
	}
	return dismissed, nil
}
