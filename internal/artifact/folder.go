// Package artifact keeps pictures and logs under keys such as "RUN/console.jsonl".
package artifact

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/gofrs/flock"
)

// Folder holds artifacts on disk. No key reaches outside it, even through a
// symbolic link. It is safe for concurrent use.
type Folder struct {
	root  *os.Root
	claim *flock.Flock
	// spool is nil unless a Remote backs the folder.
	spool *spool
}

// Open creates the folder if need be, and makes sure that it can be written to.
func Open(directory string) (*Folder, error) {
	directory, err := filepath.Abs(directory)
	if err != nil {
		return nil, fmt.Errorf("locate the artifact folder: %w", err)
	}
	if err := os.MkdirAll(directory, 0o700); err != nil {
		return nil, fmt.Errorf("create the artifact folder: %w", err)
	}
	root, err := os.OpenRoot(directory)
	if err != nil {
		return nil, fmt.Errorf("open the artifact folder: %w", err)
	}
	probe := ".probe-" + rand.Text()
	if err := root.WriteFile(probe, nil, 0o600); err != nil {
		return nil, errors.Join(fmt.Errorf("write to %s: %w", directory, err), root.Close())
	}
	_ = root.Remove(probe) // An empty file left behind harms nothing.
	return &Folder{root: root}, nil
}

// Close releases the folder. Uploads that are not done are left for the next process.
func (f *Folder) Close() error {
	if f.spool != nil {
		f.spool.close()
	}
	f.release()
	if err := f.root.Close(); err != nil {
		return fmt.Errorf("close the artifact folder: %w", err)
	}
	return nil
}

// Create starts an artifact that is written bit by bit, replacing any under key.
func (f *Folder) Create(key string) (io.WriteCloser, error) {
	name, err := fileName(key)
	if err != nil {
		return nil, err
	}
	for tries := 1; ; tries++ {
		var file *os.File
		if err = f.root.MkdirAll(filepath.Dir(name), 0o700); err == nil {
			file, err = f.root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
		}
		if err == nil {
			return file, nil
		}
		// An upload removes a run's folder whenever it leaves it empty.
		if !errors.Is(err, fs.ErrNotExist) || tries > uploaders {
			return nil, fmt.Errorf("create an artifact in %s: %w", f.root.Name(), err)
		}
	}
}

// Put stores content under key. A picture is final at once.
func (f *Folder) Put(key string, content []byte) error {
	// A final artifact comes again only as a duplicate. Writing it anew could have half of it uploaded, and the whole removed.
	if f.spool != nil && f.spool.isWaiting(key) {
		return nil
	}
	file, err := f.Create(key)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	if err := errors.Join(err, file.Close()); err != nil {
		return fmt.Errorf("write an artifact: %w", err)
	}
	if path.Ext(key) == ".jpg" {
		f.Finish(key)
	}
	return nil
}

// Read returns what is stored under key, on disk or else in the bucket.
func (f *Folder) Read(key string) ([]byte, error) {
	name, err := fileName(key)
	if err != nil {
		return nil, err
	}
	content, err := f.root.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) && f.spool != nil {
		return f.spool.get(key)
	}
	if err != nil {
		return nil, fmt.Errorf("read an artifact in %s: %w", f.root.Name(), err)
	}
	return content, nil
}

// Remove deletes the artifact under key, or all those under "key/", from the disk alone. None need be there.
func (f *Folder) Remove(key string) error {
	name, err := fileName(key)
	if err != nil {
		return err
	}
	if err := f.root.RemoveAll(name); err != nil {
		return fmt.Errorf("remove an artifact in %s: %w", f.root.Name(), err)
	}
	return nil
}

// Path returns the absolute path of key, or "" if it is not a valid key.
func (f *Folder) Path(key string) string {
	name, err := fileName(key)
	if err != nil {
		return ""
	}
	if f.spool != nil {
		f.spool.name(key)
	}
	return filepath.Join(f.root.Name(), name)
}

func fileName(key string) (string, error) {
	name, err := filepath.Localize(key)
	if err != nil || name == "." {
		return "", fmt.Errorf("artifact key %q: %w", key, fs.ErrInvalid)
	}
	return name, nil
}
