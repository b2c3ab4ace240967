package retention

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"time"

	"approxima/internal/artifact"
	"approxima/internal/catalog"
	"approxima/store"
)

// interval is also the wait before the first sweep, in which an operator can still raise a limit.
const interval = time.Minute

// surveyPages is how many pages of the bucket's listing one sweep reads.
const surveyPages = 10

// Keeper sweeps a server's data folder in the background.
type Keeper struct {
	store     *store.Store
	artifacts *artifact.Folder
	now       func() time.Time
	log       *slog.Logger
	changed   chan struct{}
	// listing is where the search for orphans has got to. Each sweep takes it a little further.
	listing *os.File
	// place is the same for the survey of the bucket.
	place string
}

// NewKeeper takes a clock, or nil for the real one.
func NewKeeper(s *store.Store, artifacts *artifact.Folder, now func() time.Time, log *slog.Logger) *Keeper {
	if now == nil {
		now = time.Now
	}
	return &Keeper{store: s, artifacts: artifacts, now: now, log: log, changed: make(chan struct{}, 1)}
}

// Change saves limits, and has them applied at once.
func (k *Keeper) Change(ctx context.Context, change catalog.RetentionChange) (catalog.RetentionState, error) {
	if err := k.store.ChangeRetention(ctx, change); err != nil {
		return catalog.RetentionState{}, err
	}
	select {
	case k.changed <- struct{}{}:
	default:
	}
	return k.store.Retention(ctx)
}

// Serve sweeps until ctx ends.
func (k *Keeper) Serve(ctx context.Context) {
	defer k.endListing()
	for {
		select {
		case <-ctx.Done():
			return
		case <-k.changed:
		case <-time.After(interval):
		}
		removed, err := k.sweep(ctx)
		if removed != (Removed{}) {
			k.log.Info("removed old history", "runs", removed.Runs, "pruned_runs", removed.Pruned, "orphans", removed.Orphans,
				"bytes", removed.RunBytes+removed.ArtifactBytes)
		}
		if err != nil && ctx.Err() == nil {
			k.log.Error("old history could not be removed", "error", err)
		}
	}
}

func (k *Keeper) sweep(ctx context.Context) (Removed, error) {
	state, err := k.store.Retention(ctx)
	if err == nil && k.listing == nil {
		k.listing, err = k.artifacts.List()
	}
	if err != nil {
		return Removed{}, err
	}
	sweep := Sweep{Store: k.store, Artifacts: k.artifacts, Limits: state.Retention, Now: k.now()}
	failure := sweep.Run(ctx)
	more, err := sweep.RemoveOrphans(ctx, k.listing)
	if !more {
		k.endListing()
	}
	var unsurveyed error
	for range surveyPages {
		if k.place, unsurveyed = sweep.Survey(ctx, k.place); k.place == "" || unsurveyed != nil {
			break
		}
	}
	return sweep.Removed, errors.Join(failure, err, unsurveyed)
}

func (k *Keeper) endListing() {
	if k.listing != nil {
		_ = k.listing.Close()
		k.listing = nil
	}
}
