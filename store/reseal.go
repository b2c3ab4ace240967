package store

import (
	"context"
	"fmt"
)

type column struct{ table, name string }

// Reseal passes every sealed value through reseal, and keeps all of the results or none.
// It finds them by the names of their columns, so that a new table needs no word here.
func (s *Store) Reseal(ctx context.Context, reseal func(sealed []byte) []byte) error {
	return s.Atomically(ctx, func(s *Store) error {
		columns, err := listOf(ctx, s, "the sealed columns", func(c *column) []any { return []any{&c.table, &c.name} }, `
			SELECT tables.name, columns.name FROM sqlite_schema AS tables, pragma_table_info(tables.name) AS columns
			WHERE tables.type = 'table' AND (columns.name LIKE 'sealed%' OR (tables.name, columns.name) = ('pairs', 'conditions'))`)
		for _, each := range columns {
			if err == nil {
				err = s.resealColumn(ctx, each, reseal)
			}
		}
		return err
	})
}

// resealColumn pairs old and new values in a table of their own, since it cannot know each table's key.
func (s *Store) resealColumn(ctx context.Context, c column, reseal func([]byte) []byte) error {
	values, err := listOf(ctx, s, "the sealed values", itself[[]byte], fmt.Sprintf(`SELECT DISTINCT %q FROM %q WHERE length(%[1]q) > 0`, c.name, c.table))
	if err != nil {
		return err
	}
	return s.withStatements(ctx, nil, func(db *statements) error {
		if err := db.exec(ctx, `CREATE TABLE resealed (before BLOB PRIMARY KEY, after BLOB)`); err != nil {
			return err
		}
		for _, value := range values {
			if err := db.exec(ctx, `INSERT INTO resealed VALUES (?, ?)`, value, reseal(value)); err != nil {
				return err
			}
		}
		if err := db.exec(ctx, fmt.Sprintf(`UPDATE %q SET %q = after FROM resealed WHERE %[2]q = before`, c.table, c.name)); err != nil {
			return err
		}
		return db.exec(ctx, `DROP TABLE resealed`)
	})
}
