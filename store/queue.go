package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"approxima/internal/catalog"
	"approxima/internal/journey"
)

// ErrMovedOn means that a run is no longer in the state that a change needs. A final status never changes.
var ErrMovedOn = errors.New("the run has moved on")

// OpenRun is a run that is queued or running.
type OpenRun struct {
	ID, AppID, BatchID, JourneyID string
	Status                        journey.Status
	// Credential is the name of the one that it runs as, if any.
	Credential string
}

// Claim is a run that one worker has taken from the queue.
type Claim struct {
	AppID     string
	JourneyID string
	Journey   journey.Journey
	// Options and Sealed are its batch's.
	Options catalog.RunOptions
	Sealed  []byte
	// Restarts counts the crashes that it has been started again after.
	Restarts int
}

func (db *statements) keepOpen(ctx context.Context, run NewRun) error {
	if !run.Status.Open() {
		return nil
	}
	expanded, err := json.Marshal(run.Journey)
	if err != nil {
		return err
	}
	return db.exec(ctx, `INSERT INTO open_runs (run_id, journey) VALUES (?, ?)`, run.ID, string(expanded))
}

// OpenRuns lists the runs that have yet to end, the oldest first. None is of the command line, or an arm of a pair.
func (s *Store) OpenRuns(ctx context.Context) (open []OpenRun, err error) {
	err = s.withStatements(ctx, toRead, func(db *statements) error {
		return db.each(ctx, `
			SELECT id, app_id, batch_id, journey_id, status, coalesce(journey ->> 'credential', '')
			FROM open_runs CROSS JOIN runs ON id = run_id WHERE pair_id IS NULL ORDER BY serial`, nil, func(rows *sql.Rows) error {
			var run OpenRun
			err := rows.Scan(&run.ID, &run.AppID, &run.BatchID, &run.JourneyID, &run.Status, &run.Credential)
			open = append(open, run)
			return err
		})
	})
	if err != nil {
		return nil, fmt.Errorf("list the open runs: %w", err)
	}
	return open, nil
}

// CountOpenRuns is the length of OpenRuns.
func (s *Store) CountOpenRuns(ctx context.Context) (count int, err error) {
	err = s.withStatements(ctx, toRead, func(db *statements) (err error) {
		count, err = db.number(ctx, `SELECT count(*) FROM open_runs WHERE pair_id IS NULL`)
		return err
	})
	if err != nil {
		return 0, fmt.Errorf("count the open runs: %w", err)
	}
	return count, nil
}

// ClaimRun turns a queued run into a running one. Of several who try, all but one get ErrMovedOn.
func (s *Store) ClaimRun(ctx context.Context, id string, now time.Time) (claim Claim, err error) {
	err = s.changeRun(ctx, id, journey.Queued, func(db *statements) error {
		if err := db.exec(ctx, `UPDATE runs SET status = 'running', started_at = ? WHERE id = ?`, instant(now), id); err != nil {
			return err
		}
		if err := db.exec(ctx, `UPDATE open_runs SET acted = 0 WHERE run_id = ?`, id); err != nil {
			return err
		}
		claim, err = db.claimOf(ctx, id)
		return err
	})
	return claim, err
}

// PeekRun reads what ClaimRun would give, and changes nothing.
func (s *Store) PeekRun(ctx context.Context, id string) (claim Claim, err error) {
	err = s.withStatements(ctx, toRead, func(db *statements) (err error) {
		claim, err = db.claimOf(ctx, id)
		return err
	})
	return claim, err
}

func (db *statements) claimOf(ctx context.Context, id string) (claim Claim, err error) {
	var expanded, options []byte
	err = db.tx.QueryRowContext(ctx, `
		SELECT runs.app_id, journey_id, journey, options, sealed, restarts FROM runs JOIN open_runs ON run_id = runs.id JOIN batches ON batches.id = batch_id
		WHERE runs.id = ?`, id).Scan(&claim.AppID, &claim.JourneyID, &expanded, &options, &claim.Sealed, &claim.Restarts)
	if err != nil {
		return claim, err
	}
	err = errors.Join(json.Unmarshal(expanded, &claim.Journey), json.Unmarshal(options, &claim.Options))
	return claim, err
}

// StartStep marks a step of a running run as running.
func (s *Store) StartStep(ctx context.Context, runID string, index int, text string) error {
	return s.changeRun(ctx, runID, journey.Running, func(db *statements) error {
		return db.exec(ctx, `UPDATE steps SET status = 'running', text = ? WHERE run_id = ? AND position = ?`, text, runID, index)
	})
}

// EndStep stores a step of a running run, and adds what it took to the run, so that a crash loses neither.
func (s *Store) EndStep(ctx context.Context, runID string, index int, step journey.StepResult) error {
	return s.changeRun(ctx, runID, journey.Running, func(db *statements) error {
		if err := db.putSteps(ctx, runID, index, step); err != nil {
			return err
		}
		// The costs come apart, since to name them has the sums redone.
		err := db.exec(ctx, `UPDATE runs SET duration_ms = duration_ms + ? WHERE id = ?`, step.DurationMS, runID)
		if err != nil || step.ModelCalls == 0 && step.Usage == (journey.Usage{}) {
			return err
		}
		return db.exec(ctx, `
			UPDATE runs SET model_calls = model_calls + ?, input_tokens = input_tokens + ?,
				cached_tokens = cached_tokens + ?, output_tokens = output_tokens + ?, cost_usd = cost_usd + ?
			WHERE id = ?`,
			step.ModelCalls, step.Usage.InputTokens, step.Usage.CachedTokens, step.Usage.OutputTokens, step.Usage.CostUSD, runID)
	})
}

// FinishRun replaces all that is stored of a running run by its result.
func (s *Store) FinishRun(ctx context.Context, result journey.Result, now time.Time) error {
	return s.changeRun(ctx, result.ID, journey.Running, func(db *statements) error {
		err := db.exec(ctx, `UPDATE runs SET (`+resultColumns+`, ended_at) = (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) WHERE id = ?`,
			append(resultValues(result), instant(now), result.ID)...)
		if err != nil {
			return err
		}
		if err := db.exec(ctx, `DELETE FROM open_runs WHERE run_id = ?`, result.ID); err != nil {
			return err
		}
		if err := db.exec(ctx, `DELETE FROM steps WHERE run_id = ?`, result.ID); err != nil {
			return err
		}
		return db.putSteps(ctx, result.ID, 0, result.Steps...)
	})
}

// Ending ends runs that have no result.
type Ending struct {
	// From is queued or running. A run in any other state is left alone.
	From, To journey.Status
	Reason   string
	At       time.Time
}

// EndRuns returns those of ids that it ended. Their finished steps stay, one that was running has
// no verdict, and the rest are skipped.
func (s *Store) EndRuns(ctx context.Context, ids []string, ending Ending) (ended []string, err error) {
	err = s.withStatements(ctx, nil, func(db *statements) (err error) {
		ended, err = db.texts(ctx, `
			UPDATE runs SET status = ?, reason = ?, ended_at = ?
			WHERE id IN (SELECT run_id FROM open_runs WHERE run_id IN (SELECT value FROM json_each(?))) AND status = ? RETURNING id`,
			ending.To, ending.Reason, instant(ending.At), jsonList(ids), ending.From)
		if err != nil {
			return err
		}
		err = db.exec(ctx, `
			UPDATE steps SET status = iif(status = 'running', 'indeterminate', 'skipped'), reason = iif(status = 'running', ?, '')
			WHERE run_id IN (SELECT value FROM json_each(?)) AND status IN ('queued', 'running')`, ending.Reason, jsonList(ended))
		if err != nil {
			return err
		}
		return db.exec(ctx, `DELETE FROM open_runs WHERE run_id IN (SELECT value FROM json_each(?))`, jsonList(ended))
	})
	if err != nil {
		return nil, fmt.Errorf("end runs as %s: %w", ending.To, err)
	}
	return ended, nil
}

// changeRun does work if the run has the status, and gives ErrMovedOn if not.
func (s *Store) changeRun(ctx context.Context, id string, status journey.Status, work func(*statements) error) error {
	err := s.withStatements(ctx, nil, func(db *statements) error {
		found, err := db.number(ctx, `SELECT 1 FROM runs WHERE id = ? AND status = ?`, id, status)
		if err != nil {
			return err
		}
		if found == 0 {
			return ErrMovedOn
		}
		return work(db)
	})
	if err != nil {
		return fmt.Errorf("save run %s: %w", id, err)
	}
	return nil
}
