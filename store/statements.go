package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"approxima/internal/catalog"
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

// conditions gathers a WHERE clause.
type conditions struct {
	clauses   []string
	arguments []any
}

// given adds a clause with one parameter, unless its value is empty.
func (c *conditions) given(clause, value string) {
	if value != "" {
		c.add(clause, value)
	}
}

func (c *conditions) add(clause string, arguments ...any) {
	c.clauses, c.arguments = append(c.clauses, clause), append(c.arguments, arguments...)
}

func (c *conditions) where() string {
	if len(c.clauses) == 0 {
		return ""
	}
	return " WHERE " + strings.Join(c.clauses, " AND ")
}

// arrivalOrder sorts runs or batches by their serials.
type arrivalOrder bool

const (
	oldestFirst arrivalOrder = false
	newestFirst arrivalOrder = true
)

func (o arrivalOrder) String() string {
	if o == newestFirst {
		return " ORDER BY serial DESC"
	}
	return " ORDER BY serial"
}

// cut selects the rows of a page that is not empty, in no set order. It counts
// from the nearer end of the list, and reads no further than its last match.
func (o arrivalOrder) cut(paging catalog.Paging, total int) string {
	before := paging.Offset()
	size := min(paging.Limit(), total-before)
	if after := total - before - size; after < before {
		o, before = !o, after
	}
	return fmt.Sprintf("%s LIMIT %d OFFSET %d", o, size, before)
}

// jsonList is for json_each, which takes a list of any length as one parameter.
func jsonList(texts []string) string {
	encoded, _ := json.Marshal(append([]string{}, texts...)) // Strings always encode.
	return string(encoded)
}

// instant stores a time as Unix milliseconds, and the zero time as NULL.
func instant(at time.Time) sql.NullInt64 {
	return sql.NullInt64{Int64: at.UnixMilli(), Valid: !at.IsZero()}
}

func timeOfInstant(stored sql.NullInt64) time.Time {
	if !stored.Valid {
		return time.Time{}
	}
	return time.UnixMilli(stored.Int64).UTC()
}
