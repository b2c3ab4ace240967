package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"

	"modernc.org/sqlite"
)

// maxCompiled bounds the statements that one connection keeps, since some texts are made for one request.
const maxCompiled = 128

// openPool is sql.Open, with connections that compile each statement once. To compile costs more than to run most.
// A sql.Stmt would do the same, but cannot be made while the only writer is in a transaction.
func openPool(path, settings string) (*sql.DB, error) {
	plain, err := sqlite.NewConnector(dataSource(path, settings))
	if err != nil {
		return nil, err
	}
	return sql.OpenDB(connector{plain}), nil
}

type connector struct{ driver.Connector }

func (c connector) Connect(ctx context.Context) (driver.Conn, error) {
	opened, err := c.Connector.Connect(ctx)
	if err != nil {
		return nil, err
	}
	plain, ok := opened.(plainConnection)
	if !ok {
		return nil, errors.Join(fmt.Errorf("a %T is no SQLite connection", opened), opened.Close())
	}
	return &connection{plain, map[string]compiled{}}, nil
}

type plainConnection interface {
	driver.Conn
	driver.ConnBeginTx
	driver.ConnPrepareContext
	driver.ExecerContext
	driver.QueryerContext
	driver.SessionResetter
	driver.Validator
}

type compiled interface {
	driver.Stmt
	driver.StmtExecContext
	driver.StmtQueryContext
}

// connection keeps only statements with parameters. That leaves out migrations, and pragmas, which act as they are compiled.
// database/sql uses it from one goroutine at a time.
type connection struct {
	plainConnection
	// idle lacks a statement while its rows are read, so that a query may run inside itself.
	idle map[string]compiled
}

func (c *connection) ExecContext(ctx context.Context, query string, arguments []driver.NamedValue) (driver.Result, error) {
	if len(arguments) == 0 {
		return c.plainConnection.ExecContext(ctx, query, nil)
	}
	statement, err := c.take(ctx, query)
	if err != nil {
		return nil, err
	}
	result, err := statement.ExecContext(ctx, arguments)
	return result, c.giveBack(query, statement, err)
}

func (c *connection) QueryContext(ctx context.Context, query string, arguments []driver.NamedValue) (driver.Rows, error) {
	if len(arguments) == 0 {
		return c.plainConnection.QueryContext(ctx, query, nil)
	}
	statement, err := c.take(ctx, query)
	if err != nil {
		return nil, err
	}
	rows, err := statement.QueryContext(ctx, arguments)
	if err != nil {
		return nil, c.giveBack(query, statement, err)
	}
	return lentRows{rows, func() error { return c.giveBack(query, statement, rows.Close()) }}, nil
}

func (c *connection) Close() error {
	c.forget()
	return c.plainConnection.Close()
}

func (c *connection) take(ctx context.Context, query string) (compiled, error) {
	if statement := c.idle[query]; statement != nil {
		delete(c.idle, query)
		return statement, nil
	}
	prepared, err := c.PrepareContext(ctx, query)
	if err != nil {
		return nil, err
	}
	statement, ok := prepared.(compiled)
	if !ok {
		return nil, errors.Join(fmt.Errorf("a %T is no SQLite statement", prepared), prepared.Close())
	}
	return statement, nil
}

// giveBack passes on the fault of a statement's use, after which it is not kept.
func (c *connection) giveBack(query string, statement compiled, fault error) error {
	if fault != nil || c.idle[query] != nil {
		_ = statement.Close() // It can only repeat the fault.
		return fault
	}
	if len(c.idle) == maxCompiled {
		c.forget()
	}
	c.idle[query] = statement
	return nil
}

func (c *connection) forget() {
	for _, statement := range c.idle {
		_ = statement.Close() // Its last use had no fault.
	}
	clear(c.idle)
}

type lentRows struct {
	driver.Rows
	close func() error
}

func (r lentRows) Close() error { return r.close() }
