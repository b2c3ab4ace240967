package artifact

import (
	"context"
	"errors"
	"io/fs"
	"strings"

	"golang.org/x/sync/errgroup"
)

// BucketNote is the file, among the artifacts, that says which bucket holds the rest of them.
const BucketNote = ".bucket.json"

// ErrBucketLeftOut means that a folder has used a bucket, and is now opened without.
var ErrBucketLeftOut = errors.New("this data folder keeps pictures and logs in a bucket, and --s3 is not given")

// Reachable says why not all artifacts can be read now, if that is so.
func (f *Folder) Reachable(ctx context.Context) error {
	if f.spool != nil {
		_, _, err := f.spool.list(ctx, "", "")
		return err
	}
	if _, err := f.root.Stat(BucketNote); err == nil {
		return ErrBucketLeftOut
	}
	return nil
}

// EachOnDisk gives visit the key of every artifact on disk. Any of them may be removed meanwhile.
func (f *Folder) EachOnDisk(visit func(key string) error) error {
	return fs.WalkDir(f.root.FS(), ".", func(key string, entry fs.DirEntry, err error) error {
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return nil
		case err != nil || !entry.Type().IsRegular() || strings.HasPrefix(key, "."):
			return err
		default:
			return visit(key)
		}
	})
}

// Each gives visit every artifact once, one at a time, apart from those that are removed meanwhile.
func (f *Folder) Each(ctx context.Context, visit func(key string, content []byte) error) error {
	var keys []string
	flush := func() error {
		err := f.readAll(keys, visit)
		keys = keys[:0]
		return err
	}
	add := func(key string) error {
		if keys = append(keys, key); len(keys) == 2*requests {
			return flush()
		}
		return nil
	}
	// The disk comes first, since a file leaves it only once it is in the bucket.
	seen := map[string]bool{}
	err := f.EachOnDisk(func(key string) error {
		if f.spool != nil {
			seen[key] = true
		}
		return add(key)
	})
	if err == nil && f.spool != nil {
		err = f.spool.each(ctx, "", func(object Object) error {
			if seen[object.Key] || runOf(object.Key) == "" {
				return nil
			}
			return add(object.Key)
		})
	}
	if err != nil {
		return err
	}
	return flush()
}

func (f *Folder) readAll(keys []string, visit func(key string, content []byte) error) error {
	contents, faults := make([][]byte, len(keys)), make([]error, len(keys))
	var group errgroup.Group
	group.SetLimit(requests)
	for i, key := range keys {
		group.Go(func() error {
			contents[i], faults[i] = f.Read(key)
			return nil
		})
	}
	_ = group.Wait() // Each key has a fault of its own.
	for i, err := range faults {
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err == nil {
			err = visit(keys[i], contents[i])
		}
		if err != nil {
			return err
		}
	}
	return nil
}
