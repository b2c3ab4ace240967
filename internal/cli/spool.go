package cli

import (
	"context"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/gofrs/flock"
)

// spoolPatience is how long a file that could not be sent is kept for another try.
const spoolPatience = 7 * 24 * time.Hour

// spool is a worker's folder for the files that wait to be sent.
type spool struct {
	path string
	lock *flock.Flock
}

// claimSpool takes the first numbered folder that no worker has. So workers can share
// a data folder, and each inherits what one that was killed had yet to upload.
func claimSpool(data string) (spool, error) {
	parent := filepath.Join(data, "spools")
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return spool{}, err
	}
	for number := 1; ; number++ {
		path := filepath.Join(parent, strconv.Itoa(number))
		s := spool{path, flock.New(path + ".lock")}
		switch isFree, err := s.lock.TryLock(); {
		case err != nil:
			return spool{}, err
		case isFree:
			s.sweep()
			return s, os.MkdirAll(path, 0o700)
		}
	}
}

// expireAt expires files at each tick until ctx ends. A worker may run for months, and it never
// returns to what waits for a bucket that its server no longer names, as after a restore.
func (s spool) expireAt(ctx context.Context, ticks <-chan time.Time) {
	for {
		select {
		case <-ticks:
			s.expire()
		case <-ctx.Done():
			return
		}
	}
}

// expire removes the files that have waited too long, and counts the others.
func (s spool) expire() (left int) {
	_ = filepath.WalkDir(s.path, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return nil
		}
		switch info, err := entry.Info(); {
		case err != nil:
		case time.Since(info.ModTime()) > spoolPatience:
			_ = os.Remove(path)
		case info.Size() > 0:
			left++
		}
		return nil
	})
	return left
}

// sweep is expire for a spool that is not in use, whose folder goes too if nothing is left.
func (s spool) sweep() (left int) {
	if left = s.expire(); left == 0 {
		_ = os.RemoveAll(s.path)
	}
	return left
}

func (s spool) release(log *slog.Logger) {
	if left := s.sweep(); left > 0 {
		log.Warn("some files were not sent, and are kept for the next worker with this data folder", "files", left, "folder", s.path)
	}
	_ = s.lock.Unlock()
}
