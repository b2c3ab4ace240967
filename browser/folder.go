package browser

import (
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

const folderPrefix = "approxima-b"

// ownedFolder holds a browser's profile, temporary files and downloads. Its lock
// dies with the process, which is how a folder left by a kill is told from one in use.
type ownedFolder struct {
	path string
	lock *flock.Flock
}

func newOwnedFolder() (*ownedFolder, error) {
	path, err := os.MkdirTemp("", folderPrefix)
	if err != nil {
		return nil, err
	}
	folder := &ownedFolder{path: path, lock: flock.New(filepath.Join(path, "owner.lock"))}
	if err := folder.lock.Lock(); err != nil {
		return nil, errors.Join(err, os.RemoveAll(path))
	}
	return folder, nil
}

// remove tries for a moment, because dying processes may still write. What stays is swept later.
func (f *ownedFolder) remove() {
	_ = f.lock.Close()
	for tries := 0; os.RemoveAll(f.path) != nil && tries < 20; tries++ {
		time.Sleep(25 * time.Millisecond)
	}
}

// sweepFolders removes the folders whose owners were killed.
func sweepFolders() {
	entries, _ := os.ReadDir(os.TempDir()) // Launching reports an unusable temporary folder.
	for _, entry := range entries {
		if matched, _ := filepath.Match(folderPrefix+"[0-9]*", entry.Name()); !matched || !entry.IsDir() {
			continue
		}
		path := filepath.Join(os.TempDir(), entry.Name())
		// The log is made after the lock is taken, so a folder without one may be just beginning.
		if _, err := os.Stat(filepath.Join(path, "browser.log")); err != nil {
			if info, err := entry.Info(); err != nil || time.Since(info.ModTime()) < time.Minute {
				continue
			}
		}
		folder := &ownedFolder{path: path, lock: flock.New(filepath.Join(path, "owner.lock"))}
		if abandoned, _ := folder.lock.TryLock(); abandoned {
			folder.remove()
		}
	}
}
