// Package database runs a journey's SQL. The drivers are in its subpackage, so that only the program links them.
package database

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"
)

const connectTime = 10 * time.Second

// Driver opens one kind of database.
type Driver struct {
	Dialect Dialect
	// Harmless are the options, in lower case, that reach nothing of this machine.
	Harmless []string
	Open     func(address *url.URL) (*sql.DB, error)
	// RefusedWrite recognises the error of a read-only transaction. It is nil where there is no such transaction.
	RefusedWrite func(error) bool
}

// Drivers are filled in at start, by the scheme of their addresses.
var Drivers = map[string]Driver{}

// ErrWrites says that a statement that looked like a read would change something. It has not.
var ErrWrites = errors.New("the statement changes the database")

// Source is a database that a journey may use. No error repeats its address.
type Source struct {
	Driver
	address *url.URL
}

// Find reads an address. onHost permits what reaches this machine's files and sockets, and a relative file lies under folder.
func Find(written, folder string, onHost bool) (Source, error) {
	scheme, rest, _ := strings.Cut(strings.TrimSpace(written), ":")
	driver, known := Drivers[strings.ToLower(scheme)]
	if !known {
		return Source{}, errors.New("its address must begin with sqlite:, postgres://, mysql://, sqlserver:// or oracle://")
	}
	if driver.Dialect == SQLite {
		if !onHost {
			return Source{}, errors.New("SQLite opens a file of this machine, which is off. Start Approxima with --allow-scripts")
		}
		address, err := fileAddress(strings.TrimPrefix(rest, "//"), folder)
		return Source{driver, address}, err
	}
	address, err := url.Parse(scheme + ":" + rest)
	if err != nil || address.Hostname() == "" || address.User.Username() == "" || address.Fragment != "" || strings.Contains(address.Path, "@") {
		return Source{}, fmt.Errorf("its address is not like %s://USER:PASSWORD@HOST:PORT/NAME. Percent-encode any / ? # or %% in the password", scheme)
	}
	options, err := url.ParseQuery(address.RawQuery)
	if err != nil {
		return Source{}, errors.New("the options of its address are not like ?NAME=VALUE&NAME=VALUE")
	}
	for _, option := range slices.Sorted(maps.Keys(options)) {
		if !onHost && !slices.Contains(driver.Harmless, strings.ToLower(option)) {
			return Source{}, fmt.Errorf("the option %q may reach this machine's files or sockets, which is off. Leave it out, or start Approxima with --allow-scripts", option)
		}
	}
	// A list of hosts may name a socket, and a backslash a pipe.
	if !onHost && strings.ContainsAny(address.Host, `,/\@(`) {
		return Source{}, errors.New("its address must name one host")
	}
	return Source{driver, address}, nil
}

// Connection is one session with a database.
type Connection struct {
	driver  Driver
	pool    *sql.DB
	session *sql.Conn
}

// Connect signs in. Close the connection when done.
func (s Source) Connect(ctx context.Context) (*Connection, error) {
	pool, err := s.Open(s.address)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, connectTime)
	defer cancel()
	// A pool would send a statement again after a broken connection, and a single session does not.
	session, err := pool.Conn(ctx)
	if err != nil {
		return nil, errors.Join(err, pool.Close())
	}
	return &Connection{s.Driver, pool, session}, nil
}

// Close ends the session.
func (c *Connection) Close() {
	_ = errors.Join(c.session.Close(), c.pool.Close()) // Every statement has had its answer.
}

// Read runs a statement that only reads, and so may be run again.
func (c *Connection) Read(ctx context.Context, statement Statement) (Rows, error) {
	if c.driver.RefusedWrite == nil {
		return c.Query(ctx, statement)
	}
	transaction, err := c.session.BeginTx(ctx, &sql.TxOptions{ReadOnly: true})
	if err != nil {
		return Rows{}, err
	}
	defer func() { _ = transaction.Rollback() }() // It has changed nothing.
	rows, err := collect(transaction.QueryContext(ctx, statement.Text, statement.Arguments...))
	if err != nil && c.driver.RefusedWrite(err) {
		return Rows{}, ErrWrites
	}
	return rows, err
}

// Query runs a statement that may write, and returns its rows.
func (c *Connection) Query(ctx context.Context, statement Statement) (Rows, error) {
	return collect(c.session.QueryContext(ctx, statement.Text, statement.Arguments...))
}

// Change runs a statement and counts the rows that it affected.
func (c *Connection) Change(ctx context.Context, statement Statement) (int64, error) {
	result, err := c.session.ExecContext(ctx, statement.Text, statement.Arguments...)
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}
