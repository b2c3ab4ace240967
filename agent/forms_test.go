package agent

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"approxima/internal/journey"
)

func TestAFenceKeepsUploadsAndRowsToTheProject(t *testing.T) {
	machine, err := filepath.EvalSymlinks(t.TempDir())
	root, private := filepath.Join(machine, "project"), filepath.Join(machine, "private.csv")
	if err := errors.Join(err, os.Mkdir(root, 0o700), os.WriteFile(private, nil, 0o600),
		os.WriteFile(filepath.Join(root, "own.csv"), nil, 0o600), os.Symlink(private, filepath.Join(root, "link.csv"))); err != nil {
		t.Fatal(err)
	}
	for name, isOwn := range map[string]bool{"own.csv": true, filepath.Join(root, "own.csv"): true, "../private.csv": false, private: false, "link.csv": false} {
		s := &step{run: &run{job: journey.Job{Fence: root, AllowScripts: true}}}
		s.Origin.File = filepath.Join(root, "a.yaml")
		_, unsent := s.resolve(journey.Op{Kind: journey.Upload, Values: []string{name}})
		file, unread := s.openFile(name)
		if _ = file.Close(); (unsent == nil) != isOwn || (unread == nil) != isOwn {
			t.Errorf("%s: the upload gives %v, and reading it %v", name, unsent, unread)
		}
	}
}

func TestAFileOutsideTheProjectNeedsAllowScripts(t *testing.T) {
	machine := t.TempDir()
	root := filepath.Join(machine, "project")
	if err := os.MkdirAll(filepath.Join(root, "journeys"), 0o700); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"private.csv", "project/users.csv"} {
		if err := os.WriteFile(filepath.Join(machine, name), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for name, isOwn := range map[string]bool{"users.csv": true, "../users.csv": true, "../../private.csv": false, filepath.Join(machine, "private.csv"): false} {
		for _, allowed := range []bool{false, true} {
			s := &step{run: &run{job: journey.Job{Root: root, AllowScripts: allowed}}}
			s.Origin.File = filepath.Join(root, "journeys", "a.yaml")
			file, err := s.openFile(name)
			if _ = file.Close(); (err == nil) != (isOwn || allowed) {
				t.Errorf("%s, with scripts allowed %t: %v", name, allowed, err)
			}
		}
	}
}
