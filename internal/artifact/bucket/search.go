package bucket

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/minio/minio-go/v7"

	"approxima/internal/artifact"
)

const (
	// searchedFolders is how many data folders a Search looks in, the newest first.
	searchedFolders = 1000
	searchTime      = time.Minute
)

// Search reads what any data folder has put under a prefix, as the shards of a run do. It changes nothing.
type Search struct {
	bucket  *Bucket
	folders []string
	// homes holds the folder of each run that was looked for, or "".
	homes map[string]string
	// fault spares each artifact its own wait for a bucket that has gone.
	fault error
}

// NewSearch lists the data folders.
func NewSearch(ctx context.Context, access artifact.BucketAccess) (*Search, error) {
	b, err := Open(ctx, access)
	if err != nil {
		return nil, err
	}
	s := &Search{bucket: b, homes: map[string]string{}}
	for found := range b.client.ListObjectsIter(ctx, b.name, minio.ListObjectsOptions{Prefix: b.prefix}) {
		if found.Err != nil {
			return nil, b.explain("list", found.Err)
		}
		if uuid.Validate(path.Base(found.Key)) == nil {
			s.folders = append(s.folders, strings.TrimPrefix(found.Key, b.prefix))
		}
	}
	slices.Reverse(s.folders)
	s.folders = s.folders[:min(len(s.folders), searchedFolders)]
	return s, nil
}

// Read is not safe for concurrent use.
func (s *Search) Read(key string) (content []byte, err error) {
	if !fs.ValidPath(key) {
		return nil, fs.ErrNotExist
	}
	if s.fault != nil {
		return nil, s.fault
	}
	home, err := s.homeOf(path.Dir(key))
	if err == nil {
		ctx, cancel := context.WithTimeout(context.Background(), searchTime)
		defer cancel()
		content, err = s.bucket.Get(ctx, home+key)
	}
	if !errors.Is(err, fs.ErrNotExist) {
		s.fault = err
	}
	return content, err
}

// homeOf asks for any of a run's objects, since the one that is wanted first may never have been uploaded.
func (s *Search) homeOf(run string) (string, error) {
	home, isSearched := s.homes[run]
	for i := 0; !isSearched && home == "" && i < len(s.folders); i++ {
		ctx, cancel := context.WithTimeout(context.Background(), searchTime)
		objects, _, err := s.bucket.List(ctx, s.folders[i]+run+"/", "")
		cancel()
		if err != nil {
			return "", err
		}
		if len(objects) > 0 {
			// The next run is likely of the same shard, or of another that has been found.
			home = s.folders[i]
			s.folders = slices.Insert(slices.Delete(s.folders, i, i+1), 0, home)
		}
	}
	if s.homes[run] = home; home == "" {
		return "", fs.ErrNotExist
	}
	return home, nil
}
