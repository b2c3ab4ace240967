// Package backup writes a data folder into one zip, also while it is in use, and brings one back.
package backup

import (
	"archive/zip"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path"
	"path/filepath"
	"time"

	"approxima/internal/artifact"
	"approxima/store"
)

const (
	manifestName    = "approxima-backup.json"
	artifactsFolder = "artifacts"
	format          = 1
)

// Manifest describes a backup.
type Manifest struct {
	Format    int       `json:"format"`
	Version   string    `json:"version"`
	CreatedAt time.Time `json:"created_at"`
}

// Source is what goes into a backup.
type Source struct {
	Store *store.Store
	// Artifacts is nil to leave pictures and logs out.
	Artifacts *artifact.Folder
	// Keys are the paths of the key's files, if those are to go in.
	Keys    []string
	Version string
}

// Snapshot is a database as it was at one moment, ready to be written. Close it when done.
type Snapshot struct {
	source   Source
	manifest Manifest
	folder   string
}

// Take copies the database into a folder of its own under scratch. An empty scratch is the system's.
func Take(ctx context.Context, source Source, scratch string) (*Snapshot, error) {
	if source.Artifacts != nil {
		if err := source.Artifacts.Reachable(ctx); err != nil {
			return nil, err
		}
	}
	folder, err := os.MkdirTemp(scratch, ".approxima-backup-")
	if err != nil {
		return nil, err
	}
	s := &Snapshot{source, Manifest{format, source.Version, time.Now().UTC().Truncate(time.Second)}, folder}
	if err := source.Store.CopyTo(ctx, folder); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// Close removes the copy.
func (s *Snapshot) Close() error { return os.RemoveAll(s.folder) }

// Write streams the zip. One that was cut short has no directory at its end, and so cannot pass for whole.
func (s *Snapshot) Write(ctx context.Context, w io.Writer) error {
	archive := zip.NewWriter(w)
	create := func(name string) (io.Writer, error) {
		header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: s.manifest.CreatedAt}
		if path.Ext(name) == ".jpg" {
			header.Method = zip.Store
		}
		header.SetMode(0o600)
		entry, err := archive.CreateHeader(header)
		return entry, errors.Join(err, ctx.Err())
	}
	entry, err := create(manifestName)
	if err == nil {
		err = json.NewEncoder(entry).Encode(s.manifest)
	}
	for _, file := range append([]string{filepath.Join(s.folder, store.DatabaseName)}, s.source.Keys...) {
		if err == nil {
			entry, err = create(filepath.Base(file))
		}
		if err == nil {
			err = copyFrom(file, entry)
		}
	}
	if err == nil && s.source.Artifacts != nil {
		err = s.source.Artifacts.Each(ctx, func(key string, content []byte) error {
			entry, err := create(artifactsFolder + "/" + key)
			if err == nil {
				_, err = entry.Write(content)
			}
			return err
		})
	}
	if err != nil {
		return err
	}
	return archive.Close()
}

func copyFrom(name string, w io.Writer) error {
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	_, err = io.Copy(w, file)
	return errors.Join(err, file.Close())
}
