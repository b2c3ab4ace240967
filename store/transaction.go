package store

import (
	"context"
	"database/sql"
	"errors"
)

var toRead = &sql.TxOptions{ReadOnly: true}

// Atomically keeps all that work changes through its Store, or none of it if it returns
// an error. Other writers wait meanwhile, so work must use no Store but the one it is given.
func (s *Store) Atomically(ctx context.Context, work func(*Store) error) error {
	return s.transact(ctx, nil, func(tx *sql.Tx) error { return work(&Store{tx: tx}) })
}

// Snapshot lets work read the database as it is at one moment.
func (s *Store) Snapshot(ctx context.Context, work func(*Store) error) error {
	return s.transact(ctx, toRead, func(tx *sql.Tx) error { return work(&Store{tx: tx}) })
}

func (s *Store) transact(ctx context.Context, options *sql.TxOptions, work func(*sql.Tx) error) error {
	pool, writes := s.db, options == nil || !options.ReadOnly
	switch {
	case s.tx != nil && writes:
		return nested(ctx, s.tx, work)
	case s.tx != nil:
		return work(s.tx)
	case !writes:
		pool = s.readers
	}
	tx, err := pool.BeginTx(ctx, options)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	if err := work(tx); err != nil {
		return err
	}
	return tx.Commit()
}

// nested undoes work that fails, so that the transaction around it may go on.
func nested(ctx context.Context, tx *sql.Tx, work func(*sql.Tx) error) error {
	if _, err := tx.ExecContext(ctx, `SAVEPOINT nested`); err != nil {
		return err
	}
	failure, end := work(tx), `RELEASE nested`
	if failure != nil {
		end = `ROLLBACK TO nested; RELEASE nested`
	}
	if _, err := tx.ExecContext(context.WithoutCancel(ctx), end); err != nil {
		return errors.Join(failure, err)
	}
	return failure
}
