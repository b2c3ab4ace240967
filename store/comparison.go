package store

import (
	"context"
	"errors"
	"time"

	"approxima/internal/catalog"
	"approxima/shadow"
)

// Shadowing reads an app's settings, with what its shadows have spent since a time.
func (s *Store) Shadowing(ctx context.Context, appID string, since time.Time) (catalog.Shadowing, error) {
	columns := func(to *catalog.Shadowing) []any {
		return []any{&to.On, &to.Percent, &to.DailyCapUSD, &to.SpentTodayUSD}
	}
	settings, err := oneOf(ctx, s, "the shadowing", columns, `
		SELECT is_on, percent, daily_cap_usd, (
			SELECT total(runs.cost_usd) FROM runs INDEXED BY arms_by_start
				CROSS JOIN pairs ON a_run = runs.id OR b_run = runs.id CROSS JOIN comparisons ON comparisons.id = comparison_id
			WHERE runs.serial = 0 AND runs.app_id = ?1 AND started_at >= ?2 AND shadows)
		FROM shadowing WHERE app_id = ?1`, appID, since.UnixMilli())
	if errors.Is(err, ErrNotFound) {
		return catalog.DefaultShadowing, nil
	}
	return settings, err
}

// PutShadowing changes an app's settings.
func (s *Store) PutShadowing(ctx context.Context, appID string, settings catalog.Shadowing) error {
	return s.alter(ctx, "the shadowing", `REPLACE INTO shadowing (app_id, is_on, percent, daily_cap_usd) VALUES (?, ?, ?, ?)`,
		appID, settings.On, settings.Percent, settings.DailyCapUSD)
}

const selectComparisons = `
	SELECT id, app_id, name, a, b, model, shadows, left_out, created_at, planned, ended, cost_usd,
		CASE WHEN ended < planned THEN 'running' WHEN cancelled THEN 'cancelled' ELSE 'finished' END
	FROM comparisons `

func comparisonColumns(c *catalog.Comparison) []any {
	return []any{&c.ID, &c.AppID, &c.Name, &c.A, &c.B, &c.Model, &c.Shadows, inJSON{&c.LeftOut}, inMillis{&c.CreatedAt}, &c.Planned, &c.Ended, &c.CostUSD, &c.Status}
}

// AddComparison stores one with no pairs, and returns its id. For shadows that already have one, that is the id.
func (s *Store) AddComparison(ctx context.Context, c catalog.Comparison) (id string, err error) {
	err = s.Atomically(ctx, func(s *Store) (err error) {
		id, err = oneOf(ctx, s, "the comparison", itself[string], `
			INSERT INTO comparisons (id, app_id, name, a, b, model, shadows, left_out, created_at) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)
			ON CONFLICT DO UPDATE SET name = name RETURNING id`,
			c.ID, c.AppID, c.Name, c.A, c.B, c.Model, c.Shadows, inJSON{c.LeftOut}, c.CreatedAt.UnixMilli())
		return err
	})
	return id, err
}

// Comparison reads one, without its result.
func (s *Store) Comparison(ctx context.Context, id string) (catalog.Comparison, error) {
	return oneOf(ctx, s, "the comparison", comparisonColumns, selectComparisons+`WHERE id = ?`, id)
}

// Comparisons lists an app's, the newest first.
func (s *Store) Comparisons(ctx context.Context, appID string, paging catalog.Paging) (catalog.Paged[catalog.Comparison], error) {
	page := catalog.Paged[catalog.Comparison]{Page: paging.Number(), PerPage: paging.Limit()}
	err := s.Snapshot(ctx, func(s *Store) (err error) {
		if page.Total, err = oneOf(ctx, s, "the comparisons", itself[int], `SELECT count(*) FROM comparisons WHERE app_id = ?`, appID); err != nil {
			return err
		}
		page.Items, err = listOf(ctx, s, "the comparisons", comparisonColumns,
			selectComparisons+`WHERE app_id = ? ORDER BY serial DESC LIMIT ? OFFSET ?`, appID, paging.Limit(), paging.Offset())
		return err
	})
	return page, err
}

const selectPairs = `
	SELECT pairs.id, pairs.journey_id, b.name, pairs.should_fail, b.revision, iif(b_first, 'b', 'a'), a.serial > 0,
		a.id, a.status, a.reason, a.duration_ms - a.review_ms, a.model_calls - review_calls,
		a.input_tokens + a.output_tokens - review_tokens, a.cost_usd - review_cost,
		b.id, b.status, b.reason, b.duration_ms, b.model_calls, b.input_tokens + b.output_tokens, b.cost_usd
	FROM pairs CROSS JOIN runs AS a ON a.id = a_run CROSS JOIN runs AS b ON b.id = b_run `

func pairColumns(p *catalog.PairedRuns) []any {
	columns := []any{&p.ID, &p.Journey, &p.Name, &p.ShouldFail, &p.Revision, &p.First, &p.RealA}
	for _, arm := range []*shadow.Arm{&p.A, &p.B} {
		columns = append(columns, &arm.RunID, &arm.Status, &arm.Reason, &arm.DurationMS, &arm.ModelCalls, &arm.Tokens, &arm.CostUSD)
	}
	return columns
}

// Pair reads one of a comparison's pairs.
func (s *Store) Pair(ctx context.Context, comparisonID string, id int64) (catalog.PairedRuns, error) {
	return oneOf(ctx, s, "the pair", pairColumns, selectPairs+`WHERE pairs.id = ? AND comparison_id = ?`, id, comparisonID)
}

// EndedPairs lists all that have ended, in the order that they did.
func (s *Store) EndedPairs(ctx context.Context, comparisonID string) ([]catalog.PairedRuns, error) {
	return listOf(ctx, s, "the pairs", pairColumns, selectPairs+`WHERE comparison_id = ? AND ending IS NOT NULL ORDER BY ending`, comparisonID)
}

// Pairs lists a comparison's pairs, or only those whose runs ended differently. Those of shadows have the newest first.
func (s *Store) Pairs(ctx context.Context, comparisonID string, differing bool, paging catalog.Paging) (catalog.Paged[catalog.PairedRuns], error) {
	const matching = ` FROM pairs WHERE comparison_id = ? AND differs >= ?`
	page := catalog.Paged[catalog.PairedRuns]{Page: paging.Number(), PerPage: paging.Limit()}
	err := s.Snapshot(ctx, func(s *Store) error {
		comparison, err := s.Comparison(ctx, comparisonID)
		if err != nil {
			return err
		}
		if page.Total, err = oneOf(ctx, s, "the pairs", itself[int], `SELECT count(*)`+matching, comparisonID, differing); err != nil {
			return err
		}
		order := ` ORDER BY pairs.id`
		if comparison.Shadows {
			order += ` DESC`
		}
		page.Items, err = listOf(ctx, s, "the pairs", pairColumns,
			selectPairs+`WHERE pairs.id IN (SELECT id`+matching+order+` LIMIT ? OFFSET ?)`+order, comparisonID, differing, paging.Limit(), paging.Offset())
		return err
	})
	return page, err
}
