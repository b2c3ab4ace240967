// Package headless fetches Chrome for Testing's headless shell, and keeps it in the user's cache.
package headless

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/adrg/xdg"
)

const (
	product = "chrome-headless-shell"
	// pointerName is the file that names the copy in use. Replacing it is the one step that installs.
	pointerName = "current"
	lockName    = "install.lock"
	// workPrefix begins the name of all else that is put into the folder.
	workPrefix = "shell-"
)

// Folder holds the copy in use, and any that is being fetched.
type Folder string

// UserFolder is the one in which runs look.
func UserFolder() Folder { return Folder(filepath.Join(xdg.CacheHome, "approxima", "browser")) }

// Copy is an unpacked headless shell.
type Copy struct{ Version, Program string }

// Current is the copy in use. Its program may since have been deleted.
func (f Folder) Current() (Copy, bool) {
	name := f.currentName()
	version, _, _ := strings.Cut(strings.TrimPrefix(name, workPrefix), "-")
	if !fullVersion.MatchString(version) || name != filepath.Base(name) {
		return Copy{}, false
	}
	return Copy{Version: version, Program: f.path(name, programName())}, true
}

func (f Folder) currentName() string {
	name, _ := os.ReadFile(f.path(pointerName)) // Without it, nothing is installed.
	return strings.TrimSpace(string(name))
}

func (f Folder) path(parts ...string) string {
	return filepath.Join(string(f), filepath.Join(parts...))
}

func programName() string {
	if runtime.GOOS == "windows" {
		return product + ".exe"
	}
	return product
}

func (f Folder) makeCurrent(name string) error {
	draft, err := os.Create(f.path(workPrefix + "pointer"))
	if err != nil {
		return err
	}
	_, err = draft.WriteString(name + "\n")
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), f.path(pointerName))
}

// sweep removes older copies, and what a failed or killed install has left. It needs the lock.
func (f Folder) sweep() {
	current := f.currentName()
	entries, _ := os.ReadDir(string(f))
	for _, entry := range entries {
		if name := entry.Name(); strings.HasPrefix(name, workPrefix) && name != current {
			_ = os.RemoveAll(f.path(name)) // Windows keeps a running program, until a later sweep.
		}
	}
}
