package store

import (
	"database/sql"
	"io/fs"
	"path/filepath"
	"testing"

	"github.com/pressly/goose/v3"

	"approxima/internal/catalog"
	"approxima/internal/journey"
)

func TestRunsOfTheFirstSchemaStayInTheHistory(t *testing.T) {
	folder := t.TempDir()
	db, err := sql.Open("sqlite", dataSource(filepath.Join(folder, DatabaseName), readWrite))
	must(t, err)
	files, err := fs.Sub(migrationFiles, "migrations")
	must(t, err)
	provider, err := goose.NewProvider(goose.DialectSQLite3, db, files, goose.WithDisableGlobalRegistry(true))
	must(t, err)
	_, err = provider.UpTo(t.Context(), 1)
	must(t, err)
	_, err = db.ExecContext(t.Context(), `
		INSERT INTO runs VALUES ('old', 'Buy a Lamp', 'lamp.yaml', 'passed', '', 1700000000000, 900, 0, '', '', 0, 0, 0, 0, '', '', '');
		INSERT INTO steps VALUES ('old', 0, 'Reload', 'passed', 'literal', '', '', 0, '', 900, 0, 0, 0, 0, 0, '', '', '', 'null')`)
	must(t, err)
	must(t, db.Close())

	s := open(t, folder)
	must(t, s.SaveRun(t.Context(), journey.Result{ID: "new", Name: "Buy a Lamp", File: "lamp.yaml", Status: journey.Failed}))
	page, err := s.Runs(t.Context(), catalog.RunFilter{Local: true, Search: "lamp"}, false)
	must(t, err)
	if page.Total != 2 || len(page.Items) != 2 {
		t.Fatalf("got %+v", page)
	}
	pass, err := s.LastPass(t.Context(), page.Items[0])
	must(t, err)
	if pass.ID != "old" || len(pass.Steps) != 1 {
		t.Errorf("the last pass is %+v", pass)
	}
}
