package store

import (
	"context"
	"errors"

	"approxima/internal/catalog"
	"approxima/internal/journey"
)

// AwaitedBatch is a batch of a suite whose end has yet to be looked at.
type AwaitedBatch struct {
	ID string
	// Notifies says that its suite had notifications when it began.
	Notifies bool
}

// EndedBatches lists the awaited batches that have no open run, in the order of their ends.
func (s *Store) EndedBatches(ctx context.Context) ([]AwaitedBatch, error) {
	return listOf(ctx, s, "the batches that have ended", func(b *AwaitedBatch) []any { return []any{&b.ID, &b.Notifies} }, `
		SELECT id, notifies FROM awaited_batches CROSS JOIN batches ON id = batch_id
		WHERE NOT EXISTS (SELECT 1 FROM batch_sums WHERE batch_id = id AND status IN ('queued', 'running') AND runs > 0)
		ORDER BY coalesce((SELECT max(ended_at) FROM batch_sums WHERE batch_id = id), created_at), serial`)
}

// SettleBatch ends the wait for a batch. It gives ErrNotFound if that has been done.
func (s *Store) SettleBatch(ctx context.Context, id string) error {
	return s.alter(ctx, "the awaited batch", `DELETE FROM awaited_batches WHERE batch_id = ?`, id)
}

// MayNotify reports whether a batch that the filter selects may yet make deliveries.
func (s *Store) MayNotify(ctx context.Context, filter catalog.DeliveryFilter) (bool, error) {
	condition, id := deliveryCondition(filter)
	return oneOf(ctx, s, "the awaited batches", itself[bool], `SELECT EXISTS (SELECT 1 FROM awaited_batches WHERE notifies AND `+condition+`)`, id)
}

// SuiteStanding is how a suite last ended in an environment.
type SuiteStanding struct {
	// Status is empty before its first run.
	Status journey.Status
	// Failing are the ids of the journeys that failed or had no verdict.
	Failing []string
}

// SuiteStanding reads one.
func (s *Store) SuiteStanding(ctx context.Context, suiteID, environment string) (SuiteStanding, error) {
	standing, err := oneOf(ctx, s, "the suite's standing", func(s *SuiteStanding) []any { return []any{&s.Status, inJSON{&s.Failing}} },
		`SELECT status, failing FROM suite_standings WHERE suite_id = ? AND environment = ?`, suiteID, environment)
	if errors.Is(err, ErrNotFound) {
		return standing, nil
	}
	return standing, err
}

// PutSuiteStanding adds or replaces one.
func (s *Store) PutSuiteStanding(ctx context.Context, suiteID, environment string, standing SuiteStanding) error {
	return s.alter(ctx, "the suite's standing", `REPLACE INTO suite_standings (suite_id, environment, status, failing) VALUES (?, ?, ?, ?)`,
		suiteID, environment, standing.Status, inJSON{standing.Failing})
}

// Mail is the saved mail server, with its password sealed.
type Mail struct {
	catalog.MailServer
	Sealed []byte
}

// Mail reads the saved mail server, which is empty at first.
func (s *Store) Mail(ctx context.Context) (Mail, error) {
	return oneOf(ctx, s, "the mail settings", func(m *Mail) []any { return []any{inJSON{&m.MailServer}, &m.Sealed} }, `SELECT server, sealed FROM mail`)
}

// PutMail replaces it.
func (s *Store) PutMail(ctx context.Context, m Mail) error {
	return s.alter(ctx, "the mail settings", `UPDATE mail SET server = ?, sealed = nullif(?, x'')`, inJSON{m.MailServer}, m.Sealed)
}

// SigningSecret reads a suite's own, sealed.
func (s *Store) SigningSecret(ctx context.Context, suiteID string) ([]byte, error) {
	return oneOf(ctx, s, "the signing secret", itself[[]byte], `SELECT sealed FROM signing_secrets WHERE suite_id = ?`, suiteID)
}

// PutSigningSecret adds or replaces it.
func (s *Store) PutSigningSecret(ctx context.Context, suiteID string, sealed []byte) error {
	return s.alter(ctx, "the suite", `REPLACE INTO signing_secrets (suite_id, sealed) SELECT id, ? FROM suites WHERE id = ?`, sealed, suiteID)
}
