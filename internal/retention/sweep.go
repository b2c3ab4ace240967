// Package retention removes the runs and artifacts that are past a data folder's limits, the oldest first.
package retention

import (
	"context"
	"errors"
	"time"

	"approxima/internal/artifact"
	"approxima/internal/catalog"
	"approxima/store"
)

// stride is about how many runs one transaction handles. Other writers get their turn between two.
const stride = 100

// Removed is what a sweep took away, or would have.
type Removed struct {
	Runs int
	// Pruned counts the runs that stay without their artifacts, and Orphans the folders that belonged to no run.
	Pruned, Orphans         int
	RunBytes, ArtifactBytes int64
}

// Sweep is one pass over a data folder. Its cost follows what is new, what goes and what is held
// past the limits, and not what is within them.
type Sweep struct {
	Store     *store.Store
	Artifacts *artifact.Folder
	Limits    catalog.Retention
	Now       time.Time
	// DryRun removes nothing.
	DryRun  bool
	Removed Removed

	used      catalog.Room
	unclaimed time.Time
	// gone has the runs that a dry run has counted as removed.
	gone map[string]bool
	// bucketFault is why something that was removed is still in the bucket.
	bucketFault error
}

// Run goes on past a part that fails: on a full disk, removing pictures is what makes room for the rest.
func (s *Sweep) Run(ctx context.Context) (err error) {
	if s.unclaimed, err = s.Artifacts.Unclaimed(s.Now); err != nil {
		return err
	}
	unmeasured := s.measure(ctx)
	state, err := s.Store.Retention(ctx)
	if err != nil {
		return err
	}
	s.used, s.gone = state.Used, map[string]bool{}
	err = errors.Join(unmeasured, s.removeRuns(ctx), s.pruneArtifacts(ctx))
	return errors.Join(err, s.bucketFault)
}

func (s *Sweep) measure(ctx context.Context) error {
	for {
		ids, err := s.Store.UnmeasuredRuns(ctx, stride)
		if err != nil || len(ids) == 0 {
			return err
		}
		if err := s.Store.MeasureRuns(ctx, s.Artifacts.Sizes(ctx, ids)); err != nil {
			return err
		}
	}
}

// horizon is the time before which things go: any time while the size is over its limit, and otherwise the limit of age.
func (s *Sweep) horizon(days, megabytes int, used int64) time.Time {
	aged := s.Now.AddDate(0, 0, -days)
	switch {
	case megabytes > 0 && used > int64(megabytes)*catalog.Megabyte, days > 0 && s.unclaimed.Before(aged):
		return s.unclaimed
	case days > 0:
		return aged
	default:
		return time.Time{}
	}
}

func (s *Sweep) runHorizon() time.Time {
	return s.horizon(s.Limits.RunDays, s.Limits.RunMB, s.used.RunBytes-s.Removed.RunBytes)
}

func (s *Sweep) artifactHorizon() time.Time {
	return s.horizon(s.Limits.ArtifactDays, s.Limits.ArtifactMB, s.used.ArtifactBytes-s.Removed.ArtifactBytes)
}

func (s *Sweep) removeRuns(ctx context.Context) error {
	transact := s.Store.Atomically
	if s.DryRun {
		transact = s.Store.Snapshot
	}
	for last := (store.KeptRun{}); ; {
		oldest, err := s.Store.OldestRuns(ctx, last, s.runHorizon(), false, stride)
		if err != nil {
			return err
		} else if len(oldest) == 0 {
			break
		}
		var going []store.KeptRun
		before := s.Removed
		// What is needed is decided in the transaction that removes the rest.
		err = transact(ctx, func(tx *store.Store) error {
			horizon := s.runHorizon()
			units, looked, err := tx.Removable(ctx, oldest, horizon, s.Now, stride)
			if err != nil {
				return err
			}
			last = oldest[looked-1]
			for _, unit := range units {
				// Once the size is within its limit, the rest is looked at again for its age.
				if !s.runHorizon().Equal(horizon) {
					last = store.KeptRun{}
					break
				}
				going = append(going, s.count(unit)...)
			}
			if s.DryRun || len(going) == 0 {
				return nil
			}
			return tx.RemoveRuns(ctx, going)
		})
		if err != nil {
			s.Removed = before
			return err
		}
		// A folder that stays behind is an orphan, and is tried again as one.
		var ids []string
		for _, run := range going {
			_ = s.removeFolder(run.ID)
			ids = append(ids, run.ID)
		}
		s.removeUploaded(ctx, ids)
	}
	if s.DryRun {
		return nil
	}
	return s.Store.RemoveEmptyBatches(ctx, s.horizon(s.Limits.RunDays, 0, 0), 10*stride)
}

// count returns the runs, unless a dry run has met them before.
func (s *Sweep) count(runs []store.KeptRun) []store.KeptRun {
	for _, run := range runs {
		if s.gone[run.ID] {
			return nil
		}
		if s.DryRun {
			s.gone[run.ID] = true
		}
		s.Removed.Runs++
		s.Removed.RunBytes += run.RowBytes
		s.Removed.ArtifactBytes += run.ArtifactBytes
	}
	return runs
}

// pruneArtifacts removes files before it writes, which a full disk would refuse.
func (s *Sweep) pruneArtifacts(ctx context.Context) (stuck error) {
	for last := (store.KeptRun{}); ; {
		oldest, err := s.Store.OldestRuns(ctx, last, s.artifactHorizon(), true, stride)
		if err != nil || len(oldest) == 0 {
			return errors.Join(stuck, err)
		}
		last = oldest[len(oldest)-1]
		var ids, pruned []string
		for _, run := range oldest {
			ids = append(ids, run.ID)
		}
		prunable, err := s.Store.Prunable(ctx, ids)
		if err != nil {
			return err
		}
		for _, run := range prunable {
			if s.gone[run.ID] || !run.EndedAt.Before(s.artifactHorizon()) {
				continue
			}
			if err := s.removeFolder(run.ID); err != nil {
				stuck = err
				continue
			}
			pruned = append(pruned, run.ID)
			s.Removed.Pruned++
			s.Removed.ArtifactBytes += run.ArtifactBytes
		}
		s.removeUploaded(ctx, pruned)
		if !s.DryRun && len(pruned) > 0 {
			if err := s.Store.MarkPruned(ctx, pruned); err != nil {
				return err
			}
		}
	}
}

func (s *Sweep) removeFolder(run string) error {
	if s.DryRun {
		return nil
	}
	return s.Artifacts.Remove(run)
}
