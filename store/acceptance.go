package store

import (
	"context"

	"approxima/internal/catalog"
)

// MarkAcceptance parts a journey's runs so far from those with the steps that it has now.
func (s *Store) MarkAcceptance(ctx context.Context, journeyID string) error {
	return s.alter(ctx, "the journey", `
		REPLACE INTO acceptances (journey_id, revision, last_run)
		SELECT id, revision, (SELECT coalesce(max(serial), 0) FROM runs WHERE journey_id = ?1) FROM entries WHERE id = ?1`, journeyID)
}

// Payoff reads the runs on each side of a journey's last acceptance. It gives ErrNotFound until there are both.
func (s *Store) Payoff(ctx context.Context, journeyID string) (catalog.Payoff, error) {
	payoff, err := oneOf(ctx, s, "the pair of runs", func(p *catalog.Payoff) []any { return []any{&p.Before.ID, &p.After.ID, &p.Edited} }, `
		SELECT earlier.id, later.id, later.revision != accepted.revision FROM acceptances accepted
		JOIN runs later ON later.id = (
			SELECT id FROM runs WHERE journey_id = ?1 AND serial > accepted.last_run AND status = 'passed' ORDER BY serial LIMIT 1)
		JOIN runs earlier ON earlier.id = (
			SELECT id FROM runs WHERE journey_id = ?1 AND serial <= accepted.last_run AND status IN ('passed', 'failed')
				AND environment = later.environment ORDER BY serial DESC LIMIT 1)
		WHERE accepted.journey_id = ?1`, journeyID)
	if err != nil {
		return payoff, err
	}
	if payoff.Before, err = s.StoredRun(ctx, payoff.Before.ID); err != nil {
		return payoff, err
	}
	payoff.After, err = s.StoredRun(ctx, payoff.After.ID)
	return payoff, err
}
