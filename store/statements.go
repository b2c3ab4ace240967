package store

import (
	"context"
	"database/sql"
)

// statements runs SQL in one transaction.
type statements struct{ tx *sql.Tx }

func (s *Store) withStatements(ctx context.Context, options *sql.TxOptions, work func(*statements) error) error {
	return s.transact(ctx, options, func(tx *sql.Tx) error { return work(&statements{tx}) })
}

// exec and each leave ctx to the transaction, since watching it costs a goroutine for every statement.
func (db *statements) exec(ctx context.Context, query string, arguments ...any) error {
	_, err := db.tx.ExecContext(context.WithoutCancel(ctx), query, arguments...)
	return err
}

// each calls scan for every row of a query.
func (db *statements) each(ctx context.Context, query string, arguments []any, scan func(*sql.Rows) error) error {
	rows, err := db.tx.QueryContext(context.WithoutCancel(ctx), query, arguments...)
	if err != nil {
		return err
	}
	defer func() { _ = rows.Close() }()
	for rows.Next() {
		if err := scan(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

// number reads the one value of a query, which is 0 if it has no rows.
func (db *statements) number(ctx context.Context, query string, arguments ...any) (number int, err error) {
	err = db.each(ctx, query, arguments, func(rows *sql.Rows) error { return rows.Scan(&number) })
	return number, err
}

// texts reads the one column of a query.
func (db *statements) texts(ctx context.Context, query string, arguments ...any) (texts []string, err error) {
	err = db.each(ctx, query, arguments, func(rows *sql.Rows) error {
		texts = append(texts, "")
		return rows.Scan(&texts[len(texts)-1])
	})
	return texts, err
}
