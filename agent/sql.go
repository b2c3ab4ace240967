package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"approxima/internal/database"
	"approxima/internal/datacheck"
	"approxima/internal/form"
	"approxima/internal/journey"
)

// leastStatementTime keeps a short timeout from cutting off a slow statement.
const leastStatementTime = 30 * time.Second

var _ = leaf((*step).sql)

// query is an sql step in progress.
type query struct {
	*step
	fields     *form.SQL
	statement  database.Statement
	connection *database.Connection
	// wanted is the number of rows or of affected rows, as it was written.
	wanted  string
	amount  form.Amount
	timeout time.Duration
}

func (s *step) sql(ctx context.Context, fields *form.SQL) error {
	address, err := s.secretAddress(fields.Address())
	if err != nil {
		return err
	}
	source, err := database.Find(address, s.projectFolder(), s.job.AllowScripts)
	if err != nil {
		return fmt.Errorf("the database in %s cannot be used: %w", fields.Database, err)
	}
	q := &query{step: s, fields: fields, timeout: form.TimeOr(fields.Timeout, s.job.Timeout)}
	if err := q.prepare(source.Dialect); err != nil {
		return err
	}
	if err := s.letPageFinish(ctx); err != nil {
		return err
	}
	if q.connection, err = source.Connect(ctx); err != nil {
		return fmt.Errorf("the database in %s cannot be reached: %s", fields.Database, withoutPassword(err, address))
	}
	defer q.connection.Close()
	if q.statement.IsRead {
		if err := q.read(ctx); !errors.Is(err, database.ErrWrites) {
			return err
		}
	}
	return q.write(ctx)
}

func (q *query) prepare(dialect database.Dialect) (err error) {
	if q.statement, err = database.Bind(q.fields.SQL, dialect, q.lookup); err != nil {
		return err
	}
	if q.statement.IsRead && q.fields.Affected != "" {
		return errors.New("a query affects no rows. Check what it returns with rows")
	}
	written := cmp.Or(q.fields.Rows, q.fields.Affected)
	if q.wanted, err = q.fill(written); err == nil && written != "" {
		q.amount, err = form.ReadAmount(q.wanted)
	}
	return err
}

// execute gives one run of the statement its time limit.
func execute[R any](ctx context.Context, q *query, run func(context.Context, database.Statement) (R, error)) (R, error) {
	limit := max(q.timeout, leastStatementTime)
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	answer, err := run(limited, q.statement)
	if err != nil && limited.Err() != nil {
		err = fmt.Errorf("it took longer than %s. Give the step a longer timeout", limit)
	}
	if err != nil {
		err = fmt.Errorf("the statement did not succeed: %w", err)
	}
	return answer, err
}

func (q *query) read(ctx context.Context) error {
	for deadline := time.Now().Add(q.timeout); ; {
		rows, err := execute(ctx, q, q.connection.Read)
		if err != nil {
			return err
		}
		if found := q.inspectRows(rows); !found.isMismatch() || !rest(ctx, outsidePause, deadline) {
			return cmp.Or(context.Cause(ctx), q.acceptRows(rows, found))
		}
	}
}

func (q *query) write(ctx context.Context) error {
	if err := q.act(ctx); err != nil {
		return err
	}
	if q.fields.Rows != "" || len(q.fields.Expect)+len(q.fields.Save) > 0 {
		rows, err := execute(ctx, q, q.connection.Query)
		if err != nil {
			return err
		}
		return q.acceptRows(rows, q.inspectRows(rows))
	}
	count, err := execute(ctx, q, q.connection.Change)
	if err != nil {
		return err
	}
	q.note(journey.Evidence{Seen: fmt.Sprint("affected rows: ", count), Where: q.fields.Database})
	return q.accept(q.counted("affected rows", count))
}

func (q *query) acceptRows(rows database.Rows, found inspection) error {
	q.note(journey.Evidence{Seen: q.shown(string(rows.JSON)), Where: q.fields.Database})
	return q.accept(found)
}

func (q *query) counted(what string, count int64) inspection {
	if q.wanted == "" {
		return inspection{}
	}
	finding := datacheck.Finding{Expected: fmt.Sprintf("the number of %s to be %s", what, q.wanted), Seen: fmt.Sprint(count), Holds: q.amount.Admits(count)}
	return inspection{findings: []datacheck.Finding{finding}, err: finding.Err()}
}

func (q *query) inspectRows(rows database.Rows) inspection {
	if len(rows.Columns) == 0 {
		return inspection{err: errors.New("the statement ran, but is not one that returns rows. Check it with affected")}
	}
	count := q.counted("rows", int64(rows.Count))
	expect, save, names := map[string]form.Value{}, map[string]string{}, []string{}
	pathOf := func(place string) string {
		path, err := columnPath(rows, place)
		count.err, names = cmp.Or(count.err, err), append(names, path, place)
		return path
	}
	for place, value := range q.fields.Expect {
		path := pathOf(place)
		if expect[path] != nil {
			count.err = cmp.Or(count.err, fmt.Errorf("expect names the column %s twice", place))
		}
		expect[path] = value
	}
	for name, place := range q.fields.Save {
		save[name] = pathOf(place)
	}
	if count.err != nil {
		return count
	}
	found := q.inspect(datacheck.Subject{Body: rows.JSON, Loose: true}, expect, save)
	for i, finding := range found.findings {
		found.findings[i].Expected = strings.NewReplacer(names...).Replace(finding.Expected)
	}
	found.findings = append(count.findings, found.findings...)
	return found
}

// columnPath turns a column's name into the JSONPath of its value in the only row.
func columnPath(rows database.Rows, place string) (string, error) {
	if strings.HasPrefix(place, "$") {
		return place, nil
	}
	at := slices.Index(rows.Columns, place)
	if at < 0 {
		at = slices.IndexFunc(rows.Columns, func(column string) bool { return strings.EqualFold(column, place) })
	}
	if at < 0 {
		return place, fmt.Errorf("the statement has no column %s. It has %s", journey.Quote(place), strings.Join(rows.Columns, ", "))
	}
	path := "$[0][" + strconv.Quote(rows.Columns[at]) + "]"
	if rows.Count != 1 {
		return path, &datacheck.Mismatch{Reason: fmt.Sprintf("expected one row to read %s from, but saw %d", journey.Quote(place), rows.Count)}
	}
	return path, nil
}
