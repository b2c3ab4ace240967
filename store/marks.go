package store

import (
	"context"
	"database/sql"
	"fmt"
	"time"

	"approxima/internal/catalog"
	"approxima/internal/journey"
)

// Marks has up to count of the last runs of each journey, the newest first, in one environment or in all.
// It has those that are open or were cancelled, but none that was skipped, and no preview.
func (s *Store) Marks(ctx context.Context, journeyIDs []string, environment string, count int) (map[string][]catalog.Mark, error) {
	marks := map[string][]catalog.Mark{}
	err := s.withStatements(ctx, toRead, func(db *statements) error {
		matching := &conditions{}
		matching.add(`runs > 0 AND status != 'skipped' AND journey_id IN (SELECT value FROM json_each(?))`, jsonList(journeyIDs))
		matching.given(`environment = ?`, environment)
		return db.each(ctx, `SELECT journey_id, min(first), max(last) FROM run_sums`+matching.where()+` GROUP BY app_id, journey_id`,
			matching.arguments, func(rows *sql.Rows) (err error) {
				var id string
				var first, last int64
				if err = rows.Scan(&id, &first, &last); err == nil {
					between := &conditions{}
					between.add(`journey_id = ? AND serial BETWEEN ? AND ? AND status != 'skipped' AND preview_url = ''`, id, first, last)
					between.given(`environment = ?`, environment)
					marks[id], err = db.marks(ctx, between, max(count, 0))
				}
				return err
			})
	})
	if err != nil {
		return nil, fmt.Errorf("read the journeys' last runs: %w", err)
	}
	return marks, nil
}

func (db *statements) marks(ctx context.Context, matching *conditions, count int) (marks []catalog.Mark, err error) {
	// A limit that is a parameter has SQLite compile the statement again for each journey.
	query := fmt.Sprintf(`
		SELECT id, status, reason, revision, environment, coalesce(started_at, queued_at), duration_ms
		FROM runs INDEXED BY runs_by_journey %s %s LIMIT %d`, matching.where(), newestFirst, count)
	err = db.each(ctx, query, matching.arguments, func(rows *sql.Rows) error {
		var mark catalog.Mark
		var status string
		var revision, at int64
		err := rows.Scan(&mark.RunID, &status, &mark.Reason, &revision, &mark.Environment, &at, &mark.DurationMS)
		mark.Status, mark.Revision, mark.At = journey.Status(status), int(revision), time.UnixMilli(at).UTC()
		marks = append(marks, mark)
		return err
	})
	return marks, err
}
