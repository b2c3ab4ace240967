package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"

	"approxima/internal/journey"
)

// Recordings returns those of the journey known as owner, by key. The map is never nil.
func (s *Store) Recordings(ctx context.Context, owner string) (map[string]journey.Recording, error) {
	recordings := map[string]journey.Recording{}
	err := s.transact(ctx, toRead, func(tx *sql.Tx) error {
		rows, err := tx.QueryContext(ctx, `SELECT key, step, plan, healed, literal, review FROM recordings WHERE journey = ?`, owner)
		if err != nil {
			return err
		}
		defer func() { _ = rows.Close() }()
		for rows.Next() {
			var recording journey.Recording
			var plan, review []byte
			if err := rows.Scan(&recording.Key, &recording.Step, &plan, &recording.Healed, &recording.Literal, &review); err != nil {
				return err
			}
			if err := errors.Join(json.Unmarshal(plan, &recording.Plan), json.Unmarshal(review, &recording.Review)); err != nil {
				return err
			}
			recordings[recording.Key] = recording
		}
		return rows.Err()
	})
	if err != nil {
		return map[string]journey.Recording{}, fmt.Errorf("read the recordings of %s: %w", owner, err)
	}
	return recordings, nil
}

// SaveRecordings applies a run's changes, whole or not at all, and removes the
// owner's recordings whose keys are not in current. A key both dropped and made is made.
func (s *Store) SaveRecordings(ctx context.Context, owner string, changes journey.Recorded, current []string) error {
	if err := s.transact(ctx, nil, func(tx *sql.Tx) error { return changeRecordings(ctx, tx, owner, changes, current) }); err != nil {
		return fmt.Errorf("save the recordings of %s: %w", owner, err)
	}
	return nil
}

func changeRecordings(ctx context.Context, tx *sql.Tx, owner string, changes journey.Recorded, current []string) error {
	for _, key := range changes.Dropped {
		if _, err := tx.ExecContext(ctx, `DELETE FROM recordings WHERE journey = ? AND key = ?`, owner, key); err != nil {
			return err
		}
	}
	for _, made := range changes.Made {
		plan, err := json.Marshal(made.Plan)
		if err != nil {
			return err
		}
		review, err := json.Marshal(made.Review)
		if err != nil {
			return err
		}
		_, err = tx.ExecContext(ctx, `REPLACE INTO recordings (journey, key, step, plan, healed, literal, review) VALUES (?, ?, ?, ?, ?, ?, ?)`,
			owner, made.Key, made.Step, string(plan), made.Healed, made.Literal, string(review))
		if err != nil {
			return err
		}
	}
	kept, err := json.Marshal(append([]string{}, current...))
	if err != nil {
		return err
	}
	_, err = tx.ExecContext(ctx, `DELETE FROM recordings WHERE journey = ? AND key NOT IN (SELECT value FROM json_each(?))`, owner, string(kept))
	return err
}
