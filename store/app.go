package store

import (
	"context"
	"database/sql"

	"approxima/internal/catalog"
)

const selectApps = `SELECT id, name, environments, environments ->> '$[0].url', allowed_hosts, limits, worker_label, demo, created_at FROM apps`

func appColumns(a *catalog.App) []any {
	return []any{&a.ID, &a.Name, inJSON{&a.Environments}, &a.URL, inJSON{&a.AllowedHosts}, inJSON{&a.Limits}, &a.WorkerLabel, &a.Demo, inMillis{&a.CreatedAt}}
}

// Apps lists all apps, the oldest first.
func (s *Store) Apps(ctx context.Context) ([]catalog.App, error) {
	return listOf(ctx, s, "the apps", appColumns, selectApps+` ORDER BY rowid`)
}

// App reads one app.
func (s *Store) App(ctx context.Context, id string) (catalog.App, error) {
	return oneOf(ctx, s, "the app", appColumns, selectApps+` WHERE id = ?`, id)
}

// PutApp adds or changes an app.
func (s *Store) PutApp(ctx context.Context, a catalog.App) error {
	return s.alter(ctx, "the app", `
		INSERT INTO apps (id, name, environments, allowed_hosts, demo, created_at, limits, worker_label) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8)
		ON CONFLICT (id) DO UPDATE SET name = ?2, environments = ?3, allowed_hosts = ?4, demo = ?5, limits = ?7, worker_label = ?8`,
		a.ID, a.Name, inJSON{a.Environments}, inJSON{append([]string{}, a.AllowedHosts...)}, a.Demo, a.CreatedAt.UnixMilli(), inJSON{a.Limits}, a.WorkerLabel)
}

// DeleteApp removes an app with all that it holds, except its runs.
func (s *Store) DeleteApp(ctx context.Context, id string) error {
	return s.transact(ctx, nil, func(tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, `DELETE FROM recordings WHERE journey IN (SELECT id FROM entries WHERE app_id = ?)`, id); err != nil {
			return err
		}
		return (&Store{tx: tx}).alter(ctx, "the app", `DELETE FROM apps WHERE id = ?`, id)
	})
}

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
