package store

import (
	"database/sql"
	"errors"
	"io/fs"
	"path/filepath"
	"testing"

	"github.com/pressly/goose/v3"

	"approxima/internal/catalog"
	"approxima/internal/journey"
)

func TestAFailedPartOfATransactionIsUndoneAlone(t *testing.T) {
	s, ctx, failure := open(t, t.TempDir()), t.Context(), errors.New("stop")
	put := func(s *Store, id string) {
		must(t, s.PutApp(ctx, catalog.App{ID: id, Environments: []catalog.Environment{{}}}))
	}
	count := func(s *Store, want int) {
		t.Helper()
		if apps, err := s.Apps(ctx); len(apps) != want || err != nil {
			t.Errorf("have %v, %v, want %d apps", apps, err, want)
		}
	}
	must(t, s.Atomically(ctx, func(bound *Store) error {
		put(bound, "kept")
		err := bound.Atomically(ctx, func(inner *Store) error {
			put(inner, "undone")
			count(inner, 2)
			return failure
		})
		if !errors.Is(err, failure) {
			t.Errorf("have %v, want the work's own error", err)
		}
		// A reader neither waits for the writer nor sees its work.
		count(s, 0)
		return nil
	}))
	count(s, 1)
}

func TestTheFirstSchemaIsMigrated(t *testing.T) {
	folder, ctx := t.TempDir(), t.Context()
	db, err := sql.Open("sqlite", dataSource(filepath.Join(folder, DatabaseName), readWrite))
	must(t, err)
	files, err := fs.Sub(migrationFiles, "migrations")
	must(t, err)
	provider, err := goose.NewProvider(goose.DialectSQLite3, db, files, goose.WithDisableGlobalRegistry(true))
	must(t, err)
	_, err = provider.UpTo(ctx, 1)
	must(t, err)
	_, err = db.ExecContext(ctx, `
		INSERT INTO runs VALUES ('old', 'Buy', 'buy.yaml', 'passed', '', 1700000000000, 5, 0, '', '', 0, 0, 0, 0, '', '', '');
		INSERT INTO steps VALUES ('old', 0, 'Go to /', 'passed', 'literal', '', 'buy.yaml', 2, '', 5, 0, 0, 0, 0, 0, '', '', '', 'null');
		INSERT INTO recordings VALUES ('/buy.yaml', 'key', 'Buy a lamp', '[]', '', 0)`)
	must(t, errors.Join(err, db.Close()))

	s := open(t, folder)
	if run, err := s.Run(ctx, "old"); err != nil || run.Status != journey.Passed || len(run.Steps) != 1 || run.Steps[0].Text != "Go to /" {
		t.Errorf("the run is now %+v, %v", run, err)
	}
	if recordings, err := s.Recordings(ctx, "/buy.yaml"); err != nil || recordings["key"].Step != "Buy a lamp" {
		t.Errorf("the recordings are now %+v, %v", recordings, err)
	}
	must(t, s.PutApp(ctx, catalog.App{ID: "new", Environments: []catalog.Environment{{}}}))
}
