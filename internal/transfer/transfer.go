// Package transfer moves an app between a project's files and the database.
//
// Both are read as a side: a set of items, each with a version that is a hash of its meaning.
// An import compares the two versions of each item with a third, its base, which is what those
// files last held in common with the database. The ledger and the sums file tell the base.
package transfer

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"strings"

	"approxima/internal/catalog"
	"approxima/internal/project"
	"approxima/internal/workspace"
)

// Options vary an import.
type Options struct {
	// AppID is the id or name of the app to update. Left empty, it is the one with the project's name,
	// or else a new one. An app that does not exist is made only if Name is the same.
	AppID string
	// Name stands in for that of a project without one.
	Name string
	// URL is the address of the first environment, whatever the files say. A project without environments needs it once.
	URL string
	// DryRun reports what would change, and changes nothing.
	DryRun bool
	// Force lets the files win a conflict. A text that they replace stays in its entry's history.
	Force bool
	// LocalOwner, if set, names a journey's file as `approxima run` does in this database, so that the
	// recordings of those runs come along.
	LocalOwner func(path string) string
}

// Report says what an import changed, or would.
type Report struct {
	// App has no ID if it is new and was not made.
	App     catalog.App `json:"app"`
	Changes []Change    `json:"changes"`
	// Applied is false after a dry run, and when there is a conflict: then nothing changed.
	Applied bool `json:"applied"`
	// UnsetSecrets await their values.
	UnsetSecrets []string `json:"unset_secrets,omitempty"`
	// Warnings tell of steps whose file to upload is missing, and of journeys that are left out.
	Warnings []string `json:"warnings,omitempty"`
	// Replaceable are the files whose text was imported or exported before, so that an export loses nothing by replacing them.
	Replaceable []string `json:"replaceable,omitempty"`
}

// Conflicts counts the changes that stop an import.
func (r Report) Conflicts() int {
	count := 0
	for _, change := range r.Changes {
		if change.Action == conflict {
			count++
		}
	}
	return count
}

// Change is what becomes of one thing.
type Change struct {
	// Kind is "app", "environment", "connection", "variable", "secret", "credential", "journey", "skill", "suite", "recordings" or "file".
	Kind string `json:"kind"`
	Name string `json:"name"`
	// Path is the file of a journey or skill.
	Path string `json:"path,omitempty"`
	// Action is "add", "update", "remove", "keep" (it is newer in the database) or "conflict".
	Action string `json:"action"`
	// Reason is a phrase that explains the action, where that is not plain.
	Reason string `json:"reason,omitempty"`
	// Diff is a unified diff, from the database to the files.
	Diff string `json:"diff,omitempty"`
}

// The actions of a change.
const (
	add      = "add"
	update   = "update"
	remove   = "remove"
	keep     = "keep"
	conflict = "conflict"
)

var errUndo = errors.New("the import is only tried")

// Import makes an app match the project at the root of files, whole or not at all. Faulty files give a catalog.Invalid, keyed by path.
// If all files lie in one folder, as in most zips, that folder is the root.
func Import(ctx context.Context, w *workspace.Workspace, files fs.FS, options Options) (Report, error) {
	root, err := rootOf(files)
	if err != nil {
		return Report{}, err
	}
	given, err := readFolder(root)
	if err != nil {
		return Report{}, err
	}
	given.warnings = append(given.warnings, LeftOut(root)...)
	if options.URL != "" {
		var valid bool
		if options.URL, valid = project.BaseURL(options.URL); !valid {
			return Report{}, catalog.Invalid{"url": "Give an http or https address, such as http://localhost:3000."}
		}
	}
	var report Report
	err = w.Atomically(ctx, func(w *workspace.Workspace) (err error) {
		// A dry run does all the work, so that it meets every refusal that the real one would.
		if report, err = importFolder(ctx, w, given, options); err == nil && !report.Applied {
			return errUndo
		}
		return err
	})
	if traced, found := errors.AsType[fileFault](err); found {
		return Report{}, traced.Invalid
	}
	if err != nil && !errors.Is(err, errUndo) {
		return Report{}, err
	}
	return report, nil
}

func importFolder(ctx context.Context, w *workspace.Workspace, given *folder, options Options) (Report, error) {
	app, err := chooseApp(ctx, w, given.settings.Name, options)
	if err != nil {
		return Report{}, err
	}
	held, past := newStored(), newLedger()
	if app.ID != "" {
		if held, err = readStored(ctx, w, app); err != nil {
			return Report{}, err
		}
		if past, err = readLedger(ctx, w, app.ID); err != nil {
			return Report{}, err
		}
	}
	report := Report{App: app, Replaceable: past.replaceable(given.texts), Warnings: given.warnings}
	m := &merge{given: given, held: held, past: past, options: options, app: app}
	if err := m.plan(ctx, w); err != nil {
		return Report{}, err
	}
	if report.Changes = m.changes(); report.Conflicts() > 0 {
		return report, nil
	}
	if err := m.apply(ctx, w); err != nil {
		return Report{}, err
	}
	report.Changes, report.Applied = append(report.Changes, m.late...), !options.DryRun
	if report.Applied {
		report.App = m.app
	}
	variables, err := w.Variables(ctx, m.app.ID)
	report.UnsetSecrets = Unset(variables)
	return report, err
}

// chooseApp returns an app with only a name if a new one is to be made.
func chooseApp(ctx context.Context, w *workspace.Workspace, projectName string, options Options) (catalog.App, error) {
	name := cmp.Or(options.AppID, projectName, options.Name)
	if strings.TrimSpace(name) == "" {
		return catalog.App{}, catalog.Invalid{"name": "The project has no name. Give one, or add it to approxima.yaml."}
	}
	apps, err := w.Apps(ctx)
	if err != nil {
		return catalog.App{}, err
	}
	app, err := catalog.FindApp(apps, name)
	if errors.Is(err, catalog.ErrNotFound) && (options.AppID == "" || options.AppID == options.Name) {
		return catalog.App{Name: name}, nil
	}
	return app, err
}

// Unset names the secrets that await their values.
func Unset(variables []catalog.Variable) (names []string) {
	for _, v := range variables {
		if v.Unset {
			names = append(names, VariableName(v))
		}
	}
	return names
}
