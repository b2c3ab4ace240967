package store

import (
	"context"
	"errors"
	"fmt"
)

// MarkActing records that a run is about to change the app. Unlike other writes it waits
// for the disk, since to lose it in a power cut would have the run done twice.
func (s *Store) MarkActing(ctx context.Context, runID string) (err error) {
	writer, err := s.db.Conn(ctx)
	if err != nil {
		return fmt.Errorf("save run %s: %w", runID, err)
	}
	if _, err = writer.ExecContext(ctx, `PRAGMA synchronous = FULL`); err == nil {
		_, err = writer.ExecContext(ctx, `UPDATE open_runs SET acted = 1 WHERE run_id = ?`, runID)
	}
	_, unrestored := writer.ExecContext(context.WithoutCancel(ctx), `PRAGMA synchronous = NORMAL`)
	if err := errors.Join(err, unrestored, writer.Close()); err != nil {
		return fmt.Errorf("save run %s: %w", runID, err)
	}
	return nil
}

// CountRestart records that a run is starting again after its browser crashed.
func (s *Store) CountRestart(ctx context.Context, runID string) error {
	return s.alter(ctx, "the run", `UPDATE open_runs SET restarts = restarts + 1 WHERE run_id = ?`, runID)
}

// RequeueUnacted queues again the runs that a process left running before their first action,
// unless they have been restarted most times already, or a worker holds them.
func (s *Store) RequeueUnacted(ctx context.Context, most int) error {
	err := s.withStatements(ctx, nil, func(db *statements) error {
		ids, err := db.texts(ctx, `
			UPDATE open_runs SET restarts = restarts + 1
			WHERE NOT acted AND lease IS NULL AND restarts < ? AND pair_id IS NULL AND (SELECT status FROM runs WHERE id = run_id) = 'running' RETURNING run_id`, most)
		if err != nil {
			return err
		}
		err = db.exec(ctx, `UPDATE runs SET status = 'queued', started_at = NULL, duration_ms = 0 WHERE id IN (SELECT value FROM json_each(?))`, jsonList(ids))
		if err != nil {
			return err
		}
		return db.requeueSteps(ctx, ids)
	})
	if err != nil {
		return fmt.Errorf("queue the interrupted runs again: %w", err)
	}
	return nil
}

func (db *statements) requeueSteps(ctx context.Context, ids []string) error {
	if err := db.exec(ctx, `UPDATE runs SET worker = '' WHERE id IN (SELECT value FROM json_each(?))`, jsonList(ids)); err != nil {
		return err
	}
	return db.exec(ctx, `
		UPDATE steps SET status = 'queued', source = '', reason = '', duration_ms = 0, healed = '', miss = '', evidence = 'null'
		WHERE run_id IN (SELECT value FROM json_each(?))`, jsonList(ids))
}
