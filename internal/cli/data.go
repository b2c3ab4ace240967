package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/adrg/xdg"

	"approxima/internal/artifact"
	"approxima/internal/server"
	"approxima/internal/workspace"
	"approxima/store"
)

const dataUsage = "`DIR` for the database, pictures and logs (default: approxima in the user's data folder)"

// dataFolder is an open --data.
type dataFolder struct {
	path      string
	store     *store.Store
	artifacts *artifact.Folder
}

// dataPath is the folder that --data names, or the default.
func dataPath(typed string) string { return cmp.Or(typed, filepath.Join(xdg.DataHome, "approxima")) }

func openData(ctx context.Context, folder string) (dataFolder, error) {
	folder = dataPath(folder)
	runs, err := store.Open(ctx, folder)
	if err != nil {
		return dataFolder{}, unusableData(fmt.Errorf("%w: %w", server.ErrFolder, err))
	}
	artifacts, err := openArtifacts(folder)
	if err != nil {
		_ = runs.Close()
		return dataFolder{}, err
	}
	return dataFolder{path: folder, store: runs, artifacts: artifacts}, nil
}

func openArtifacts(folder string) (*artifact.Folder, error) {
	artifacts, err := artifact.Open(artifactsPath(folder))
	if err != nil {
		return nil, unusableData(fmt.Errorf("%w: %w", server.ErrFolder, err))
	}
	if err := artifacts.Claim(); err != nil {
		_ = artifacts.Close()
		return nil, unusableData(fmt.Errorf("%w: %w", server.ErrFolder, err))
	}
	return artifacts, nil
}

func unusableData(err error) error {
	if errors.Is(err, store.ErrNewer) {
		return fmt.Errorf("%w. Upgrade Approxima, or name another folder with --data", err)
	}
	if store.IsFull(err) {
		return fmt.Errorf("%w. Its disk is full: make room, or name another folder with --data", err)
	}
	return fmt.Errorf("%w. Name a folder that can be written to with --data", err)
}

// workspace is for changing apps, beside any server that uses the folder.
func (d dataFolder) workspace() *workspace.Workspace {
	return workspace.New(workspace.Options{Store: d.store, Folder: d.path, Getenv: os.Getenv})
}

func (d dataFolder) close() error { return errors.Join(d.store.Close(), d.artifacts.Close()) }

// closeData only warns, since a fault in closing must not change a verdict's exit code.
func (p *program) closeData(data dataFolder) {
	p.awaitUploads(data.artifacts, uploadTime)
	if err := data.close(); err != nil {
		p.say("warning", err)
	}
}
