package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
)

// Ledger returns what was last saved of an app's imports and exports, or nil.
func (s *Store) Ledger(ctx context.Context, appID string) (ledger []byte, err error) {
	err = s.transact(ctx, toRead, func(tx *sql.Tx) error {
		return tx.QueryRowContext(ctx, `SELECT ledger FROM ledgers WHERE app_id = ?`, appID).Scan(&ledger)
	})
	if err != nil && !errors.Is(err, sql.ErrNoRows) {
		return nil, fmt.Errorf("read the app's earlier imports: %w", err)
	}
	return ledger, nil
}

// SaveLedger replaces it.
func (s *Store) SaveLedger(ctx context.Context, appID string, ledger []byte) error {
	return s.alter(ctx, "the app's imports", `REPLACE INTO ledgers (app_id, ledger) VALUES (?, ?)`, appID, ledger)
}
