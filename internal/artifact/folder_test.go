package artifact

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

func open(t *testing.T, directory string) *Folder {
	t.Helper()
	folder, err := Open(directory)
	must(t, err)
	t.Cleanup(func() { must(t, folder.Close()) })
	return folder
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestArtifactsAreFoundByKeyAndByPath(t *testing.T) {
	t.Chdir(t.TempDir())
	folder := open(t, "new folder/artifacts")
	must(t, folder.Put("run/1.jpg", []byte("a first, longer picture")))
	must(t, folder.Put("run/1.jpg", []byte("picture")))
	t.Chdir(t.TempDir())

	byKey, err := folder.Read("run/1.jpg")
	must(t, err)
	byPath, err := os.ReadFile(folder.Path("run/1.jpg"))
	must(t, err)
	if string(byKey) != "picture" || string(byPath) != "picture" {
		t.Errorf("got %q by key and %q by path", byKey, byPath)
	}
	if _, err := folder.Read("run/2.jpg"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing key gave %v", err)
	}
}

func TestKeysCannotLeaveTheFolder(t *testing.T) {
	parent := t.TempDir()
	outside := filepath.Join(parent, "outside")
	must(t, os.WriteFile(outside, []byte("private"), 0o600))
	folder := open(t, filepath.Join(parent, "artifacts"))
	must(t, os.Symlink(parent, folder.Path("link")))

	for _, key := range []string{"", ".", "..", "../outside", "run/../../outside", outside, "a\x00b", "link/outside"} {
		if err := folder.Put(key, []byte("overwritten")); err == nil {
			t.Errorf("Put took %q", key)
		}
		if content, err := folder.Read(key); err == nil {
			t.Errorf("Read(%q) gave %q", key, content)
		}
	}
	if path := folder.Path("../outside"); path != "" {
		t.Errorf("Path gave %q", path)
	}
	if content, err := os.ReadFile(outside); err != nil || string(content) != "private" {
		t.Errorf("the file outside holds %q, %v", content, err)
	}
}
