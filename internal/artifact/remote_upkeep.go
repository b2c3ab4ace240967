package artifact

import (
	"context"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/google/uuid"
	"golang.org/x/sync/errgroup"
)

// requests is how many are sent to a bucket at once for one purpose.
const requests = 8

// Uploaded is what a bucket holds of one run.
type Uploaded struct {
	Run     string
	Keys    []string
	Bytes   int64
	Written time.Time
}

func (u *Uploaded) add(object Object) {
	u.Keys = append(u.Keys, object.Key)
	u.Bytes += object.Bytes
	if object.Written.After(u.Written) {
		u.Written = object.Written
	}
}

// runOf is "" for an object that is not named like an artifact, and so is someone else's.
func runOf(key string) string {
	run, name, _ := strings.Cut(key, "/")
	if uuid.Validate(run) != nil || !fs.ValidPath(key) || name == "" || strings.Contains(name, "/") {
		return ""
	}
	return run
}

// ListUploaded gives some of the runs in the bucket, each whole, from a place that is "" at first. next is "" at the end.
func (f *Folder) ListUploaded(ctx context.Context, place string) (runs []Uploaded, next string, err error) {
	if f.spool == nil {
		return nil, "", nil
	}
	objects, more, err := f.spool.list(ctx, "", place)
	if err != nil {
		return nil, place, err
	}
	if more {
		next = objects[len(objects)-1].Key
		if cut := runOf(next); cut != "" {
			err = f.spool.each(ctx, cut+"/", func(object Object) error {
				if object.Key > next {
					objects, next = append(objects, object), object.Key
				}
				return nil
			})
		}
		if err != nil {
			return nil, place, err
		}
	}
	for _, object := range objects {
		if run := runOf(object.Key); run != "" {
			if len(runs) == 0 || runs[len(runs)-1].Run != run {
				runs = append(runs, Uploaded{Run: run})
			}
			runs[len(runs)-1].add(object)
		}
	}
	return runs, next, nil
}

// eachOf gives visit, one at a time, the objects of some runs.
func (s *spool) eachOf(ctx context.Context, runs []string, visit func(run string, object Object)) error {
	var mutex sync.Mutex
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(requests)
	for _, run := range runs {
		group.Go(func() error {
			return s.each(ctx, run+"/", func(object Object) error {
				mutex.Lock()
				defer mutex.Unlock()
				if runOf(object.Key) == run {
					visit(run, object)
				}
				return nil
			})
		})
	}
	return group.Wait()
}

// Sizes gives the size of each run's artifacts, on disk and in the bucket. What cannot be read counts as nothing.
func (f *Folder) Sizes(ctx context.Context, runs []string) map[string]int64 {
	sizes, counted := map[string]int64{}, map[string]bool{}
	for _, run := range runs {
		sizes[run] = 0
	}
	if f.spool != nil {
		_ = f.spool.eachOf(ctx, runs, func(run string, object Object) {
			sizes[run] += object.Bytes
			counted[object.Key] = true
		})
	}
	for _, run := range runs {
		onDisk, _ := f.measure(run, counted)
		sizes[run] += onDisk
	}
	return sizes
}

// RemoveUploadedRuns removes what the bucket holds of some runs.
func (f *Folder) RemoveUploadedRuns(ctx context.Context, runs []string) error {
	if f.spool == nil {
		return nil
	}
	for some := range slices.Chunk(runs, 100) {
		var keys []string
		if err := f.spool.eachOf(ctx, some, func(_ string, object Object) { keys = append(keys, object.Key) }); err != nil {
			return err
		}
		if err := f.RemoveUploaded(ctx, keys); err != nil {
			return err
		}
	}
	return nil
}

// RemoveUploaded removes objects that ListUploaded gave.
func (f *Folder) RemoveUploaded(ctx context.Context, keys []string) error {
	if len(keys) == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, uploadTime)
	defer cancel()
	return f.spool.remote.Remove(ctx, keys)
}

// Discard is RemoveUploadedRuns in the background. It leaves to retention what it cannot remove.
func (f *Folder) Discard(runs []string) {
	if s := f.spool; s != nil {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		if s.life.Err() == nil {
			s.working.Go(func() { _ = f.RemoveUploadedRuns(s.life, runs) })
		}
	}
}
