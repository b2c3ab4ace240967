// Package workspace is what a server stores, behind its rules: it validates every
// change to apps, journeys, skills, variables and suites, and makes jobs of them.
// Its errors for users are catalog's Invalid, Refused, Conflict and ErrNotFound.
package workspace

import (
	"context"
	"time"

	"approxima/internal/artifact"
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
	// Artifacts holds the pictures and logs of runs, which go when their app does.
	Artifacts *artifact.Folder
	// Getenv reads the secrets' key and the providers' keys. Left out, no variable is set.
	Getenv func(string) string
	// Model is what the server's flags say, which outranks the saved settings when its Model is set.
	Model llm.Config
	// Mail is what MailFlags gave, which outranks the saved settings.
	Mail catalog.MailSettings
	// Defaults are what the server's flags say of every job: Timeout, Mode, Strict,
	// AllowedHosts, Variables, Secrets, and the journey's Device and Limits.
	Defaults journey.Job
	// DailyCostLimit, in US dollars, outranks the saved cap if it is set.
	DailyCostLimit float64
	// Now is the clock. Left out, it is time.Now.
	Now func() time.Time
}

// Workspace is safe for concurrent use.
type Workspace struct {
	options Options
	store   *store.Store
}

// New reads and writes nothing yet.
func New(options Options) *Workspace {
	if options.Getenv == nil {
		options.Getenv = func(string) string { return "" }
	}
	if options.Now == nil {
		options.Now = time.Now
	}
	return &Workspace{options, options.Store}
}

// Atomically keeps all that work changes through its workspace, or none of it if it returns an error.
// Other writers wait meanwhile, so work must change nothing through another workspace or store.
func (w *Workspace) Atomically(ctx context.Context, work func(*Workspace) error) error {
	return w.store.Atomically(ctx, func(s *store.Store) error { return work(&Workspace{w.options, s}) })
}

// Store is the database, inside Atomically its transaction.
func (w *Workspace) Store() *store.Store { return w.store }

// changing is Atomically for work that has a result.
func changing[T any](ctx context.Context, w *Workspace, work func(*Workspace) (T, error)) (T, error) {
	return within(ctx, w, w.store.Atomically, work)
}

// viewing lets work read the database as it is at one moment.
func viewing[T any](ctx context.Context, w *Workspace, work func(*Workspace) (T, error)) (T, error) {
	return within(ctx, w, w.store.Snapshot, work)
}

func within[T any](ctx context.Context, w *Workspace, transact func(context.Context, func(*store.Store) error) error, work func(*Workspace) (T, error)) (T, error) {
	var result, none T
	err := transact(ctx, func(s *store.Store) (err error) {
		result, err = work(&Workspace{w.options, s})
		return err
	})
	if err != nil {
		return none, err
	}
	return result, nil
}

// now is as precise as a time that was stored and read back.
func (w *Workspace) now() time.Time { return w.options.Now().UTC().Truncate(time.Millisecond) }
