package store

import (
	"context"
	"fmt"
	"slices"
	"time"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/shadow"
)

// ErrComparing refuses to delete a history whose only open runs are arms.
const ErrComparing = catalog.Refused("The app has shadow or comparison runs that are queued or running. Cancel them, then try again.")

// NewPair is a pair as it enters a comparison.
type NewPair struct {
	// A and B are queued as arms, unless RealA names a run that has ended, which stands for A.
	A, B   NewRun
	RealA  string
	BFirst bool
	// Review has the calls, tokens and cost of RealA that are not compared.
	Review shadow.Arm
	// Options and Sealed are as a batch has them.
	Options catalog.RunOptions
	Sealed  []byte
	// Conditions are left out if the first arm is to set them.
	Conditions []byte
}

// AddPairs stores pairs, and returns their arms in the order that they are to run.
func (s *Store) AddPairs(ctx context.Context, comparison catalog.Comparison, pairs []NewPair, now time.Time) (queued []OpenArm, err error) {
	err = s.withStatements(ctx, nil, func(db *statements) error {
		for _, pair := range pairs {
			arms := []NewRun{pair.A, pair.B}
			if pair.RealA != "" {
				pair.A.ID, arms = pair.RealA, arms[1:]
			}
			if pair.BFirst {
				slices.Reverse(arms)
			}
			id, err := db.number(ctx, `
				INSERT INTO pairs (comparison_id, journey_id, should_fail, a_run, b_run, b_first, options, sealed, conditions,
					review_calls, review_tokens, review_cost)
				VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id`,
				comparison.ID, pair.B.JourneyID, pair.B.Journey.ShouldFail, pair.A.ID, pair.B.ID, pair.BFirst, inJSON{pair.Options}, pair.Sealed, pair.Conditions,
				pair.Review.ModelCalls, pair.Review.Tokens, pair.Review.CostUSD)
			if err != nil {
				return err
			}
			for _, arm := range arms {
				queued = append(queued, OpenArm{arm.ID, comparison.AppID, arm.JourneyID, comparison.ID, arm.Status})
				arm.AppID, arm.JourneyID, arm.Environment, arm.QueuedAt, arm.Pairing = comparison.AppID, "", pair.Options.Environment, now, &catalog.Pairing{}
				if err := db.insertRun(ctx, arm.Run); err != nil {
					return err
				}
				if err := db.exec(ctx, `INSERT INTO open_runs (run_id, journey, pair_id) VALUES (?, ?, ?)`, arm.ID, inJSON{arm.Journey}, id); err != nil {
					return err
				}
			}
		}
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("save pairs of runs: %w", err)
	}
	return queued, nil
}

// OpenArm is an arm that is queued or running.
type OpenArm struct {
	ID, AppID, JourneyID, ComparisonID string
	Status                             journey.Status
}

// OpenArms lists them all in the order that they are to run.
func (s *Store) OpenArms(ctx context.Context) ([]OpenArm, error) {
	columns := func(a *OpenArm) []any { return []any{&a.ID, &a.AppID, &a.JourneyID, &a.ComparisonID, &a.Status} }
	return listOf(ctx, s, "the open arms", columns, `
		SELECT run_id, app_id, pairs.journey_id, comparison_id, status FROM open_runs CROSS JOIN pairs ON pairs.id = pair_id CROSS JOIN runs ON runs.id = run_id
		WHERE pair_id IS NOT NULL ORDER BY pair_id, (run_id = b_run) != b_first`)
}

// CountOpenPairs counts those of an app's shadows, or else those that were asked for.
func (s *Store) CountOpenPairs(ctx context.Context, appID string, shadows bool) (int, error) {
	return oneOf(ctx, s, "the open pairs", itself[int], `SELECT coalesce(sum(planned - ended), 0) FROM comparisons WHERE app_id = ? AND shadows = ?`, appID, shadows)
}

// Arm is what an open arm needs in order to start. Its Options name no version.
type Arm struct {
	Claim
	Pairing    catalog.Pairing
	Conditions []byte
	// Other is the status of the other run of its pair.
	Other journey.Status
}

// Arm reads an open arm, or gives ErrNotFound.
func (s *Store) Arm(ctx context.Context, id string) (arm Arm, err error) {
	columns := func(a *Arm) []any {
		return []any{&a.AppID, &a.JourneyID, inJSON{&a.Journey}, inJSON{&a.Options}, &a.Sealed, &a.Conditions, &a.Other}
	}
	err = s.Snapshot(ctx, func(s *Store) (err error) {
		arm, err = oneOf(ctx, s, "the run", columns, `
			SELECT app_id, pairs.journey_id, journey, options, sealed, conditions, status
			FROM open_runs JOIN pairs ON pairs.id = pair_id JOIN runs AS other ON other.id = iif(a_run = ?1, b_run, a_run) WHERE run_id = ?1`, id)
		if err == nil {
			arm.Pairing, err = s.pairing(ctx, id)
		}
		return err
	})
	return arm, err
}

// ClaimArm is ClaimRun for an arm. Its pair keeps the conditions for the other.
func (s *Store) ClaimArm(ctx context.Context, id string, conditions []byte, now time.Time) error {
	return s.changeRun(ctx, id, journey.Queued, func(db *statements) error {
		if err := db.exec(ctx, `UPDATE runs SET status = 'running', started_at = ? WHERE id = ?`, instant(now), id); err != nil {
			return err
		}
		return db.exec(ctx, `UPDATE pairs SET conditions = ? WHERE id = (SELECT pair_id FROM open_runs WHERE run_id = ?)`, conditions, id)
	})
}

func (s *Store) pairing(ctx context.Context, runID string) (catalog.Pairing, error) {
	columns := func(p *catalog.Pairing) []any {
		return []any{&p.ComparisonID, &p.Shadow, &p.PairID, &p.JourneyID, &p.Version, &p.OtherRunID}
	}
	return oneOf(ctx, s, "the pair", columns, `
		SELECT comparison_id, shadows, pairs.id, journey_id, iif(a_run = ?1, a, b), iif(a_run = ?1, b_run, a_run)
		FROM pairs CROSS JOIN comparisons ON comparisons.id = comparison_id WHERE a_run = ?1 OR b_run = ?1`, runID)
}

// addPairing says of an arm what it is.
func (db *statements) addPairing(ctx context.Context, run *catalog.Run) error {
	if run.AppID == "" || run.BatchID != "" {
		return nil
	}
	pairing, err := (&Store{tx: db.tx}).pairing(ctx, run.ID)
	run.Pairing = &pairing
	return err
}

func (db *statements) deleteComparisons(ctx context.Context, appID string) error {
	open, err := db.number(ctx, `SELECT count(*) FROM comparisons WHERE app_id = ? AND ended < planned`, appID)
	if err != nil {
		return err
	}
	if open > 0 {
		return ErrComparing
	}
	return db.exec(ctx, `DELETE FROM comparisons WHERE app_id = ?`, appID)
}
