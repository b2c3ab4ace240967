// Package store keeps apps, journeys, runs and recordings in one SQLite file. It holds all SQL and migrations.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"approxima/internal/catalog"
)

// DatabaseName is the database's file in a data folder. SQLite keeps others beside it, whose names begin alike.
const DatabaseName = "approxima.db"

const (
	lockName     = "approxima.lock"
	lockPatience = time.Minute

	maxReaders = 4
	// Each connection has a cache of its own, which an idle server should give back.
	readerIdleTime = 10 * time.Second

	readOnly = "mode=ro&_pragma=busy_timeout(10000)"
	// Pragmas go in the DSN so that they reach every connection. Transactions
	// take the write lock at once, because one that upgrades to it later fails
	// without waiting when another process has written in between. What is deleted
	// is overwritten, since a plain variable may since have become a secret.
	readWrite = "_txlock=immediate&_pragma=busy_timeout(10000)&_pragma=journal_mode(WAL)" +
		"&_pragma=journal_size_limit(33554432)&_pragma=synchronous(NORMAL)&_pragma=foreign_keys(ON)&_pragma=secure_delete(ON)"
)

// ErrNotFound means that nothing is stored under an id.
var ErrNotFound = catalog.ErrNotFound

// Store is the database of one data folder. Goroutines and processes may share it.
type Store struct {
	// db has the one connection that writes. readers never wait for it.
	db, readers *sql.DB
	// tx is set in a Store that is bound to one transaction, and so to one goroutine.
	tx *sql.Tx
}

// Open opens the database in folder, creating or migrating it as needed.
// It refuses a newer database with ErrNewer, before writing to it.
func Open(ctx context.Context, folder string) (*Store, error) {
	folder, err := filepath.Abs(folder)
	if err != nil {
		return nil, fmt.Errorf("locate the data folder: %w", err)
	}
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil, fmt.Errorf("create the data folder: %w", err)
	}
	// SQLite's own locks cover neither the switch to WAL nor the gap between
	// reading the schema's version and migrating it.
	lock := flock.New(filepath.Join(folder, lockName))
	patience, cancel := context.WithTimeout(ctx, lockPatience)
	defer cancel()
	if _, err := lock.TryLockContext(patience, 5*time.Millisecond); err != nil {
		return nil, fmt.Errorf("lock the data folder: %w", err)
	}
	defer func() { _ = lock.Close() }()

	path := filepath.Join(folder, DatabaseName)
	db, err := openPool(path, readWrite)
	if err != nil {
		return nil, fmt.Errorf("open %s: %w", path, err)
	}
	// Writers queue here instead of polling SQLite's lock.
	db.SetMaxOpenConns(1)
	if err := migrate(ctx, db, path); err != nil {
		return nil, errors.Join(fmt.Errorf("open %s: %w", path, err), db.Close())
	}
	readers, err := openPool(path, readOnly)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("open %s: %w", path, err), db.Close())
	}
	readers.SetMaxOpenConns(maxReaders)
	readers.SetMaxIdleConns(maxReaders)
	readers.SetConnMaxIdleTime(readerIdleTime)
	return &Store{db: db, readers: readers}, nil
}

// Close releases the database.
func (s *Store) Close() error {
	// The writer goes last, since only it can fold the log into the file.
	if err := errors.Join(s.readers.Close(), s.db.Close()); err != nil {
		return fmt.Errorf("close the database: %w", err)
	}
	return nil
}

// dataSource escapes path as a URI, so that "?", "#" and "%" stay part of it.
func dataSource(path, settings string) string {
	rooted := "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")
	return (&url.URL{Scheme: "file", Path: rooted, RawQuery: settings}).String()
}
