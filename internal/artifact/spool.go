package artifact

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"path/filepath"
	"sync"
	"time"
)

const (
	// outboxName is a folder with an empty file for each artifact that is final and not yet uploaded.
	outboxName = ".outbox"
	uploaders  = 8
	uploadTime = 2 * time.Minute

	firstPause, longestPause = 250 * time.Millisecond, 5 * time.Second
)

// Backing says how a folder uses its Remote.
type Backing struct {
	// Warn is told when uploads begin to fail, and when they work again. It may be nil.
	Warn func(message string)
	// Linger keeps what this process writes on disk until Close, and for good what Path has named.
	// It is for a command that writes reports.
	Linger bool
}

// spool uploads a folder's final files.
type spool struct {
	Backing
	folder  *Folder
	remote  Remote
	life    context.Context
	stop    context.CancelFunc
	working sync.WaitGroup

	mutex   sync.Mutex
	queue   []string
	running int
	// waiting holds, by run, the keys that are queued or on their way. changed is closed when one leaves it.
	waiting map[string]map[string]bool
	changed chan struct{}
	// lingering holds the keys to remove at Close if they are uploaded by then, and named those to keep.
	lingering, named       map[string]bool
	uploadFault, readFault error
	awayUntil              time.Time
}

// Back makes the folder a spool for remote, before its first use. From then on a picture that is Put, and any
// artifact given to Finish, is uploaded in the background until that succeeds, and then removed from the disk.
// What an earlier process left unsent goes too.
func (f *Folder) Back(remote Remote, backing Backing) error {
	if err := f.root.MkdirAll(outboxName, 0o700); err != nil {
		return fmt.Errorf("create the list of uploads: %w", err)
	}
	left, err := fs.ReadDir(f.root.FS(), outboxName)
	if err != nil {
		return fmt.Errorf("read the list of uploads: %w", err)
	}
	s := &spool{
		Backing: backing, folder: f, remote: remote, changed: make(chan struct{}),
		waiting: map[string]map[string]bool{}, lingering: map[string]bool{}, named: map[string]bool{},
	}
	s.life, s.stop = context.WithCancel(context.Background())
	f.spool = s
	for _, entry := range left {
		if key, err := url.QueryUnescape(entry.Name()); err == nil && fs.ValidPath(key) {
			s.add(key, false)
		}
	}
	return nil
}

// Finish says that artifacts will not be written again, so that they may be uploaded. A log must be
// redacted by then. It passes over empty keys, and does nothing without a Remote or on a nil folder.
func (f *Folder) Finish(keys ...string) {
	for _, key := range keys {
		if f.HasBucket() && fs.ValidPath(key) {
			// With no note it is still uploaded, unless the process ends first. Then it stays readable on disk.
			_ = f.root.WriteFile(noteOf(key), nil, 0o600)
			f.spool.add(key, f.spool.Linger)
		}
	}
}

// Await waits until a run's final artifacts are uploaded, or with "" all runs', or until ctx ends.
// It returns how many are left. Those go on being tried, so do not Remove them.
func (f *Folder) Await(ctx context.Context, run string) (left int) {
	if !f.HasBucket() {
		return 0
	}
	s := f.spool
	for {
		s.mutex.Lock()
		left = len(s.waiting[run])
		if run == "" {
			left = len(s.queue) + s.running
		}
		changed := s.changed
		s.mutex.Unlock()
		if left == 0 || ctx.Err() != nil {
			return left
		}
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
}

// UploadFault is why the last upload failed, or nil if it did not. The folder must have a bucket.
func (f *Folder) UploadFault() error {
	f.spool.mutex.Lock()
	defer f.spool.mutex.Unlock()
	return f.spool.uploadFault
}

func noteOf(key string) string { return filepath.Join(outboxName, url.QueryEscape(key)) }

func (s *spool) isWaiting(key string) bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.waiting[path.Dir(key)][key]
}

func (s *spool) add(key string, lingers bool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	run := path.Dir(key)
	if s.waiting[run][key] || s.life.Err() != nil {
		return
	}
	if s.waiting[run] == nil {
		s.waiting[run] = map[string]bool{}
	}
	s.waiting[run][key] = true
	if lingers {
		s.lingering[key] = true
	}
	if s.running == uploaders {
		s.queue = append(s.queue, key)
		return
	}
	s.running++
	s.working.Go(func() { s.work(key) })
}

// work uploads key, and then others until the queue is empty.
func (s *spool) work(key string) {
	for pause := firstPause; key != ""; {
		err := s.upload(key)
		if s.life.Err() != nil && err != nil {
			return
		}
		// One that is gone was removed, or uploaded by another process.
		if errors.Is(err, fs.ErrNotExist) {
			err = nil
		} else {
			s.tell(err)
		}
		if err == nil {
			pause = firstPause
		} else {
			select {
			case <-s.life.Done():
				return
			case <-time.After(pause):
			}
			pause = min(2*pause, longestPause)
		}
		key = s.next(key, err == nil)
	}
}

func (s *spool) upload(key string) error {
	content, err := s.folder.root.ReadFile(filepath.FromSlash(key))
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(s.life, uploadTime)
	defer cancel()
	return s.remote.Put(ctx, key, content)
}

// next sends a key that failed to the back, where it holds up no other.
func (s *spool) next(key string, uploaded bool) string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if run := path.Dir(key); uploaded {
		if !s.lingering[key] {
			s.evict(key)
		}
		_ = s.folder.root.Remove(noteOf(key)) // At worst it is uploaded again.
		if delete(s.waiting[run], key); len(s.waiting[run]) == 0 {
			delete(s.waiting, run)
		}
		close(s.changed)
		s.changed, s.awayUntil = make(chan struct{}), time.Time{}
	} else {
		s.queue = append(s.queue, key)
	}
	if len(s.queue) == 0 {
		s.running--
		return ""
	}
	key, s.queue = s.queue[0], s.queue[1:]
	return key
}

// evict leaves to retention what it cannot remove.
func (s *spool) evict(key string) {
	if !s.named[key] {
		_ = s.folder.root.Remove(filepath.FromSlash(key))
		_ = s.folder.root.Remove(filepath.FromSlash(path.Dir(key))) // Only an empty one goes.
	}
}

func (s *spool) tell(fault error) {
	s.mutex.Lock()
	before := s.uploadFault
	s.uploadFault = fault
	s.mutex.Unlock()
	switch {
	case s.Warn == nil:
	case fault != nil && before == nil:
		s.Warn(fmt.Sprintf("pictures and logs wait on disk until the bucket takes them: %v", fault))
	case fault == nil && before != nil:
		s.Warn("the bucket takes pictures and logs again")
	}
}

func (s *spool) name(key string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.named[key] = true
}

func (s *spool) close() {
	s.mutex.Lock()
	s.stop()
	s.mutex.Unlock()
	s.working.Wait()
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for key := range s.lingering {
		if !s.waiting[path.Dir(key)][key] {
			s.evict(key)
		}
	}
}
