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
