// Package workspace is what a server stores, behind its rules: it validates every
// change to apps, journeys, skills, variables and suites, and makes jobs of them.
// Its errors for users are catalog's Invalid, Refused, Conflict and ErrNotFound.
package workspace

import (
	"context"
	"time"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/internal/llm"
	"approxima/store"
)

// Options configure a Workspace. Store and Folder are required.
type Options struct {
	Store *store.Store
	// Folder is the data folder, where the key file lies.
	Folder string
	// Getenv reads the secrets' key and the providers' keys. Left out, no variable is set.
	Getenv func(string) string
	// Model is what the server's flags say, which outranks the saved settings when its Model is set.
	Model llm.Config
	// Defaults are what the server's flags say of every job: Timeout, Mode, Strict,
	// AllowedHosts, Variables, Secrets, and the journey's Device and Limits.
	Defaults journey.Job
	// Now is the clock. Left out, it is time.Now.
	Now func() time.Time
}

// Workspace is safe for concurrent use.
type Workspace struct{ options Options }

// New reads and writes nothing yet.
func New(options Options) *Workspace { return &Workspace{options} }

// Atomically keeps all that work changes through its workspace, or none of it if it returns an error.
func (w *Workspace) Atomically(ctx context.Context, work func(*Workspace) error) error {
	panic("unbuilt")
}

// Store is the database, inside Atomically its transaction.
func (w *Workspace) Store() *store.Store { panic("unbuilt") }

// Apps lists all apps by name.
func (w *Workspace) Apps(ctx context.Context) ([]catalog.App, error) { panic("unbuilt") }

// App reads one app.
func (w *Workspace) App(ctx context.Context, id string) (catalog.App, error) { panic("unbuilt") }

// CreateApp makes an app with one environment, named "default".
func (w *Workspace) CreateApp(ctx context.Context, fields catalog.AppFields) (catalog.App, error) {
	panic("unbuilt")
}

// UpdateApp sets the fields that are given.
func (w *Workspace) UpdateApp(ctx context.Context, id string, fields catalog.AppFields) (catalog.App, error) {
	panic("unbuilt")
}

// MarkDemo makes an app the built-in shop.
func (w *Workspace) MarkDemo(ctx context.Context, id string) error { panic("unbuilt") }

// DeleteApp removes an app with all that it holds, runs too. It is refused while a run is open.
func (w *Workspace) DeleteApp(ctx context.Context, id string) error { panic("unbuilt") }

// SaveEnvironment adds an environment or, given its former name, changes it. A new name takes its variables and suites along.
func (w *Workspace) SaveEnvironment(ctx context.Context, appID, former string, environment catalog.Environment, makeDefault bool) (catalog.App, error) {
	panic("unbuilt")
}

// DeleteEnvironment removes it with its variables. The last one, or one that a suite names, is refused.
func (w *Workspace) DeleteEnvironment(ctx context.Context, appID, name string) error {
	panic("unbuilt")
}

// Overview has every journey's recent runs in an environment, or in all, and the daily cost.
func (w *Workspace) Overview(ctx context.Context, appID, environment string) (catalog.Overview, error) {
	panic("unbuilt")
}

// Entries lists journeys or skills.
func (w *Workspace) Entries(ctx context.Context, filter catalog.EntryFilter) (catalog.Paged[catalog.Listed], error) {
	panic("unbuilt")
}

// AllEntries returns every journey or every skill of an app, by name.
func (w *Workspace) AllEntries(ctx context.Context, appID string, kind catalog.Kind) ([]catalog.Entry, error) {
	panic("unbuilt")
}

// Tags lists the tags of an app's journeys.
func (w *Workspace) Tags(ctx context.Context, appID string) ([]string, error) { panic("unbuilt") }

// Entry reads a journey or skill.
func (w *Workspace) Entry(ctx context.Context, id string) (catalog.Listed, error) { panic("unbuilt") }

// CreateEntry stores a journey or skill, which may be empty. Left empty, path is made from its name.
func (w *Workspace) CreateEntry(ctx context.Context, appID string, kind catalog.Kind, path string, document catalog.Document, note string) (catalog.Entry, error) {
	panic("unbuilt")
}

// SaveEntry makes a revision, unless nothing changed. base is the revision that was edited: if it is
// not the current one, the error is a *catalog.Conflict. A skill's new name is written into its users.
func (w *Workspace) SaveEntry(ctx context.Context, id string, base int, document catalog.Document, note string) (catalog.Entry, error) {
	panic("unbuilt")
}

// DuplicateEntry stores a copy, with the recordings.
func (w *Workspace) DuplicateEntry(ctx context.Context, id string) (catalog.Entry, error) {
	panic("unbuilt")
}

// DeleteEntry keeps a journey's runs. A skill that is in use is refused.
func (w *Workspace) DeleteEntry(ctx context.Context, id string) error { panic("unbuilt") }

// ChangeEntries makes one change to several of an app's entries.
func (w *Workspace) ChangeEntries(ctx context.Context, appID string, bulk catalog.Bulk) error {
	panic("unbuilt")
}

// Revisions lists an entry's saves, the newest first.
func (w *Workspace) Revisions(ctx context.Context, id string, paging catalog.Paging) (catalog.Paged[catalog.Revision], error) {
	panic("unbuilt")
}

// Restore saves an earlier revision as the newest.
func (w *Workspace) Restore(ctx context.Context, id string, number int) (catalog.Entry, error) {
	panic("unbuilt")
}

// Read says how each row of a draft would be done. It stores nothing.
func (w *Workspace) Read(ctx context.Context, draft catalog.Draft) (catalog.Readings, error) {
	panic("unbuilt")
}

// Variables lists an app's variables and secrets, without the secrets' values.
func (w *Workspace) Variables(ctx context.Context, appID string) ([]catalog.Variable, error) {
	panic("unbuilt")
}

// SetVariable adds or replaces one. A secret with Unset is declared, keeping any value that it has.
func (w *Workspace) SetVariable(ctx context.Context, appID string, variable catalog.Variable) error {
	panic("unbuilt")
}

// DeleteVariable removes one.
func (w *Workspace) DeleteVariable(ctx context.Context, appID, environment, name string) error {
	panic("unbuilt")
}

// KeyFault says why the stored secrets cannot be read, and how to mend that. It is nil if they can.
func (w *Workspace) KeyFault(ctx context.Context) error { panic("unbuilt") }

// Files lists what an app's steps may upload.
func (w *Workspace) Files(ctx context.Context, appID string) ([]catalog.File, error) {
	panic("unbuilt")
}

// FileContent reads one of them.
func (w *Workspace) FileContent(ctx context.Context, appID, path string) ([]byte, error) {
	panic("unbuilt")
}

// PutFile adds or replaces one.
func (w *Workspace) PutFile(ctx context.Context, appID, path string, content []byte) error {
	panic("unbuilt")
}

// DeleteFile removes one.
func (w *Workspace) DeleteFile(ctx context.Context, appID, path string) error { panic("unbuilt") }

// Suites lists an app's suites by name or, given no app, those of all apps.
func (w *Workspace) Suites(ctx context.Context, appID string) ([]catalog.Suite, error) {
	panic("unbuilt")
}

// Suite reads one suite.
func (w *Workspace) Suite(ctx context.Context, id string) (catalog.Suite, error) { panic("unbuilt") }

// CreateSuite stores a suite.
func (w *Workspace) CreateSuite(ctx context.Context, appID string, fields catalog.SuiteFields) (catalog.Suite, error) {
	panic("unbuilt")
}

// SaveSuite replaces a suite's fields.
func (w *Workspace) SaveSuite(ctx context.Context, id string, fields catalog.SuiteFields) (catalog.Suite, error) {
	panic("unbuilt")
}

// DeleteSuite keeps the suite's journeys and runs.
func (w *Workspace) DeleteSuite(ctx context.Context, id string) error { panic("unbuilt") }

// NextTimes gives the coming times of a schedule that need not be saved.
func (w *Workspace) NextTimes(schedule, timezone string) ([]time.Time, error) { panic("unbuilt") }

// TakeDue returns the suites whose schedule has come due, each once however many of its times have
// passed, and moves their ScheduledSince. next is the earliest coming time, or zero.
func (w *Workspace) TakeDue(ctx context.Context) (due []catalog.Suite, next time.Time, err error) {
	panic("unbuilt")
}

// Select resolves a request and checks its options. It stores nothing.
func (w *Workspace) Select(ctx context.Context, request catalog.Request) (catalog.Selection, error) {
	panic("unbuilt")
}

// Expand makes a journey of a draft, whose skills are those of its app.
func (w *Workspace) Expand(ctx context.Context, draft catalog.Draft) (journey.Journey, error) {
	panic("unbuilt")
}

// Job makes a confined job, with the variables, secrets and files as they are now. Its recordings are
// stored under the journey's id, and left for the runner to load.
func (w *Workspace) Job(ctx context.Context, appID string, expanded journey.Journey, options catalog.RunOptions) (journey.Job, error) {
	panic("unbuilt")
}

// Model is the one that runs call now, or nil if there is none.
func (w *Workspace) Model(ctx context.Context) (llm.Model, error) { panic("unbuilt") }

// ModelState reads the model's settings.
func (w *Workspace) ModelState(ctx context.Context) (catalog.ModelState, error) { panic("unbuilt") }

// SaveModel stores the model's settings.
func (w *Workspace) SaveModel(ctx context.Context, settings catalog.ModelSettings) (catalog.ModelState, error) {
	panic("unbuilt")
}

// TryModel makes one small call with settings that need not be saved, and says in a sentence that it worked.
func (w *Workspace) TryModel(ctx context.Context, settings catalog.ModelSettings) (string, error) {
	panic("unbuilt")
}
