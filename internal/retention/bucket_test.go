package retention

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/uuid"

	"approxima/internal/artifact"
	"approxima/internal/catalog"
	"approxima/internal/journey"
)

// shelf is a bucket of sizes, with pages so short that they cut runs in two.
type shelf struct {
	sync.Mutex
	sizes map[string]int64
	fault error
}

func (s *shelf) Put(_ context.Context, key string, content []byte) error {
	s.Lock()
	defer s.Unlock()
	s.sizes[key] = int64(len(content))
	return nil
}

func (s *shelf) Get(context.Context, string) ([]byte, error) { return nil, fs.ErrNotExist }

func (s *shelf) List(_ context.Context, prefix, after string) (objects []artifact.Object, more bool, err error) {
	s.Lock()
	defer s.Unlock()
	for _, key := range slices.Sorted(maps.Keys(s.sizes)) {
		if strings.HasPrefix(key, prefix) && key > after {
			return []artifact.Object{{Key: key, Bytes: s.sizes[key], Written: time.Now()}}, true, nil
		}
	}
	return nil, false, nil
}

func (s *shelf) Remove(_ context.Context, keys []string) error {
	if s.fault == nil {
		maps.DeleteFunc(s.sizes, func(key string, _ int64) bool { return slices.Contains(keys, key) })
	}
	return s.fault
}

func TestTheBucketCatchesUpWithOutagesAndLateUploads(t *testing.T) {
	f := newFolder(t)
	f.single("old", "", "", journey.Passed, 9)
	f.single("new", "", "", journey.Passed, 1)
	remote := &shelf{sizes: map[string]int64{"notes/a.jpg": 1}}
	f.must(f.artifacts.Back(remote, artifact.Backing{}))
	f.sweep(catalog.Retention{})

	old, recent, stray := f.ids["old"], f.ids["new"], uuid.NewString()
	for _, key := range []string{old + "/1.jpg", old + "/2.jpg", recent + "/1.jpg", recent + "/2.jpg", stray + "/1.jpg", stray + "/inner/1.jpg"} {
		remote.sizes[key] = catalog.Megabyte
	}
	remote.fault = errors.New("away")
	outage := Sweep{Store: f.Store, Artifacts: f.artifacts, Limits: catalog.Retention{ArtifactMB: 3}, Now: f.now}
	if err := outage.RunWhole(t.Context()); !errors.Is(err, remote.fault) || len(remote.sizes) != 7 {
		t.Fatalf("%v, with %v", err, remote.sizes)
	}
	f.has("old-", "new")

	remote.fault = nil
	if removed := f.sweep(catalog.Retention{}); removed != (Removed{Orphans: 1, ArtifactBytes: 2 * catalog.Megabyte}) {
		t.Errorf("after the outage: %+v", removed)
	}
	f.now = f.now.Add(orphanGrace)
	f.sweep(catalog.Retention{})
	want := []string{"notes/a.jpg", recent + "/1.jpg", recent + "/2.jpg", stray + "/inner/1.jpg"}
	if slices.Sort(want); !slices.Equal(slices.Sorted(maps.Keys(remote.sizes)), want) {
		t.Errorf("kept %v, want %v", remote.sizes, want)
	}
}

func TestALogIsUploadedOnlyOnceItIsFinal(t *testing.T) {
	f := newFolder(t)
	remote := &shelf{sizes: map[string]int64{}}
	f.must(f.artifacts.Back(remote, artifact.Backing{}))
	f.must(errors.Join(f.artifacts.Put("run/console.jsonl", []byte("secret")), f.artifacts.Put("run/1.jpg", []byte("x"))))
	if f.artifacts.Await(t.Context(), "run"); !maps.Equal(remote.sizes, map[string]int64{"run/1.jpg": 1}) {
		t.Errorf("uploaded %v", remote.sizes)
	}
	f.must(f.artifacts.Put("run/console.jsonl", []byte("***")))
	f.artifacts.Finish("run/console.jsonl")
	if f.artifacts.Await(t.Context(), "run"); remote.sizes["run/console.jsonl"] != 3 {
		t.Errorf("uploaded %v", remote.sizes)
	}
}
