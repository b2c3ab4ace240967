package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"approxima/internal/catalog"
	"approxima/internal/journey"
)

const resultColumns = `name, lower_name, file, status, reason, started_at, duration_ms, model_calls,
	screenshot, console_log, network_log, model, agent, input_tokens, cached_tokens, output_tokens, cost_usd, left_out, should_fail,
	browser, prompt_hash, suggestions, discovery, review_ms`

// resultValues matches resultColumns.
func resultValues(run journey.Result) []any {
	return []any{
		run.Name, strings.ToLower(run.Name), run.File, string(run.Status), run.Reason, instant(run.StartedAt), run.DurationMS, run.ModelCalls,
		run.Screenshot, run.ConsoleLog, run.NetworkLog, run.Model, run.Agent,
		run.Usage.InputTokens, run.Usage.CachedTokens, run.Usage.OutputTokens, run.Usage.CostUSD, run.LeftOut, run.ShouldFail,
		run.Browser, run.PromptHash, inJSON{run.Suggestions}, inJSON{run.Discovery}, run.ReviewMS,
	}
}

// SaveRun stores a finished run of the command line under its ID, whole or not at all.
// Its start is kept to the millisecond.
func (s *Store) SaveRun(ctx context.Context, run journey.Result) error {
	if err := s.withStatements(ctx, nil, func(db *statements) error { return db.insertRun(ctx, catalog.Run{Result: run}) }); err != nil {
		return fmt.Errorf("save run %s: %w", run.ID, err)
	}
	return nil
}

// Run reads back a run's result, with its steps and their evidence.
func (s *Store) Run(ctx context.Context, id string) (journey.Result, error) {
	run, err := s.StoredRun(ctx, id)
	return run.Result, err
}

// StoredRun reads a run with its steps, whether or not it has ended.
func (s *Store) StoredRun(ctx context.Context, id string) (run catalog.Run, err error) {
	err = s.withStatements(ctx, toRead, func(db *statements) (err error) {
		if run, err = db.firstRun(ctx, `WHERE id = ?`, id); err != nil {
			return err
		}
		return db.addPairing(ctx, &run)
	})
	if err != nil {
		return catalog.Run{}, fmt.Errorf("read run %s: %w", id, err)
	}
	return run, nil
}

func (db *statements) insertRun(ctx context.Context, run catalog.Run) error {
	var endedAt time.Time
	switch {
	case run.Status.Open():
	case run.StartedAt.IsZero():
		endedAt = run.QueuedAt
	default:
		endedAt = run.StartedAt.Add(time.Duration(run.DurationMS) * time.Millisecond)
	}
	err := db.exec(ctx, `
		INSERT INTO runs (`+resultColumns+`, id, app_id, journey_id, revision, batch_id, environment, queued_at, ended_at, serial,
			quarantined, repetition, attempt, retry_of, preview_url)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?,
			iif(?, 0, (SELECT coalesce(max(serial), 0) + 1 FROM runs)),
			?, ?, ?, ?, coalesce((SELECT options ->> 'url' FROM batches WHERE id = ?), ''))`,
		append(resultValues(run.Result),
			run.ID, run.AppID, run.JourneyID, run.Revision, run.BatchID, run.Environment, instant(run.QueuedAt), instant(endedAt), run.Pairing != nil,
			run.Quarantined, run.Repeat, run.Attempt, run.RetryOf, run.BatchID)...)
	if err != nil {
		return err
	}
	return db.putSteps(ctx, run.ID, 0, run.Steps...)
}

// putSteps adds or replaces steps, from a position on.
func (db *statements) putSteps(ctx context.Context, runID string, from int, steps ...journey.StepResult) error {
	for index, step := range steps {
		evidence, err := json.Marshal(step.Evidence)
		if err != nil {
			return err
		}
		err = db.exec(ctx, `
			REPLACE INTO steps (run_id, position, text, status, source, reason,
				origin_file, origin_line, origin_skill, duration_ms, evidence,
				healed, miss, suggestion, model_calls, input_tokens, cached_tokens, output_tokens, cost_usd, inside, branch, is_after)
			VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
			runID, from+index, step.Text, string(step.Status), string(step.By), step.Reason,
			step.Origin.File, step.Origin.Line, step.Origin.Skill, step.DurationMS, string(evidence),
			step.Healed, step.Miss, step.Suggestion, step.ModelCalls,
			step.Usage.InputTokens, step.Usage.CachedTokens, step.Usage.OutputTokens, step.Usage.CostUSD, inJSON{step.Steps}, step.Branch, step.After)
		if err != nil {
			return err
		}
	}
	return nil
}

// firstRun reads one run with its steps, or gives ErrNotFound.
func (db *statements) firstRun(ctx context.Context, rest string, arguments ...any) (catalog.Run, error) {
	runs, err := db.runs(ctx, true, rest+` LIMIT 1`, arguments...)
	if err != nil {
		return catalog.Run{}, err
	}
	if len(runs) == 0 {
		return catalog.Run{}, ErrNotFound
	}
	return runs[0], nil
}

// runs takes the rest of a query, after "FROM runs".
func (db *statements) runs(ctx context.Context, withSteps bool, rest string, arguments ...any) ([]catalog.Run, error) {
	runs := []catalog.Run{}
	err := db.each(ctx, `
		SELECT id, name, file, status, reason, started_at, duration_ms, model_calls, screenshot, console_log, network_log,
			model, agent, browser, prompt_hash, suggestions, discovery, input_tokens, cached_tokens, output_tokens, cost_usd,
			review_ms, left_out, should_fail, app_id, journey_id, revision, batch_id, environment, worker, queued_at,
			quarantined, repetition, attempt, retry_of, preview_url != '', coalesce((SELECT pruned FROM kept_runs WHERE run_id = runs.id), false)
		FROM runs `+rest, arguments, func(rows *sql.Rows) error {
		var run catalog.Run
		var startedAt, queuedAt sql.NullInt64
		err := rows.Scan(&run.ID, &run.Name, &run.File, &run.Status, &run.Reason, &startedAt, &run.DurationMS, &run.ModelCalls,
			&run.Screenshot, &run.ConsoleLog, &run.NetworkLog, &run.Model, &run.Agent, &run.Browser, &run.PromptHash, inJSON{&run.Suggestions}, inJSON{&run.Discovery},
			&run.Usage.InputTokens, &run.Usage.CachedTokens, &run.Usage.OutputTokens, &run.Usage.CostUSD,
			&run.ReviewMS, &run.LeftOut, &run.ShouldFail, &run.AppID, &run.JourneyID, &run.Revision, &run.BatchID, &run.Environment, &run.Worker, &queuedAt,
			&run.Quarantined, &run.Repeat, &run.Attempt, &run.RetryOf, &run.Preview, &run.Pruned)
		run.Flaky = run.RetryOf != "" && run.Status == journey.Passed
		run.StartedAt, run.QueuedAt, run.Steps = timeOfInstant(startedAt), timeOfInstant(queuedAt), []journey.StepResult{}
		runs = append(runs, run)
		return err
	})
	for i := 0; err == nil && withSteps && i < len(runs); i++ {
		runs[i].Steps, err = db.steps(ctx, runs[i].ID)
	}
	for i := range runs {
		dropPrunedKeys(&runs[i].Result)
	}
	return runs, err
}

func (db *statements) steps(ctx context.Context, runID string) ([]journey.StepResult, error) {
	steps := []journey.StepResult{}
	err := db.each(ctx, `
		SELECT text, status, source, reason, origin_file, origin_line, origin_skill, duration_ms, evidence,
			healed, miss, suggestion, model_calls, input_tokens, cached_tokens, output_tokens, cost_usd, inside, branch, is_after
		FROM steps WHERE run_id = ? ORDER BY position`, []any{runID}, func(rows *sql.Rows) error {
		var step journey.StepResult
		var evidence []byte
		err := rows.Scan(&step.Text, &step.Status, &step.By, &step.Reason,
			&step.Origin.File, &step.Origin.Line, &step.Origin.Skill, &step.DurationMS, &evidence,
			&step.Healed, &step.Miss, &step.Suggestion, &step.ModelCalls,
			&step.Usage.InputTokens, &step.Usage.CachedTokens, &step.Usage.OutputTokens, &step.Usage.CostUSD, inJSON{&step.Steps}, &step.Branch, &step.After)
		if err == nil {
			err = json.Unmarshal(evidence, &step.Evidence)
		}
		steps = append(steps, step)
		return err
	})
	return steps, err
}

// dropPrunedKeys leaves a result no key that would lead nowhere.
func dropPrunedKeys(result *journey.Result) {
	if !result.Pruned {
		return
	}
	result.Screenshot, result.ConsoleLog, result.NetworkLog = "", "", ""
	for i := range result.Suggestions {
		result.Suggestions[i].Picture = ""
	}
	for step := range journey.WalkResults(result.Steps) {
		for i := range step.Evidence {
			step.Evidence[i].Picture, step.Evidence[i].Before = "", ""
		}
	}
}
