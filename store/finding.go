package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"

	"approxima/internal/catalog"
)

// AddValidation puts a run into the batch of an exploration, to validate the steps that it found.
func (s *Store) AddValidation(ctx context.Context, exploration catalog.Run, run NewRun) error {
	run.AppID, run.BatchID, run.Environment = exploration.AppID, exploration.BatchID, exploration.Environment
	err := s.withStatements(ctx, nil, func(db *statements) error {
		if err := db.insertRun(ctx, run.Run); err != nil {
			return err
		}
		if err := db.keepOpen(ctx, run); err != nil {
			return err
		}
		return db.exec(ctx, `INSERT INTO findings (exploration_id, validation_id, journey_id, state, reason, revision) VALUES (?, ?, ?, ?, '', 0)`,
			exploration.ID, run.ID, exploration.JourneyID, string(catalog.Drafted))
	})
	if err != nil {
		return fmt.Errorf("queue the validation of run %s: %w", exploration.ID, err)
	}
	return nil
}

// SettleFinding stores a finding's state, reason and revision.
func (s *Store) SettleFinding(ctx context.Context, finding catalog.Finding) error {
	err := s.withStatements(ctx, nil, func(db *statements) error {
		return db.exec(ctx, `UPDATE findings SET state = ?, reason = ?, revision = ? WHERE exploration_id = ?`,
			string(finding.State), finding.Reason, finding.Revision, finding.Exploration.ID)
	})
	if err != nil {
		return fmt.Errorf("save the steps that run %s found: %w", finding.Exploration.ID, err)
	}
	return nil
}

// Finding reads the one that a run is the exploration or the validation of.
func (s *Store) Finding(ctx context.Context, runID string) (catalog.Finding, error) {
	return s.finding(ctx, `WHERE exploration_id = ?1 OR validation_id = ?1`, runID)
}

// LatestFinding reads a journey's newest.
func (s *Store) LatestFinding(ctx context.Context, journeyID string) (catalog.Finding, error) {
	return s.finding(ctx, `WHERE journey_id = ? ORDER BY serial DESC LIMIT 1`, journeyID)
}

func (s *Store) finding(ctx context.Context, rest, id string) (f catalog.Finding, err error) {
	err = s.withStatements(ctx, toRead, func(db *statements) error {
		var exploration, validation string
		err := db.tx.QueryRowContext(ctx, `SELECT exploration_id, validation_id, state, reason, revision FROM findings `+rest, id).
			Scan(&exploration, &validation, &f.State, &f.Reason, &f.Revision)
		if errors.Is(err, sql.ErrNoRows) {
			return ErrNotFound
		} else if err != nil {
			return err
		}
		if f.Exploration, err = db.firstRun(ctx, `WHERE id = ?`, exploration); err != nil {
			return err
		}
		f.Validation, err = db.firstRun(ctx, `WHERE id = ?`, validation)
		return err
	})
	if err != nil {
		return catalog.Finding{}, fmt.Errorf("read the steps found for a goal: %w", err)
	}
	if f.Reason = cmp.Or(f.Reason, f.Validation.ReasonAtStep()); f.Validation.Status.Open() {
		f.State = catalog.Validating
	}
	return f, nil
}
