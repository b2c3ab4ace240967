package retention

import (
	"context"
	"time"
)

// Survey reads on in the bucket from a place that is "" at first, and returns the next, or "" at the end.
// It makes up for whatever an outage or a late upload has upset: it removes the objects of runs that
// are pruned or gone, and notes the sizes that have grown.
func (s *Sweep) Survey(ctx context.Context, place string) (next string, err error) {
	runs, next, err := s.Artifacts.ListUploaded(ctx, place)
	if err != nil || len(runs) == 0 {
		return next, err
	}
	unclaimed, err := s.Artifacts.Unclaimed(s.Now)
	if err != nil {
		return place, err
	}
	sizes := map[string]int64{}
	for _, run := range runs {
		sizes[run.Run] = run.Bytes
	}
	unknown, pruned, err := s.Store.ReviewUploads(ctx, sizes)
	if err != nil {
		return place, err
	}
	var keys []string
	var strays Removed
	for _, run := range runs {
		if pruned[run.Run] || unknown[run.Run] && s.isAbandoned(run.Written, unclaimed) {
			keys = append(keys, run.Keys...)
			strays.Orphans++
			strays.ArtifactBytes += run.Bytes
		}
	}
	if !s.DryRun {
		if err := s.Artifacts.RemoveUploaded(ctx, keys); err != nil {
			return next, err
		}
	}
	s.Removed.Orphans += strays.Orphans
	s.Removed.ArtifactBytes += strays.ArtifactBytes
	return next, nil
}

// isAbandoned takes the time when the artifacts of an unknown run were last written.
func (s *Sweep) isAbandoned(written, unclaimed time.Time) bool {
	return !written.IsZero() && written.Before(unclaimed) && s.Now.Sub(written) >= orphanGrace
}

// removeUploaded gives up at the first fault of a sweep, and leaves the rest to Survey.
// The runs count as removed all the same, or an outage would take ever newer ones to meet a limit of size.
func (s *Sweep) removeUploaded(ctx context.Context, runs []string) {
	if !s.DryRun && s.bucketFault == nil {
		s.bucketFault = s.Artifacts.RemoveUploadedRuns(ctx, runs)
	}
}
