package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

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
		return dataFolder{}, unopenedData(err)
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
		return nil, unopenedData(err)
	}
	if err := artifacts.Claim(); err != nil {
		_ = artifacts.Close()
		return nil, unopenedData(err)
	}
	return artifacts, nil
}

func unopenedData(err error) error { return unusableData(fmt.Errorf("%w: %w", server.ErrFolder, err)) }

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

func artifactsPath(folder string) string { return filepath.Join(dataPath(folder), "artifacts") }

// lacksDatabase tells a data folder that is new, or mistyped, without making it.
func lacksDatabase(typed string) bool {
	_, err := os.Stat(filepath.Join(dataPath(typed), store.DatabaseName))
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}
