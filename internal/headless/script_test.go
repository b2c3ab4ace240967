//go:build unix

package headless

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

func TestMakeBrowserAcceptsAFetchedShell(t *testing.T) {
	cache := t.TempDir()
	ensure := func() ([]byte, error) {
		script := exec.CommandContext(t.Context(), "sh", "../../scripts/ensure-browser.sh")
		// With nothing on PATH, it finds no other browser and can install none.
		script.Env = []string{"XDG_CACHE_HOME=" + cache, "PATH=" + t.TempDir()}
		return script.CombinedOutput()
	}
	folder := Folder(filepath.Join(cache, "approxima", "browser"))
	mustInstall(t, folder, newMirror(t).order("stable"))
	if printed, err := ensure(); err != nil || len(printed) > 0 {
		t.Fatalf("with a fetched shell: %v: %s", err, printed)
	}
	fetched, _ := folder.Current()
	if err := os.Remove(fetched.Program); err != nil {
		t.Fatal(err)
	}
	if printed, err := ensure(); err == nil {
		t.Errorf("a deleted shell was accepted: %s", printed)
	}
}
