package artifact

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"time"
)

// readTime bounds a read or a page of a listing, for which a person may be waiting.
const readTime = 10 * time.Second

// ErrAway means that the bucket could not be asked. The artifact may well be there.
var ErrAway = errors.New("the bucket cannot be used at the moment")

// BucketAccess is all that it takes to reach a bucket, so that a server can lend it to its workers.
type BucketAccess struct {
	// URL is s3://BUCKET/PREFIX.
	URL          string `json:"url"`
	Endpoint     string `json:"endpoint,omitempty"`
	Region       string `json:"region,omitempty"`
	KeyID        string `json:"key_id,omitempty"`
	SecretKey    string `json:"secret_key,omitempty"`
	SessionToken string `json:"session_token,omitempty"`
	// Authorities are the certificates to trust besides the system's, in PEM.
	Authorities string `json:"authorities,omitempty"`
}

// Remote is where a Folder's artifacts end up. All that is in it belongs to that folder.
type Remote interface {
	Put(ctx context.Context, key string, content []byte) error
	// Get fails with fs.ErrNotExist if nothing is under key.
	Get(ctx context.Context, key string) ([]byte, error)
	// List gives, in order, some of the objects whose keys begin with prefix and come after one.
	List(ctx context.Context, prefix, after string) (objects []Object, more bool, err error)
	Remove(ctx context.Context, keys []string) error
}

// Object is an artifact in a Remote.
type Object struct {
	Key     string
	Bytes   int64
	Written time.Time
}

// HasBucket reports whether the folder is backed by a Remote.
func (f *Folder) HasBucket() bool { return f != nil && f.spool != nil }

// ask fails at once for a while after a slow failure, so that a report of a thousand pictures waits once.
func (s *spool) ask(ctx context.Context, request func(context.Context) error) error {
	s.mutex.Lock()
	fault, isAway := s.readFault, time.Now().Before(s.awayUntil)
	s.mutex.Unlock()
	if isAway {
		return fault
	}
	bounded, cancel := context.WithTimeout(ctx, readTime)
	defer cancel()
	start := time.Now()
	err := request(bounded)
	if err == nil || errors.Is(err, fs.ErrNotExist) || ctx.Err() != nil {
		return err
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.readFault, s.awayUntil = fmt.Errorf("%w: %w", ErrAway, err), time.Now().Add(2*time.Since(start))
	return s.readFault
}

func (s *spool) get(key string) (content []byte, err error) {
	err = s.ask(s.life, func(ctx context.Context) error {
		content, err = s.remote.Get(ctx, key)
		return err
	})
	return content, err
}

func (s *spool) list(ctx context.Context, prefix, after string) (objects []Object, more bool, err error) {
	err = s.ask(ctx, func(ctx context.Context) error {
		objects, more, err = s.remote.List(ctx, prefix, after)
		return err
	})
	return objects, more, err
}

func (s *spool) each(ctx context.Context, prefix string, visit func(Object) error) error {
	for after := ""; ; {
		objects, more, err := s.list(ctx, prefix, after)
		if err != nil {
			return err
		}
		for _, object := range objects {
			if err := visit(object); err != nil {
				return err
			}
			after = object.Key
		}
		if !more {
			return nil
		}
	}
}
