package runner

import (
	"context"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"sync"
	"time"

	"approxima/internal/artifact"
)

const (
	// uploadMoment is how long an outcome waits for its files, and lastUploadsTime how long a worker that ends does.
	uploadMoment    = 2 * time.Second
	lastUploadsTime = 10 * time.Second
)

// buckets keeps a spool open for the bucket that the server last named.
type buckets struct {
	options HandOptions

	mutex  sync.Mutex
	access artifact.BucketAccess
	folder *artifact.Folder
}

// open gives nil if the files are to go to the server.
func (b *buckets) open(ctx context.Context, access *artifact.BucketAccess) *artifact.Folder {
	if access == nil || b.options.OpenBucket == nil {
		return nil
	}
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.folder != nil && b.access == *access {
		return b.folder
	}
	b.release()
	// What waits for one bucket must not go to another, but may go with a new key.
	name := sha256.Sum256([]byte(access.Endpoint + " " + access.URL))
	folder, err := b.options.OpenBucket(context.WithoutCancel(ctx), filepath.Join(b.options.Spool, fmt.Sprintf("%x", name[:8])), *access)
	if err != nil {
		b.options.Warn(fmt.Sprintf("a run's files go through the server, since the bucket could not be opened: %v", err))
		return nil
	}
	b.access, b.folder = *access, folder
	return folder
}

func (b *buckets) close() {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.folder != nil {
		if left := awaitUploads(b.folder, "", lastUploadsTime); left > 0 {
			b.options.Warn(fmt.Sprintf("%d files have not reached the bucket. A worker with the same --data sends them with its first run", left))
		}
	}
	b.release()
}

func (b *buckets) release() {
	if b.folder == nil {
		return
	}
	if err := b.folder.Close(); err != nil {
		b.options.Warn(err.Error())
	}
	b.folder = nil
}

func awaitUploads(folder *artifact.Folder, runID string, patience time.Duration) (left int) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	return folder.Await(ctx, runID)
}

// putFinal stores a file that will not be written again.
func putFinal(folder *artifact.Folder, key string, content []byte) error {
	err := folder.Put(key, content)
	if err == nil {
		folder.Finish(key)
	}
	return err
}
