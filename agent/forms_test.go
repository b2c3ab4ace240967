package agent

import (
	"os"
	"path/filepath"
	"testing"

	"approxima/internal/journey"
)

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
