package workspace

import (
	"errors"
	"reflect"
	"strings"
	"testing"
	"time"

	"approxima/internal/artifact"
	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/store"
)

// bench is a workspace with one app, whose environment variables and clock a test may set.
type bench struct {
	*Workspace
	t     *testing.T
	app   string
	env   map[string]string
	clock time.Time
}

func newBench(t *testing.T) *bench {
	t.Helper()
	t.Parallel()
	folder := t.TempDir()
	s, artifacts := got(store.Open(t.Context(), folder))(t), got(artifact.Open(t.TempDir()))(t)
	t.Cleanup(func() { must(t, errors.Join(s.Close(), artifacts.Close())) })
	b := &bench{t: t, env: map[string]string{}, clock: time.Date(2026, 1, 5, 12, 0, 0, 0, time.UTC)}
	b.Workspace = New(Options{
		Store: s, Folder: folder, Artifacts: artifacts,
		Getenv: func(name string) string { return b.env[name] }, Now: func() time.Time { return b.clock },
	})
	b.app = got(b.CreateApp(t.Context(), catalog.AppFields{Name: "Shop", URL: "https://shop.test"}))(t).ID
	return b
}

// document makes a skill of each step that begins with "@".
func document(name string, steps ...string) catalog.Document {
	d := catalog.Document{Name: name}
	for _, text := range steps {
		step := catalog.Step{Text: text}
		if skill, ok := strings.CutPrefix(text, "@"); ok {
			step = catalog.Step{Skill: skill}
		}
		d.Steps = append(d.Steps, step)
	}
	return d
}

func (b *bench) create(kind catalog.Kind, d catalog.Document) catalog.Entry {
	b.t.Helper()
	return got(b.CreateEntry(b.t.Context(), b.app, kind, "", d, ""))(b.t)
}

func (b *bench) journey(name string, steps ...string) catalog.Entry {
	b.t.Helper()
	return b.create(catalog.Journey, document(name, steps...))
}

func (b *bench) skill(name string, steps ...string) catalog.Entry {
	b.t.Helper()
	return b.create(catalog.Skill, document(name, steps...))
}

func (b *bench) set(variables ...catalog.Variable) {
	b.t.Helper()
	for _, variable := range variables {
		must(b.t, b.SetVariable(b.t.Context(), b.app, variable))
	}
}

func (b *bench) addStaging() {
	b.t.Helper()
	got(b.SaveEnvironment(b.t.Context(), b.app, "", catalog.Environment{Name: "staging", URL: "https://staging.test"}, false))(b.t)
}

func (b *bench) selected(entry catalog.Entry) catalog.Selected {
	b.t.Helper()
	return got(b.Select(b.t.Context(), catalog.Request{JourneyIDs: []string{entry.ID}}))(b.t).Journeys[0]
}

func (b *bench) jobOf(options catalog.RunOptions, steps ...string) (journey.Job, error) {
	b.t.Helper()
	expanded := got(b.Expand(b.t.Context(), catalog.Draft{AppID: b.app, Document: document("Draft", steps...)}))(b.t)
	return b.Job(b.t.Context(), b.app, expanded, options)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func got[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		must(t, err)
		return value
	}
}

func errorOf[T any](_ T, err error) error { return err }

func equal[T any](t *testing.T, have, want T) {
	t.Helper()
	if !reflect.DeepEqual(have, want) {
		t.Errorf("have %+v\nwant %+v", have, want)
	}
}

func holds(t *testing.T, text, part string) {
	t.Helper()
	if !strings.Contains(text, part) {
		t.Errorf("%q does not hold %q", text, part)
	}
}

func invalid(t *testing.T, err error, field, part string) {
	t.Helper()
	if fields, _ := errors.AsType[catalog.Invalid](err); fields[field] == "" || !strings.Contains(fields[field], part) {
		t.Errorf("have %v, want %s to be invalid with %q", err, field, part)
	}
}

func refused(t *testing.T, err error, part string) {
	t.Helper()
	if reason, ok := errors.AsType[catalog.Refused](err); !ok || !strings.Contains(string(reason), part) {
		t.Errorf("have %v, want a refusal with %q", err, part)
	}
}

func notFound(t *testing.T, err error) {
	t.Helper()
	if !errors.Is(err, catalog.ErrNotFound) {
		t.Errorf("have %v, want ErrNotFound", err)
	}
}

func TestAtomicallyKeepsAllOrNothing(t *testing.T) {
	b, ctx, failure := newBench(t), t.Context(), errors.New("stop")
	err := b.Atomically(ctx, func(w *Workspace) error {
		entry := got(w.CreateEntry(ctx, b.app, catalog.Journey, "", document("Buy"), ""))(t)
		got(w.Entry(ctx, entry.ID))(t)
		notFound(t, errorOf(b.Entry(ctx, entry.ID)))
		return failure
	})
	equal(t, err, failure)
	equal(t, len(got(b.AllEntries(ctx, b.app, catalog.Journey))(t)), 0)
}

// queue stores a run of entry that has yet to start, and returns its id.
func (b *bench) queue(entry catalog.Entry) string {
	b.t.Helper()
	b.clock = b.clock.Add(time.Second)
	batch := catalog.Batch{ID: catalog.NewID(), AppID: b.app, Options: catalog.RunOptions{Environment: "default"}, CreatedAt: b.clock}
	run := catalog.Run{Result: journey.Result{ID: catalog.NewID(), Status: journey.Queued}, JourneyID: entry.ID, Revision: entry.Revision}
	must(b.t, b.store.AddBatches(b.t.Context(), func(yield func(catalog.Batch, []store.NewRun) bool) { yield(batch, []store.NewRun{{Run: run}}) }))
	return run.ID
}

func (b *bench) finish(run string, status journey.Status) {
	b.t.Helper()
	got(b.store.ClaimRun(b.t.Context(), run, b.clock))(b.t)
	must(b.t, b.store.FinishRun(b.t.Context(), journey.Result{ID: run, Status: status}, b.clock))
}
