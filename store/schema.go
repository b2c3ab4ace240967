package store

import (
	"context"
	"io/fs"
	"path/filepath"

	"github.com/pressly/goose/v3"
)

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
