package store

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/pressly/goose/v3"
)

//go:embed migrations/*.sql
var migrationFiles embed.FS

// ErrNewer means that a later version of Approxima has migrated the database.
var ErrNewer = errors.New("it was written by a newer version of Approxima")

// Schema is the version of the database in folder, 0 if it has none, and the one to which Open would migrate it.
func Schema(ctx context.Context, folder string) (found, known int64, err error) {
	files, err := fs.Glob(migrationFiles, "migrations/*.sql")
	if err != nil {
		return 0, 0, err
	}
	if known, err = goose.NumericComponent(files[len(files)-1]); err != nil {
		return 0, 0, err
	}
	path, err := filepath.Abs(filepath.Join(folder, DatabaseName))
	if err != nil {
		return 0, 0, err
	}
	found, err = schemaVersion(ctx, path)
	return found, known, err
}

func migrate(ctx context.Context, db *sql.DB, path string) error {
	files, err := fs.Sub(migrationFiles, "migrations")
	if err != nil {
		return fmt.Errorf("read the migrations: %w", err)
	}
	provider, err := goose.NewProvider(goose.DialectSQLite3, db, files, goose.WithDisableGlobalRegistry(true))
	if err != nil {
		return fmt.Errorf("read the migrations: %w", err)
	}
	found, err := schemaVersion(ctx, path)
	if err != nil {
		return fmt.Errorf("read the schema's version: %w", err)
	}
	sources := provider.ListSources()
	if known := sources[len(sources)-1].Version; found > known {
		return fmt.Errorf("%w (schema %d, and this one knows %d)", ErrNewer, found, known)
	}
	if _, err := provider.Up(ctx); err != nil {
		return fmt.Errorf("migrate: %w", err)
	}
	// SQLite opens a write-protected file without complaint.
	if _, err := db.ExecContext(ctx, `DELETE FROM runs WHERE false`); err != nil {
		return fmt.Errorf("try a write: %w", err)
	}
	return nil
}

// schemaVersion reads through a connection of its own, since the pragmas of a
// writable one already alter the file. A new database has version 0.
func schemaVersion(ctx context.Context, path string) (version int64, err error) {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return 0, nil
	}
	db, err := openPool(path, readOnly)
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	var versioned bool
	err = db.QueryRowContext(ctx, `SELECT count(*) FROM sqlite_schema WHERE name = 'goose_db_version'`).Scan(&versioned)
	if err != nil || !versioned {
		return 0, err
	}
	err = db.QueryRowContext(ctx, `SELECT coalesce(max(version_id), 0) FROM goose_db_version`).Scan(&version)
	return version, err
}
