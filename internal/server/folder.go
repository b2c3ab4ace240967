package server

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"approxima/internal/artifact"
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
func (s *Server) openFolder(ctx context.Context, folder string) error {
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
	return nil
}
