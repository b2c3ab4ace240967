package store

import (
	"context"
	"fmt"

	"approxima/internal/journey"
)

// Recordings returns those of the journey known as owner, by key. The map is never nil.
func (s *Store) Recordings(ctx context.Context, owner string) (map[string]journey.Recording, error) {
	list, err := listOf(ctx, s, "the recordings of "+owner, func(r *journey.Recording) []any {
		return []any{&r.Key, &r.Step, inJSON{&r.Plan}, &r.Healed, &r.Literal, inJSON{&r.Review}}
	}, `SELECT key, step, plan, healed, literal, review FROM recordings WHERE journey = ?`, owner)
	recordings := map[string]journey.Recording{}
	for _, recording := range list {
		recordings[recording.Key] = recording
	}
	return recordings, err
}

// SaveRecordings applies a run's changes, whole or not at all, and removes the
// owner's recordings whose keys are not in current. A key both dropped and made is made.
func (s *Store) SaveRecordings(ctx context.Context, owner string, changes journey.Recorded, current []string) error {
	err := s.withStatements(ctx, nil, func(db *statements) error {
		for _, key := range changes.Dropped {
			if err := db.exec(ctx, `DELETE FROM recordings WHERE journey = ? AND key = ?`, owner, key); err != nil {
				return err
			}
		}
		for _, made := range changes.Made {
			err := db.exec(ctx, `REPLACE INTO recordings (journey, key, step, plan, healed, literal, review) VALUES (?, ?, ?, ?, ?, ?, ?)`,
				owner, made.Key, made.Step, inJSON{made.Plan}, made.Healed, made.Literal, inJSON{made.Review})
			if err != nil {
				return err
			}
		}
		return db.exec(ctx, `DELETE FROM recordings WHERE journey = ? AND key NOT IN (SELECT value FROM json_each(?))`, owner, jsonList(current))
	})
	if err != nil {
		return fmt.Errorf("save the recordings of %s: %w", owner, err)
	}
	return nil
}
