package store

import (
	"context"

	"approxima/internal/crew"
	"approxima/internal/journey"
)

// Lease is a worker's hold on a running run, which outlasts the server.
type Lease struct {
	crew.Lease
	// SignsIn says that the worker is making the login that others may wait for.
	SignsIn bool `json:"signs_in,omitempty"`
}

// Leased is a running run that a worker holds.
type Leased struct {
	RunID string
	Lease Lease
	// Grant counts the run's leases, this one included.
	Grant, Restarts int
	Acted           bool
}

// GrantLease replaces a running run's lease, clears its mark of acting, and returns the number of the grant.
func (s *Store) GrantLease(ctx context.Context, runID string, lease Lease) (grant int, err error) {
	err = s.changeRun(ctx, runID, journey.Running, func(db *statements) (err error) {
		grant, err = db.number(ctx, `UPDATE open_runs SET lease = ?, grants = grants + 1, acted = 0 WHERE run_id = ? RETURNING grants`, inJSON{lease}, runID)
		if err != nil {
			return err
		}
		return db.exec(ctx, `UPDATE runs SET worker = ? WHERE id = ?`, lease.WorkerName, runID)
	})
	return grant, err
}

// EndSignIn notes that the holder of a run is no longer signing in.
func (s *Store) EndSignIn(ctx context.Context, runID string) error {
	return s.alter(ctx, "the run", `UPDATE open_runs SET lease = json_remove(lease, '$.signs_in') WHERE run_id = ?`, runID)
}

// DropLease notes that no worker holds a run, and that the last one did nothing to the app. Its steps are to be done again.
func (s *Store) DropLease(ctx context.Context, runID string) error {
	return s.changeRun(ctx, runID, journey.Running, func(db *statements) error {
		if err := db.exec(ctx, `UPDATE open_runs SET lease = NULL, acted = 0 WHERE run_id = ?`, runID); err != nil {
			return err
		}
		return db.requeueSteps(ctx, []string{runID})
	})
}

// ForgetLeases is for a server without workers, to which a leased run is like any other that was interrupted.
func (s *Store) ForgetLeases(ctx context.Context) error {
	return s.withStatements(ctx, nil, func(db *statements) error {
		return db.exec(ctx, `UPDATE open_runs SET lease = NULL WHERE lease IS NOT NULL`)
	})
}

// Leases lists them all.
func (s *Store) Leases(ctx context.Context) ([]Leased, error) {
	columns := func(l *Leased) []any { return []any{&l.RunID, inJSON{&l.Lease}, &l.Grant, &l.Restarts, &l.Acted} }
	return listOf(ctx, s, "the leases", columns, `SELECT run_id, lease, grants, restarts, acted FROM open_runs WHERE lease IS NOT NULL`)
}

// WorkerLabels has the label of each app that has one, by the app's id.
func (s *Store) WorkerLabels(ctx context.Context) (map[string]string, error) {
	columns := func(app *[2]string) []any { return []any{&app[0], &app[1]} }
	apps, err := listOf(ctx, s, "the apps' labels", columns, `SELECT id, worker_label FROM apps WHERE worker_label != ''`)
	labels := map[string]string{}
	for _, app := range apps {
		labels[app[0]] = app[1]
	}
	return labels, err
}
