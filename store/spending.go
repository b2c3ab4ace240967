package store

import "context"

// Spending is the saved daily cap and one day's cost, in US dollars.
type Spending struct{ Cap, Spent float64 }

// Spending takes a day such as "2026-03-01".
func (s *Store) Spending(ctx context.Context, day string) (Spending, error) {
	columns := func(s *Spending) []any { return []any{&s.Cap, &s.Spent} }
	return oneOf(ctx, s, "the day's cost", columns, `SELECT daily_usd, coalesce((SELECT cost_usd FROM spending WHERE day = ?), 0.0) FROM cost_cap`, day)
}

// Spend adds to a day's cost.
func (s *Store) Spend(ctx context.Context, day string, cost float64) error {
	return s.alter(ctx, "the day's cost", `INSERT INTO spending VALUES (?, ?) ON CONFLICT DO UPDATE SET cost_usd = cost_usd + excluded.cost_usd`, day, cost)
}

// PutCostCap replaces the daily cap.
func (s *Store) PutCostCap(ctx context.Context, daily float64) error {
	return s.alter(ctx, "the daily cost cap", `UPDATE cost_cap SET daily_usd = ?`, daily)
}
