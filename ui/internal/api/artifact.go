package api

import (
	"context"
	"errors"
	"io/fs"
	"net/http"
	"time"

	"approxima/internal/artifact"
	"approxima/internal/catalog"
)

// A worker tells of a picture before it has uploaded it, so one of a fresh run is waited for.
const (
	freshTime   = time.Minute
	arrivalTime = 3 * time.Second
)

func (r routes) readArtifact(ctx context.Context, run catalog.Run, key string) ([]byte, error) {
	isFresh := run.ID != "" && !run.Pruned && (run.Status.Open() || time.Since(run.StartedAt.Add(time.Duration(run.DurationMS)*time.Millisecond)) < freshTime)
	for start := time.Now(); ; {
		data, err := r.Artifacts.Read(key)
		if !errors.Is(err, fs.ErrNotExist) || !isFresh || !r.Artifacts.HasBucket() || time.Since(start) > arrivalTime {
			return data, bucketFault(err)
		}
		select {
		case <-ctx.Done():
			return nil, err
		case <-time.After(arrivalTime / 12):
		}
	}
}

func bucketFault(err error) error {
	switch {
	case errors.Is(err, artifact.ErrAway):
		return &Fault{status: http.StatusServiceUnavailable, Message: "The bucket that holds pictures and logs cannot be used at the moment. Try again later."}
	case errors.Is(err, artifact.ErrBucketLeftOut):
		return catalog.Refused("This server's data folder keeps pictures and logs in a bucket. Start it with --s3, or leave them out of the backup.")
	default:
		return err
	}
}
