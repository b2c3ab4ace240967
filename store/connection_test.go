package store

import (
	"database/sql"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"testing"
)

func TestACompiledStatementCanBeNestedFailAndOutlastItsTable(t *testing.T) {
	t.Parallel()
	pool, err := openPool(filepath.Join(t.TempDir(), DatabaseName), readWrite)
	if err != nil {
		t.Fatal(err)
	}
	defer pool.Close()
	pool.SetMaxOpenConns(1)
	ctx, s := t.Context(), &Store{db: pool}
	const insert, above = `INSERT INTO numbers (n) VALUES (?)`, `SELECT n FROM numbers WHERE n > ? ORDER BY n`
	err = s.withStatements(ctx, nil, func(db *statements) error {
		if err := errors.Join(db.exec(ctx, `CREATE TABLE numbers (n UNIQUE)`), db.exec(ctx, insert, 1), db.exec(ctx, insert, 2)); err != nil {
			return err
		}
		if db.exec(ctx, insert, 2) == nil {
			t.Error("a number was stored twice")
		}
		if err := errors.Join(db.exec(ctx, `ALTER TABLE numbers ADD note`), db.exec(ctx, insert, 3)); err != nil {
			return err
		}
		var seen []string
		err := db.each(ctx, above, []any{0}, func(rows *sql.Rows) error {
			var n int
			unread := rows.Scan(&n)
			greater, err := db.texts(ctx, above, n)
			seen = append(seen, fmt.Sprint(n, greater))
			for i := range maxCompiled {
				err = errors.Join(err, db.exec(ctx, fmt.Sprint(`SELECT ? + `, i), n))
			}
			return errors.Join(unread, err)
		})
		if want := []string{"1 [2 3]", "2 [3]", "3 []"}; !slices.Equal(seen, want) {
			t.Errorf("got %q, want %q", seen, want)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
