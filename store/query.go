package store

import (
	"context"
	"database/sql"
	"fmt"
)

// listOf reads a T from each row, into the places that columns gives. The list is never nil.
func listOf[T any](ctx context.Context, s *Store, what string, columns func(*T) []any, query string, arguments ...any) ([]T, error) {
	list := []T{}
	err := s.transact(ctx, toRead, func(tx *sql.Tx) error {
		rows, err := tx.QueryContext(ctx, query, arguments...)
		if err != nil {
			return err
		}
		defer func() { _ = rows.Close() }()
		for rows.Next() {
			var item T
			if err := rows.Scan(columns(&item)...); err != nil {
				return err
			}
			list = append(list, item)
		}
		return rows.Err()
	})
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", what, err)
	}
	return list, nil
}

// oneOf is listOf for a query that has one row, or else ErrNotFound.
func oneOf[T any](ctx context.Context, s *Store, what string, columns func(*T) []any, query string, arguments ...any) (item T, err error) {
	list, err := listOf(ctx, s, what, columns, query, arguments...)
	if err != nil {
		return item, err
	}
	if len(list) == 0 {
		return item, fmt.Errorf("%s was %w", what, ErrNotFound)
	}
	return list[0], nil
}

func itself[T any](value *T) []any { return []any{value} }

// alter runs one statement. One that touches no row gives ErrNotFound.
func (s *Store) alter(ctx context.Context, what, statement string, arguments ...any) error {
	var touched int64
	err := s.transact(ctx, nil, func(tx *sql.Tx) error {
		result, err := tx.ExecContext(ctx, statement, arguments...)
		if err == nil {
			touched, err = result.RowsAffected()
		}
		return err
	})
	switch {
	case err != nil:
		return fmt.Errorf("change %s: %w", what, err)
	case touched == 0:
		return fmt.Errorf("%s was %w", what, ErrNotFound)
	}
	return nil
}
