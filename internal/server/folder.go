package server

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"approxima/internal/artifact"
	"approxima/internal/artifact/bucket"
	"approxima/store"
)

const lockName = "serve.lock"

// Hold keeps servers out of a data folder, which it creates, until release is called.
func Hold(folder string) (release func() error, err error) {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrFolder, err)
	}
	lock := flock.New(filepath.Join(folder, lockName))
	locked, err := lock.TryLock()
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrFolder, err)
	}
	if !locked {
		return nil, fmt.Errorf("%w %s", ErrFolderInUse, folder)
	}
	return lock.Close, nil
}

// openFolder shuts out a second server, which would take this one's running journeys for a crash's.
func (s *Server) openFolder(ctx context.Context, folder string, remote *bucket.Bucket) error {
	release, err := Hold(folder)
	if err != nil {
		return err
	}
	s.closers = append(s.closers, release)
	if s.Store, err = store.Open(ctx, folder); err != nil {
		return fmt.Errorf("%w: %w", ErrFolder, err)
	}
	s.closers = append(s.closers, s.Store.Close)
	if s.Artifacts, err = artifact.Open(filepath.Join(folder, "artifacts")); err != nil {
		return fmt.Errorf("%w: %w", ErrFolder, err)
	}
	s.closers = append(s.closers, s.Artifacts.Close)
	if remote == nil {
		return nil
	}
	s.onClose(func() {
		ctx, cancel := context.WithTimeout(context.Background(), grace)
		defer cancel()
		if left := s.Artifacts.Await(ctx, ""); left > 0 {
			s.Log.Warn("pictures and logs are left on disk, to be uploaded at the next start", "files", left)
		}
	})
	return s.Artifacts.Back(remote, artifact.Backing{Warn: func(message string) { s.Log.Warn(message) }})
}
