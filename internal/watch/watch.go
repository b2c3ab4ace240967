// Package watch tells when the files that journeys are made of have been saved.
package watch

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"

	"approxima/internal/project"
)

const (
	// quiet is the pause that ends one save, which an editor may make of several writes and renames.
	quiet = 150 * time.Millisecond
	// longestSave keeps a file that is written without a pause from holding up the others.
	longestSave = 2 * time.Second
)

// Watcher watches folders and not files, since a file that is replaced would lose its watch.
type Watcher struct {
	events        *fsnotify.Watcher
	places        []string
	home, ignored string
	files         map[string]bool
}

// Saved is what has changed.
type Saved struct {
	// All is set when it is not known which.
	All   bool
	files map[string]bool
}

// Any reports whether one of files was saved. Each is given as its project.Identity.
func (s Saved) Any(files []string) bool {
	return s.All || slices.ContainsFunc(files, func(file string) bool { return s.files[file] })
}

// New is for the journey files and folders at places, with their projects and that at home, which
// may be empty. Nothing in the folder ignored is watched. Refresh starts the watching.
func New(places []string, home, ignored string) (*Watcher, error) {
	events, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, fmt.Errorf("files cannot be watched: %w", err)
	}
	return &Watcher{events: events, places: places, home: home, ignored: ignored, files: map[string]bool{}}, nil
}

// Close ends the watching.
func (w *Watcher) Close() { _ = w.events.Close() }

// Refresh watches the folders that there now are.
func (w *Watcher) Refresh() error {
	faults := []error{w.Add(w.places)}
	roots := []string{w.home}
	for _, place := range w.places {
		faults, roots = append(faults, w.addTree(place)), append(roots, project.Root(place))
	}
	for _, root := range slices.Compact(roots) {
		if root != "" {
			faults = append(faults, w.addFolder(project.Identity(root)), w.addTree(filepath.Join(root, "skills")))
		}
	}
	return errors.Join(faults...)
}

// Add watches files whatever their names. They need not exist yet.
func (w *Watcher) Add(files []string) error {
	for _, file := range files {
		file = project.Identity(file)
		w.files[file] = true
		if err := w.addFolder(filepath.Dir(file)); err != nil {
			return err
		}
	}
	return nil
}

func (w *Watcher) addTree(top string) error {
	top, ignored := project.Identity(top), project.Identity(w.ignored)
	return filepath.WalkDir(top, func(path string, entry fs.DirEntry, unread error) error {
		if unread != nil || !entry.IsDir() {
			return nil //nolint:nilerr // Reading the journeys reports what cannot be read.
		}
		if path != top && (project.Unsearched(entry.Name()) || path == ignored) {
			return fs.SkipDir
		}
		return w.addFolder(path)
	})
}

func (w *Watcher) addFolder(folder string) error {
	if info, missing := os.Stat(folder); missing != nil || !info.IsDir() {
		return nil //nolint:nilerr // Its parent tells when it is made.
	}
	if err := w.events.Add(folder); err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrPermission) {
		return fmt.Errorf("%s cannot be watched: %w. Name a smaller folder, or raise the system's limit on watches", folder, err)
	}
	return nil
}

// Next waits for a save to end. It also has those that were made since the last call.
func (w *Watcher) Next(ctx context.Context) (Saved, error) {
	saved := Saved{files: map[string]bool{}}
	var paused, overdue <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return saved, ctx.Err()
		case <-paused:
			return saved, nil
		case <-overdue:
			return saved, nil
		case err := <-w.events.Errors:
			if !errors.Is(err, fsnotify.ErrEventOverflow) {
				return saved, fmt.Errorf("watching files: %w", err)
			}
			saved.All = true
		case event := <-w.events.Events:
			if !w.matters(event) {
				continue
			}
			saved.files[event.Name] = true
		}
		if paused = time.After(quiet); overdue == nil {
			overdue = time.After(longestSave)
		}
	}
}

func (w *Watcher) matters(event fsnotify.Event) bool {
	switch name := filepath.Base(event.Name); {
	case event.Op == fsnotify.Chmod:
		return false
	case w.files[event.Name]:
		return true
	case project.Unsearched(name) || strings.Contains(name, ".lock."):
		return false
	}
	info, err := os.Stat(event.Name)
	return project.HasFormat(event.Name) || err == nil && info.IsDir()
}
