package store

import (
	"context"

	"approxima/internal/catalog"
)

const selectSuites = `SELECT id, app_id, fields, scheduled_since FROM suites`

func suiteColumns(s *catalog.Suite) []any {
	return []any{&s.ID, &s.AppID, inJSON{&s.SuiteFields}, inMillis{&s.ScheduledSince}}
}

// Suites lists the suites of an app or, given none, of all apps.
func (s *Store) Suites(ctx context.Context, appID string) ([]catalog.Suite, error) {
	return listOf(ctx, s, "the suites", suiteColumns, selectSuites+` WHERE ?1 IN ('', app_id) ORDER BY rowid`, appID)
}

// Suite reads one suite.
func (s *Store) Suite(ctx context.Context, id string) (catalog.Suite, error) {
	return oneOf(ctx, s, "the suite", suiteColumns, selectSuites+` WHERE id = ?`, id)
}

// PutSuite adds or changes a suite.
func (s *Store) PutSuite(ctx context.Context, suite catalog.Suite) error {
	return s.alter(ctx, "the suite", `
		INSERT INTO suites (id, app_id, fields, scheduled_since) VALUES (?1, ?2, ?3, ?4)
		ON CONFLICT (id) DO UPDATE SET fields = ?3, scheduled_since = ?4`,
		suite.ID, suite.AppID, inJSON{suite.SuiteFields}, suite.ScheduledSince.UnixMilli())
}

// DeleteSuite removes a suite.
func (s *Store) DeleteSuite(ctx context.Context, id string) error {
	return s.alter(ctx, "the suite", `DELETE FROM suites WHERE id = ?`, id)
}
