package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"approxima/internal/artifact"
	"approxima/store"
)

// dataFolder is an open --data.
type dataFolder struct {
	store     *store.Store
	artifacts *artifact.Folder
}

func openData(ctx context.Context, folder string) (dataFolder, error) {
	const remedy = "Name a folder that can be written to with --data"
	if folder == "" {
		cache, err := os.UserCacheDir()
		if err != nil {
			return dataFolder{}, fmt.Errorf("there is no default data folder: %w. %s", err, remedy)
		}
		folder = filepath.Join(cache, ".approxima")
	}
	runs, err := store.Open(ctx, folder)
	if errors.Is(err, store.ErrNewer) {
		return dataFolder{}, fmt.Errorf("%w. Upgrade Approxima, or name another folder with --data", err)
	}
	if err != nil {
		return dataFolder{}, fmt.Errorf("the data folder cannot be used: %w. %s", err, remedy)
	}
	artifacts, err := artifact.Open(filepath.Join(folder, "artifacts"))
	if err != nil {
		_ = runs.Close()
		return dataFolder{}, fmt.Errorf("the data folder cannot be used: %w. %s", err, remedy)
	}
	return dataFolder{store: runs, artifacts: artifacts}, nil
}

func (d dataFolder) close() error { return errors.Join(d.store.Close(), d.artifacts.Close()) }
