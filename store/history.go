package store

import (
	"context"
	"time"

	"approxima/internal/catalog"
)

// StoredRun reads a run with its steps, whether or not it has ended.
func (s *Store) StoredRun(ctx context.Context, id string) (catalog.Run, error) { panic("unbuilt") }

// Runs lists runs. Their steps are read only if withSteps is set.
func (s *Store) Runs(ctx context.Context, filter catalog.RunFilter, withSteps bool) (catalog.Paged[catalog.Run], error) {
	panic("unbuilt")
}

// LastPass is the latest earlier run of the same journey that passed, in the same environment if there is one.
func (s *Store) LastPass(ctx context.Context, run catalog.Run) (catalog.Run, error) { panic("unbuilt") }

// Batch reads a batch with its counts.
func (s *Store) Batch(ctx context.Context, id string) (catalog.Batch, error) { panic("unbuilt") }

// Batches lists batches.
func (s *Store) Batches(ctx context.Context, filter catalog.BatchFilter) (catalog.Paged[catalog.Batch], error) {
	panic("unbuilt")
}

// Marks has up to count of the last runs of each journey, the newest first, in one environment or in all.
func (s *Store) Marks(ctx context.Context, journeyIDs []string, environment string, count int) (map[string][]catalog.Mark, error) {
	panic("unbuilt")
}

// DailyCosts has one item for each of the days that end with now's, in now's time zone.
func (s *Store) DailyCosts(ctx context.Context, appID string, now time.Time, days int) ([]catalog.DayCost, error) {
	panic("unbuilt")
}

// DeleteHistory removes an app's batches and runs, and returns the runs' ids. While one is open it gives a catalog.Refused.
func (s *Store) DeleteHistory(ctx context.Context, appID string) ([]string, error) { panic("unbuilt") }
