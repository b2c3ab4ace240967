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

// ErrNotFound means that nothing is stored under an id.
var ErrNotFound = catalog.ErrNotFound

// SaveRun stores a finished run under its ID, whole or not at all.
// Its start is kept to the millisecond.
func (s *Store) SaveRun(ctx context.Context, run journey.Result) error {
	if err := s.transact(ctx, nil, func(tx *sql.Tx) error { return insertRun(ctx, tx, run) }); err != nil {
		return fmt.Errorf("save run %s: %w", run.ID, err)
	}
	return nil
}

// Run reads back a run with its steps and their evidence.
func (s *Store) Run(ctx context.Context, id string) (journey.Result, error) {
	var run journey.Result
	err := s.transact(ctx, &sql.TxOptions{ReadOnly: true}, func(tx *sql.Tx) (err error) {
		if run, err = selectRun(ctx, tx, id); err != nil {
			return err
		}
		run.Steps, err = selectSteps(ctx, tx, id)
		return err
	})
	if err != nil {
		return journey.Result{}, fmt.Errorf("read run %s: %w", id, err)
	}
	return run, nil
}

func insertRun(ctx context.Context, tx *sql.Tx, run journey.Result) error {
	startedAt := sql.NullInt64{Int64: run.StartedAt.UnixMilli(), Valid: !run.StartedAt.IsZero()}
	_, err := tx.ExecContext(ctx, `
		INSERT INTO runs (id, name, file, status, reason, started_at, duration_ms, model_calls,
			screenshot, console_log, network_log, model, agent, input_tokens, cached_tokens, output_tokens, cost_usd)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		run.ID, run.Name, run.File, run.Status, run.Reason, startedAt, run.DurationMS, run.ModelCalls,
		run.Screenshot, run.ConsoleLog, run.NetworkLog, run.Model, run.Agent,
		run.Usage.InputTokens, run.Usage.CachedTokens, run.Usage.OutputTokens, run.Usage.CostUSD)
	if err != nil {
		return err
	}
	insertStep, err := tx.PrepareContext(ctx, `
		INSERT INTO steps (run_id, position, text, status, source, reason,
			origin_file, origin_line, origin_skill, duration_ms, evidence,
			healed, miss, suggestion, model_calls, input_tokens, cached_tokens, output_tokens, cost_usd)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`)
	if err != nil {
		return err
	}
	defer func() { _ = insertStep.Close() }()
	for position, step := range run.Steps {
		evidence, err := json.Marshal(step.Evidence)
		if err != nil {
			return err
		}
		_, err = insertStep.ExecContext(ctx, run.ID, position, step.Text, step.Status, step.By, step.Reason,
			step.Origin.File, step.Origin.Line, step.Origin.Skill, step.DurationMS, string(evidence),
			step.Healed, step.Miss, step.Suggestion, step.ModelCalls,
			step.Usage.InputTokens, step.Usage.CachedTokens, step.Usage.OutputTokens, step.Usage.CostUSD)
		if err != nil {
			return err
		}
	}
	return nil
}

func selectRun(ctx context.Context, tx *sql.Tx, id string) (journey.Result, error) {
	run := journey.Result{ID: id}
	var startedAt sql.NullInt64
	err := tx.QueryRowContext(ctx, `
		SELECT name, file, status, reason, started_at, duration_ms, model_calls, screenshot, console_log, network_log,
			model, agent, input_tokens, cached_tokens, output_tokens, cost_usd
		FROM runs WHERE id = ?`, id).
		Scan(&run.Name, &run.File, &run.Status, &run.Reason, &startedAt, &run.DurationMS, &run.ModelCalls,
			&run.Screenshot, &run.ConsoleLog, &run.NetworkLog, &run.Model, &run.Agent,
			&run.Usage.InputTokens, &run.Usage.CachedTokens, &run.Usage.OutputTokens, &run.Usage.CostUSD)
	if errors.Is(err, sql.ErrNoRows) {
		return run, ErrNotFound
	}
	if startedAt.Valid {
		run.StartedAt = time.UnixMilli(startedAt.Int64).UTC()
	}
	return run, err
}

func selectSteps(ctx context.Context, tx *sql.Tx, runID string) ([]journey.StepResult, error) {
	rows, err := tx.QueryContext(ctx, `
		SELECT text, status, source, reason, origin_file, origin_line, origin_skill, duration_ms, evidence,
			healed, miss, suggestion, model_calls, input_tokens, cached_tokens, output_tokens, cost_usd
		FROM steps WHERE run_id = ? ORDER BY position`, runID)
	if err != nil {
		return nil, err
	}
	defer func() { _ = rows.Close() }()
	steps := []journey.StepResult{}
	for rows.Next() {
		var step journey.StepResult
		var evidence []byte
		err := rows.Scan(&step.Text, &step.Status, &step.By, &step.Reason,
			&step.Origin.File, &step.Origin.Line, &step.Origin.Skill, &step.DurationMS, &evidence,
			&step.Healed, &step.Miss, &step.Suggestion, &step.ModelCalls,
			&step.Usage.InputTokens, &step.Usage.CachedTokens, &step.Usage.OutputTokens, &step.Usage.CostUSD)
		if err != nil {
			return nil, err
		}
		if err := json.Unmarshal(evidence, &step.Evidence); err != nil {
			return nil, err
		}
		steps = append(steps, step)
	}
	return steps, rows.Err()
}
