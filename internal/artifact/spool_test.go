package artifact

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"sync"
	"testing"
	"time"
)

// hatch is a bucket that takes nothing until it is opened.
type hatch struct {
	Remote
	opened  chan struct{}
	objects sync.Map
}

func (h *hatch) Put(ctx context.Context, key string, content []byte) error {
	select {
	case <-h.opened:
		h.objects.Store(key, content)
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (h *hatch) Get(_ context.Context, key string) ([]byte, error) {
	if content, isThere := h.objects.Load(key); isThere {
		return content.([]byte), nil
	}
	return nil, fs.ErrNotExist
}

func TestAPictureOutlastsAnOutageARestartAndItsDuplicate(t *testing.T) {
	const key = "run/1.jpg"
	directory, remote := t.TempDir(), &hatch{opened: make(chan struct{})}
	first, err := Open(directory)
	must(t, err)
	must(t, errors.Join(first.Back(remote, Backing{}), first.Put(key, []byte("picture"))))
	path, written := first.Path(key), time.Unix(1e9, 0)
	must(t, errors.Join(first.Close(), os.Chtimes(path, written, written)))

	second := open(t, directory)
	must(t, errors.Join(second.Back(remote, Backing{}), second.Put(key, []byte("picture"))))
	if info, err := os.Stat(path); err != nil || !info.ModTime().Equal(written) {
		t.Errorf("the file was written anew while it was being uploaded (%v)", err)
	}
	close(remote.opened)
	second.Await(t.Context(), "")
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("it is still on disk (%v)", err)
	}
	if content, err := second.Read(key); string(content) != "picture" {
		t.Errorf("got %q, %v", content, err)
	}
}
