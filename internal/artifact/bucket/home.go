package bucket

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/uuid"

	"approxima/internal/artifact"
)

const (
	// markName is an object that is in a data folder's part of a bucket from the start.
	markName  = "approxima.txt"
	checkTime = 8 * time.Second
)

// note ties an artifact folder to its own part of a bucket, URL/ID, so that folders
// can share a prefix and each remove only its own.
type note struct {
	ID       string `json:"id"`
	URL      string `json:"url"`
	Endpoint string `json:"endpoint"`
	// Folder is where the note was written.
	Folder string `json:"folder"`
}

// Used is the address of the bucket that the artifact folder at directory has used, or "".
func Used(directory string) string {
	found, _ := readNote(directory)
	return found.URL
}

func readNote(directory string) (found note, err error) {
	name := filepath.Join(directory, artifact.BucketNote)
	content, err := os.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return note{}, nil
	} else if err != nil {
		return note{}, err
	}
	if json.Unmarshal(content, &found) != nil || uuid.Validate(found.ID) != nil {
		return note{}, fmt.Errorf("%s is damaged. Bring it back, or delete it to start afresh without the pictures and logs that are in the bucket", name)
	}
	return found, nil
}

// Join checks the bucket, and opens the part of it that belongs to the artifact folder at directory.
// One that worked before and now does not answer is taken to have an outage, of which warn is told.
func Join(ctx context.Context, directory string, access artifact.BucketAccess, warn func(string)) (*Bucket, error) {
	directory, err := filepath.Abs(directory)
	if err == nil {
		err = os.MkdirAll(directory, 0o700)
	}
	if err != nil {
		return nil, fmt.Errorf("create the artifact folder: %w", err)
	}
	lock := flock.New(filepath.Join(directory, artifact.BucketNote+".lock"))
	if err := lock.Lock(); err != nil {
		return nil, fmt.Errorf("lock the artifact folder: %w", err)
	}
	defer func() { _ = lock.Close() }()
	before, err := readNote(directory)
	if err != nil {
		return nil, err
	}
	noteName := filepath.Join(directory, artifact.BucketNote)
	if before.isCopiedTo(directory) {
		return nil, fmt.Errorf("this data folder is a copy of %s, and each would remove the other's pictures from the bucket. Copy it with approxima backup and restore, or delete %s",
			filepath.Dir(before.Folder), noteName)
	}
	now := note{ID: before.ID, URL: strings.TrimRight(access.URL, "/"), Endpoint: access.Endpoint, Folder: directory}
	if now.ID == "" {
		now.ID = uuid.Must(uuid.NewV7()).String()
	}
	access.URL = now.URL + "/" + now.ID
	b, err := Open(ctx, access)
	if err != nil {
		return nil, err
	}
	isKnown := before.URL == now.URL && before.Endpoint == now.Endpoint
	switch err := b.check(ctx, before.ID != "" && !isKnown); {
	case errors.Is(err, errNoAnswer) && isKnown:
		warn(fmt.Sprintf("%v. New pictures and logs wait on disk until it does", err))
	case errors.Is(err, errNoAnswer):
		return nil, fmt.Errorf("%w. Start it, or mend AWS_ENDPOINT_URL", err)
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("this data folder keeps its pictures and logs in %s/%s, and they are not in %s. Copy them there, or delete %s to go on without them",
			before.URL, before.ID, access.URL, noteName)
	case err != nil:
		return nil, err
	}
	if now != before {
		err = now.write(noteName)
	}
	return b, err
}

func (n note) isCopiedTo(directory string) bool {
	if n.Folder == "" {
		return false
	}
	original, _ := readNote(n.Folder)
	there, _ := os.Stat(n.Folder)
	here, _ := os.Stat(directory)
	return original.ID == n.ID && !os.SameFile(here, there)
}

func (n note) write(name string) error {
	draft, err := os.Create(name + ".new")
	if err == nil {
		err = errors.Join(json.NewEncoder(draft).Encode(n), draft.Sync(), draft.Close())
	}
	if err == nil {
		err = os.Rename(draft.Name(), name)
	}
	if err != nil {
		return fmt.Errorf("note the bucket in the data folder: %w", err)
	}
	return nil
}

// check lists before it writes, since some servers make a bucket for whoever writes to it.
func (b *Bucket) check(ctx context.Context, mustBeMarked bool) error {
	ctx, cancel := context.WithTimeout(ctx, checkTime)
	defer cancel()
	marks, _, err := b.List(ctx, markName, "")
	if err != nil {
		return err
	}
	if mustBeMarked && len(marks) == 0 {
		return fs.ErrNotExist
	}
	if err := b.Put(ctx, markName, []byte("The pictures and logs of one Approxima data folder.\n")); err != nil {
		return err
	}
	_, err = b.Get(ctx, markName)
	return err
}

// Access is what a worker needs to write where b does. It is nil for a nil bucket.
func (b *Bucket) Access() *artifact.BucketAccess {
	if b == nil {
		return nil
	}
	return new(b.access)
}
