package artifact

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// claimsName is a folder beside the artifacts, with a locked file for each command that is using them.
const claimsName = "in-use"

func (f *Folder) claims() string { return filepath.Join(filepath.Dir(f.root.Name()), claimsName) }

// Claim asks every process to remove nothing that is written from now until Close.
// A run of the command line is stored only once it has ended, and its reports are written later still.
func (f *Folder) Claim() error {
	if err := os.MkdirAll(f.claims(), 0o700); err != nil {
		return fmt.Errorf("claim the artifact folder: %w", err)
	}
	f.claim = flock.New(filepath.Join(f.claims(), rand.Text()))
	if err := f.claim.Lock(); err != nil {
		return fmt.Errorf("claim the artifact folder: %w", err)
	}
	return nil
}

// release leaves at worst an unlocked file, which claims nothing.
func (f *Folder) release() {
	if f.claim != nil {
		_ = f.claim.Close()
		_ = os.Remove(f.claim.Path())
	}
}

// Unclaimed is the time of the oldest claim of another that still holds, or else now.
func (f *Folder) Unclaimed(now time.Time) (time.Time, error) {
	entries, err := os.ReadDir(f.claims())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return now, fmt.Errorf("read the claims on the artifact folder: %w", err)
	}
	for _, entry := range entries {
		info, err := entry.Info()
		lock := flock.New(filepath.Join(f.claims(), entry.Name()), flock.SetFlag(os.O_RDONLY))
		if err != nil || f.claim != nil && lock.Path() == f.claim.Path() {
			continue
		}
		free, _ := lock.TryRLock() // One that cannot be tried is taken to hold.
		_ = lock.Close()
		switch made := info.ModTime(); {
		case !free && made.Before(now):
			now = made
		case free && time.Since(made) > time.Hour: // A newer one may be about to be locked.
			_ = os.Remove(lock.Path())
		}
	}
	return now, nil
}

// Measure gives the size of a run's artifacts on disk, and when the last was written. What cannot be read counts as nothing.
func (f *Folder) Measure(run string) (bytes int64, written time.Time) { return f.measure(run, nil) }

func (f *Folder) measure(run string, except map[string]bool) (bytes int64, written time.Time) {
	_ = fs.WalkDir(f.root.FS(), run, func(key string, entry fs.DirEntry, err error) error {
		if err != nil {
			return fs.SkipDir
		}
		if info, err := entry.Info(); err == nil {
			if info.Mode().IsRegular() && !except[key] {
				bytes += info.Size()
			}
			if info.ModTime().After(written) {
				written = info.ModTime()
			}
		}
		return nil
	})
	return bytes, written
}

// List opens the folder, to read the names of its runs a few at a time.
func (f *Folder) List() (*os.File, error) {
	listing, err := f.root.Open(".")
	if err != nil {
		return nil, fmt.Errorf("list the artifact folder: %w", err)
	}
	return listing, nil
}
