package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"time"

	"approxima/internal/catalog"
)

// billionths is the unit of the costs in the tables of sums.
const billionths = 1e9

// Runs lists runs. Their steps are read only if withSteps is set.
func (s *Store) Runs(ctx context.Context, filter catalog.RunFilter, withSteps bool) (catalog.Paged[catalog.Run], error) {
	page := catalog.Paged[catalog.Run]{Items: []catalog.Run{}, Page: filter.Number(), PerPage: filter.Limit()}
	err := s.withStatements(ctx, toRead, func(db *statements) (err error) {
		matching := runConditions(filter)
		count := `SELECT coalesce(sum(runs), 0), min(first), max(last) FROM (SELECT * FROM run_sums WHERE runs > 0)`
		if filter.BatchID != "" {
			count = `SELECT count(*), min(serial), max(serial) FROM runs INDEXED BY runs_by_batch`
		}
		var first, last sql.NullInt64
		err = db.tx.QueryRowContext(ctx, count+matching.where(), matching.arguments...).Scan(&page.Total, &first, &last)
		if err != nil || page.Total <= filter.Offset() {
			return err
		}
		index, order := "runs_by_serial", newestFirst
		switch {
		case filter.BatchID != "":
			index, order = "runs_by_batch", oldestFirst
		case filter.JourneyID != "":
			// The count has shown that the journey is the app's, which this index cannot tell.
			index, filter.AppID = "runs_by_journey", ""
			matching = runConditions(filter)
		case filter.AppID != "" || filter.Local:
			index = "runs_by_app"
		}
		matching.add(`serial BETWEEN ? AND ?`, first, last)
		page.Items, err = db.runs(ctx, withSteps,
			`WHERE rowid IN (SELECT rowid FROM runs INDEXED BY `+index+matching.where()+order.cut(filter.Paging, page.Total)+`)`+order.String(),
			matching.arguments...)
		return err
	})
	if err != nil {
		return page, fmt.Errorf("list runs: %w", err)
	}
	return page, nil
}

func runConditions(filter catalog.RunFilter) *conditions {
	matching := &conditions{}
	matching.given(`app_id = ?`, filter.AppID)
	matching.given(`journey_id = ?`, filter.JourneyID)
	matching.given(`batch_id = ?`, filter.BatchID)
	matching.given(`status = ?`, string(filter.Status))
	matching.given(`environment = ?`, filter.Environment)
	matching.given(`instr(lower_name, ?)`, strings.ToLower(strings.TrimSpace(filter.Search)))
	if filter.Local {
		matching.add(`app_id = ''`)
	}
	return matching
}

// LastPass is the latest earlier run of the same journey that passed and was no preview, in the same environment if there is one.
// Runs of the command line are of the same journey if they share file and name. With none, it gives ErrNotFound.
func (s *Store) LastPass(ctx context.Context, run catalog.Run) (pass catalog.Run, err error) {
	const latestEarlier = ` AND status = 'passed' AND preview_url = '' AND serial < (SELECT serial FROM runs WHERE id = ?) ORDER BY serial DESC`
	err = s.withStatements(ctx, toRead, func(db *statements) (err error) {
		if run.JourneyID == "" {
			pass, err = db.firstRun(ctx, `INDEXED BY local_passes WHERE app_id = '' AND file = ? AND name = ?`+latestEarlier, run.File, run.Name, run.ID)
			return err
		}
		// The sums spare a search through all of a journey's runs for a pass that is not there.
		environments, err := db.texts(ctx, `
			SELECT environment FROM run_sums WHERE app_id = ? AND journey_id = ? AND status = 'passed' AND runs > 0 AND environment = ?`,
			run.AppID, run.JourneyID, run.Environment)
		if err != nil {
			return err
		}
		if len(environments) > 0 {
			pass, err = db.firstRun(ctx, `INDEXED BY runs_by_journey WHERE journey_id = ? AND environment = ?`+latestEarlier, run.JourneyID, run.Environment, run.ID)
			if !errors.Is(err, ErrNotFound) {
				return err
			}
		}
		pass, err = db.firstRun(ctx, `INDEXED BY runs_by_journey WHERE journey_id = ?`+latestEarlier, run.JourneyID, run.ID)
		return err
	})
	if err != nil {
		return catalog.Run{}, fmt.Errorf("read the last pass before run %s: %w", run.ID, err)
	}
	return pass, nil
}

// DailyCosts has one item for each of the days that end with now's, in now's time zone.
// A run counts on the day that it started.
func (s *Store) DailyCosts(ctx context.Context, appID string, now time.Time, days int) ([]catalog.DayCost, error) {
	costs, places := make([]catalog.DayCost, max(days, 0)), map[string]int{}
	year, month, today := now.Date()
	for i := range costs {
		costs[i].Day = time.Date(year, month, today-days+1+i, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
		places[costs[i].Day] = i
	}
	// Quarters are sorted into days here, since a day may lack its midnight or have two.
	since, spent := now.AddDate(0, 0, -days-1), make([]int64, len(costs))
	err := s.withStatements(ctx, toRead, func(db *statements) error {
		return db.each(ctx, `SELECT quarter, runs, model_calls, cost FROM cost_sums WHERE app_id = ? AND quarter >= ?`,
			[]any{appID, since.UnixMilli()}, func(rows *sql.Rows) error {
				var quarter, runs, calls, cost int64
				err := rows.Scan(&quarter, &runs, &calls, &cost)
				if i, shown := places[time.UnixMilli(quarter).In(now.Location()).Format(time.DateOnly)]; shown {
					spent[i] += cost
					costs[i].Runs += int(runs)
					costs[i].ModelCalls += int(calls)
					costs[i].CostUSD = float64(spent[i]) / billionths
				}
				return err
			})
	})
	if err != nil {
		return nil, fmt.Errorf("read the daily costs: %w", err)
	}
	return costs, nil
}

// DeleteHistory removes an app's batches, comparisons and runs, and returns the runs' ids. While one is open it gives a catalog.Refused.
func (s *Store) DeleteHistory(ctx context.Context, appID string) (ids []string, err error) {
	if appID == "" {
		return nil, ErrNotFound
	}
	open := 0
	err = s.withStatements(ctx, nil, func(db *statements) (err error) {
		open, err = db.number(ctx, `SELECT coalesce(sum(runs), 0) FROM run_sums WHERE app_id = ? AND status IN ('queued', 'running')`, appID)
		if err != nil || open > 0 {
			return err
		}
		if err := db.deleteComparisons(ctx, appID); err != nil {
			return err
		}
		if ids, err = db.texts(ctx, `DELETE FROM runs WHERE app_id = ? RETURNING id`, appID); err != nil {
			return err
		}
		for _, deletion := range []string{
			`DELETE FROM batch_sums WHERE batch_id IN (SELECT id FROM batches WHERE app_id = ?)`,
			`DELETE FROM batches WHERE app_id = ?`,
			`DELETE FROM run_sums WHERE app_id = ?`,
			`DELETE FROM cost_sums WHERE app_id = ?`,
		} {
			if err := db.exec(ctx, deletion, appID); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("delete the app's runs: %w", err)
	}
	if open > 0 {
		return nil, catalog.Refused("The app has runs that are queued or running. Cancel them or let them end, then try again.")
	}
	return ids, nil
}
