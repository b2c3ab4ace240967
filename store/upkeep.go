package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"approxima/internal/catalog"
	"approxima/internal/journey"
)

// IsFull reports whether a write, to the database or to any file, failed for want of room.
func IsFull(err error) bool {
	if fault, is := errors.AsType[*sqlite.Error](err); is {
		// SQLite reports a quota, and a failure to grow its shared memory, as plain faults of writing.
		return slices.Contains([]int{sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_WRITE, sqlite3.SQLITE_IOERR_SHMSIZE}, fault.Code())
	}
	return errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) || errors.Is(err, syscall.EFBIG)
}

// CopyTo writes the database as it is at one moment into folder. Writers do not wait for it.
func (s *Store) CopyTo(ctx context.Context, folder string) error {
	if _, err := s.readers.ExecContext(ctx, `VACUUM INTO ?`, filepath.Join(folder, DatabaseName)); err != nil {
		return fmt.Errorf("copy the database: %w", err)
	}
	return nil
}

// Verify reads the whole database, and says what is damaged.
func (s *Store) Verify(ctx context.Context) error {
	findings, err := listOf(ctx, s, "the database", itself[string], `PRAGMA integrity_check(3)`)
	if err == nil && !slices.Equal(findings, []string{"ok"}) {
		err = fmt.Errorf("the database is damaged: %s", strings.Join(findings, "; "))
	}
	return err
}

// Flush puts all that was committed safely on the disk, and empties the log of what it replaced.
// It waits for those who still read an older state.
func (s *Store) Flush(ctx context.Context) error {
	var busy bool
	err := s.db.QueryRowContext(ctx, `PRAGMA wal_checkpoint(TRUNCATE)`).Scan(&busy, new(sql.NullInt64), new(sql.NullInt64))
	if err == nil && busy {
		err = errors.New("it is busy, perhaps with a backup")
	}
	if err != nil {
		return fmt.Errorf("flush the database: %w", err)
	}
	return nil
}

// Compact gives the database's free room back to the disk. Other writers wait meanwhile.
func (s *Store) Compact(ctx context.Context) error {
	if _, err := s.db.ExecContext(ctx, `VACUUM; PRAGMA wal_checkpoint(TRUNCATE)`); err != nil {
		return fmt.Errorf("compact the database: %w", err)
	}
	return nil
}

// Size is that of the database in bytes.
func (s *Store) Size(ctx context.Context) (int64, error) {
	return oneOf(ctx, s, "the database's size", itself[int64], `SELECT page_count * page_size FROM pragma_page_count, pragma_page_size`)
}

// Abandon ends every open run with no verdict, and drops the notifications that have yet to be sent.
func (s *Store) Abandon(ctx context.Context, reason string, now time.Time) error {
	return s.Atomically(ctx, func(s *Store) error {
		ids, err := listOf(ctx, s, "the open runs", itself[string], `SELECT run_id FROM open_runs`)
		for _, from := range []journey.Status{journey.Queued, journey.Running} {
			if err == nil {
				_, err = s.EndRuns(ctx, ids, Ending{From: from, To: journey.Indeterminate, Reason: reason, At: now})
			}
		}
		if err != nil {
			return err
		}
		return s.withStatements(ctx, nil, func(db *statements) error {
			return errors.Join(db.exec(ctx, `DELETE FROM awaited_batches`), db.exec(ctx, `DELETE FROM deliveries WHERE state = ?`, catalog.Pending))
		})
	})
}
