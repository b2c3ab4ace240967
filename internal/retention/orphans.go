package retention

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/google/uuid"
)

// orphanGrace lets people open what `run --server` fetched for its reports, which has no run in this folder.
const orphanGrace = 24 * time.Hour

// RemoveOrphans reads on in a listing of the artifact folder, and removes the folders that belong to no run.
// It comes after Run, and reports whether the listing has more.
func (s *Sweep) RemoveOrphans(ctx context.Context, listing *os.File) (more bool, err error) {
	names, err := listing.Readdirnames(5 * stride)
	if errors.Is(err, io.EOF) {
		return false, nil
	} else if err != nil {
		return false, fmt.Errorf("list the artifact folder: %w", err)
	}
	// What is not named like a run is someone else's.
	orphans, err := s.Store.UnknownRuns(ctx, slices.DeleteFunc(names, func(name string) bool { return uuid.Validate(name) != nil }))
	if err != nil {
		return false, err
	}
	for _, name := range orphans {
		size, written := s.Artifacts.Measure(name)
		if !s.isAbandoned(written, s.unclaimed) {
			continue
		}
		if stuck := s.removeFolder(name); stuck != nil {
			err = stuck
			continue
		}
		s.Removed.Orphans++
		s.Removed.ArtifactBytes += size
	}
	return true, err
}

// RunWhole is a survey of the whole bucket, Run, and then a search of the whole artifact folder for orphans.
func (s *Sweep) RunWhole(ctx context.Context) error {
	// What a survey removes was never counted as used, so it must not count towards a limit.
	survey := *s
	place, err := survey.Survey(ctx, "")
	for place != "" && err == nil {
		place, err = survey.Survey(ctx, place)
	}
	s.bucketFault = err
	defer func() {
		s.Removed.Orphans += survey.Removed.Orphans
		s.Removed.ArtifactBytes += survey.Removed.ArtifactBytes
	}()
	if err := s.Run(ctx); err != nil {
		return err
	}
	listing, err := s.Artifacts.List()
	if err != nil {
		return err
	}
	defer listing.Close()
	for more := true; more && err == nil; {
		more, err = s.RemoveOrphans(ctx, listing)
	}
	return err
}
