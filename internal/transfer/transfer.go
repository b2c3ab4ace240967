// Package transfer moves an app between a project's files and the database.
package transfer

import (
	"context"
	"io/fs"

	"approxima/internal/catalog"
	"approxima/internal/workspace"
)

// Options vary an import.
type Options struct {
	// AppID is the app to update. Left empty, it is the one with the project's name, or else a new one.
	AppID string
	// Name stands in for that of a project without one.
	Name string
	// URL stands in for the address of a project without environments.
	URL string
	// DryRun reports what would change, and changes nothing.
	DryRun bool
	// Force lets the files win a conflict. What they replace stays in the history.
	Force bool
}

// Report says what an import changed, or would.
type Report struct {
	App     catalog.App `json:"app"`
	Changes []Change    `json:"changes"`
	// Applied is false after a dry run, and when there is a conflict: then nothing changed.
	Applied bool `json:"applied"`
}

// Change is what becomes of one thing.
type Change struct {
	// Kind is "app", "environment", "variable", "secret", "journey", "skill", "suite", "recordings" or "file".
	Kind string `json:"kind"`
	Name string `json:"name"`
	// Action is "add", "update", "remove", "keep" (it is newer in the database) or "conflict".
	Action string `json:"action"`
	// Diff is a unified diff, from the database to the files.
	Diff string `json:"diff,omitempty"`
}

// Import makes an app match the project at the root of files, whole or not at all. Faulty files give a catalog.Invalid, keyed by path.
func Import(ctx context.Context, w *workspace.Workspace, files fs.FS, options Options) (Report, error) {
	panic("unbuilt")
}

// Export gives an app's files by slash-separated path, with recordings and without the values of secrets.
func Export(ctx context.Context, w *workspace.Workspace, appID string) (map[string][]byte, error) {
	panic("unbuilt")
}
