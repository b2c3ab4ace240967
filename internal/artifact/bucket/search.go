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

// searchedFolders is how many data folders a Search looks in, the newest first.
const searchedFolders = 1000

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
func (s *Search) Read(key string) ([]byte, error) {
	run, folders := path.Dir(key), s.folders
	home, isSearched := s.homes[run]
	if isSearched {
		folders = []string{home}
	}
	if s.fault != nil || !fs.ValidPath(key) || isSearched && home == "" {
		return nil, fs.ErrNotExist
	}
	s.homes[run] = home
	for i, folder := range folders {
		ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
		content, err := s.bucket.Get(ctx, folder+key)
		cancel()
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		// The next run is likely of the same shard.
		folders[0], folders[i] = folder, folders[0]
		s.homes[run], s.fault = folder, err
		return content, err
	}
	return nil, fs.ErrNotExist
}
