package backup

import (
	"archive/zip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"approxima/internal/workspace"
	"approxima/store"
)

const (
	restoredReason = "The run had not ended when the backup was made."
	maxManifest    = 1 << 16
	stagingName    = ".restoring"
)

// ErrOccupied means that the data folder has a database already.
var ErrOccupied = errors.New("the data folder already has data")

// Archive is an open backup. Close it when done.
type Archive struct {
	*zip.ReadCloser
	Manifest Manifest
}

// Open refuses a file that is no backup, is cut short, or is of a later format.
func Open(name string) (*Archive, error) {
	files, err := zip.OpenReader(name)
	if errors.Is(err, zip.ErrFormat) {
		return nil, errors.New("it is not a backup of Approxima, or its end is missing")
	} else if err != nil {
		return nil, err
	}
	a := &Archive{ReadCloser: files}
	if err := a.check(); err != nil {
		return nil, errors.Join(err, files.Close())
	}
	return a, nil
}

func (a *Archive) check() error {
	manifest, err := a.Open(manifestName)
	if err != nil {
		return errors.New("it is a zip, but not a backup of Approxima. An exported project is brought in with approxima import")
	}
	defer func() { _ = manifest.Close() }()
	if err := json.NewDecoder(io.LimitReader(manifest, maxManifest)).Decode(&a.Manifest); err != nil {
		return fmt.Errorf("it is damaged: %s: %w", manifestName, err)
	}
	if a.Manifest.Format > format {
		return fmt.Errorf("%w. Upgrade Approxima", store.ErrNewer)
	}
	if _, err := fs.Stat(a, store.DatabaseName); err != nil {
		return errors.New("it is damaged: it has no database")
	}
	for _, file := range a.File {
		if !filepath.IsLocal(file.Name) {
			return fmt.Errorf("it is damaged: %q lies outside the data folder", file.Name)
		}
	}
	return nil
}

// Restore unpacks and verifies the backup before it changes anything in folder, which no server may be using.
// With replace, the data that was there is moved aside, into the folder that it returns.
func (a *Archive) Restore(ctx context.Context, folder string, replace bool) (aside string, err error) {
	if _, err := os.Stat(filepath.Join(folder, store.DatabaseName)); err == nil && !replace {
		return "", ErrOccupied
	}
	staging := filepath.Join(folder, stagingName)
	if err := os.RemoveAll(staging); err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(staging)) }()
	if err := a.unpack(staging); err != nil {
		return "", err
	}
	if err := settle(ctx, staging); err != nil {
		return "", err
	}
	return swap(staging, folder)
}

func (a *Archive) unpack(staging string) error {
	if err := os.Mkdir(staging, 0o700); err != nil {
		return err
	}
	for _, file := range a.File {
		isWanted := file.Name == store.DatabaseName || isKey(file.Name) || isArtifact(file.Name)
		if !isWanted || !file.Mode().IsRegular() {
			continue
		}
		if err := extract(file, filepath.Join(staging, file.Name)); err != nil {
			return fmt.Errorf("unpack %s: %w", file.Name, err)
		}
	}
	return nil
}

// isArtifact leaves out the folder's own files, which would tie it to another's part of a bucket.
func isArtifact(name string) bool {
	key, isInside := strings.CutPrefix(path.Clean(name), artifactsFolder+"/")
	return isInside && !strings.HasPrefix(key, ".")
}

func isKey(name string) bool {
	return strings.HasPrefix(name, workspace.KeyFile) && filepath.Base(name) == name
}

func extract(file *zip.File, name string) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return err
	}
	content, err := file.Open()
	if err != nil {
		return err
	}
	defer func() { _ = content.Close() }()
	written, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(written, content)
	if isKey(file.Name) {
		err = errors.Join(err, written.Sync())
	}
	return errors.Join(err, written.Close())
}

// settle ends all that was under way, since it has been done since and must not be done twice.
func settle(ctx context.Context, staging string) error {
	restored, err := store.Open(ctx, staging)
	if err != nil {
		return err
	}
	if err = restored.Verify(ctx); err == nil {
		err = restored.Abandon(ctx, restoredReason, time.Now())
	}
	return errors.Join(err, restored.Close())
}

// swap moves the database last, so that a folder in which it was interrupted has none. A key stays unless the backup has its own.
func swap(staging, folder string) (aside string, err error) {
	arriving, leaving := names(staging), names(folder)
	bringsKey := slices.ContainsFunc(arriving, isKey)
	for _, name := range leaving {
		if !strings.HasPrefix(name, store.DatabaseName) && name != artifactsFolder && (!bringsKey || !isKey(name)) {
			continue
		}
		if aside == "" {
			if aside, err = os.MkdirTemp(folder, time.Now().Format("replaced-2006-01-02-")); err != nil {
				return "", err
			}
		}
		if err := os.Rename(filepath.Join(folder, name), filepath.Join(aside, name)); err != nil {
			return aside, err
		}
	}
	arriving = slices.DeleteFunc(arriving, func(name string) bool { return name != artifactsFolder && !isKey(name) })
	for _, name := range append(arriving, store.DatabaseName) {
		if err := os.Rename(filepath.Join(staging, name), filepath.Join(folder, name)); err != nil {
			return aside, err
		}
	}
	return aside, nil
}

func names(folder string) []string {
	found, _ := fs.Glob(os.DirFS(folder), "*") // Only a bad pattern is an error.
	return found
}
