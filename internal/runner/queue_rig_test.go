package runner

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"approxima/internal/artifact"
	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/internal/live"
	"approxima/internal/workspace"
	"approxima/store"
)

// The steps of the bell's page. The last one waits until its run is stopped.
const (
	ringStep    = `Click "Ring"`
	comingStep  = `The page shows "Coming"`
	foreverStep = `The page shows "Never"`
)

// queueRig is a queue with a real browser, database and workspace, and a clock that the test sets.
type queueRig struct {
	*Queue
	t      *testing.T
	folder string
	clock  atomic.Pointer[time.Time]

	warningMutex sync.Mutex
	warnings     []string
}

// openQueue starts a server's parts in folder, short of serving.
func openQueue(t *testing.T, folder string, options Options) *queueRig {
	t.Helper()
	r := &queueRig{t: t, folder: folder}
	r.clock.Store(new(time.Date(2026, 3, 2, 10, 30, 0, 0, time.UTC)))
	var err error
	options.Store, err = store.Open(t.Context(), folder)
	must(t, err)
	options.Artifacts, err = artifact.Open(filepath.Join(folder, "artifacts"))
	must(t, err)
	options.Now = func() time.Time { return *r.clock.Load() }
	options.Warn = func(message string) {
		r.warningMutex.Lock()
		defer r.warningMutex.Unlock()
		r.warnings = append(r.warnings, message)
	}
	runner := New(options)
	t.Cleanup(func() {
		runner.Close()
		must(t, errors.Join(options.Store.Close(), options.Artifacts.Close()))
	})
	w := workspace.New(workspace.Options{Store: options.Store, Folder: folder, Now: options.Now, Defaults: journey.Job{Timeout: time.Minute}})
	r.Queue = NewQueue(runner, w, &live.Hub{})
	r.pulse, r.firstPause = 10*time.Millisecond, time.Millisecond
	must(t, r.Recover(t.Context()))
	return r
}

// serve returns the function that stops it, which the end of the test also does.
func (r *queueRig) serve() (stop func()) {
	ctx, cancel := context.WithCancel(r.t.Context())
	var serving sync.WaitGroup
	serving.Go(func() { r.Serve(ctx) })
	stop = func() { cancel(); serving.Wait() }
	r.t.Cleanup(stop)
	return stop
}

// bellApp stores an app whose page has a bell, and counts how often that is rung.
func (r *queueRig) bellApp(name string) (id string, rings *atomic.Int32) {
	rings = new(atomic.Int32)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if request.Method == http.MethodPost {
			rings.Add(1)
		}
		fmt.Fprint(w, `<!doctype html><label>Code <input></label><button onclick="fetch('/', {method: 'POST'}).then(() => this.after('Coming'))">Ring</button>`)
	}))
	r.t.Cleanup(server.Close)
	app, err := r.workspace.CreateApp(r.t.Context(), catalog.AppFields{Name: name, URL: server.URL})
	must(r.t, err)
	return app.ID, rings
}

func (r *queueRig) addJourney(appID, name string, steps ...string) catalog.Entry {
	r.t.Helper()
	document := catalog.Document{Name: name}
	for _, text := range steps {
		document.Steps = append(document.Steps, catalog.Step{Text: text})
	}
	entry, err := r.workspace.CreateEntry(r.t.Context(), appID, catalog.Journey, "", document, "")
	must(r.t, err)
	return entry
}

func (r *queueRig) enqueue(request catalog.Request) (catalog.Batch, []catalog.Run) {
	r.t.Helper()
	batch, err := r.Enqueue(r.t.Context(), request)
	must(r.t, err)
	return batch, r.runsOf(batch)
}

func (r *queueRig) runsOf(batch catalog.Batch) []catalog.Run {
	r.t.Helper()
	runs, err := r.store.BatchRuns(r.t.Context(), batch.ID)
	must(r.t, err)
	return runs
}

// watchUntil reads a stream from its beginning to the first update that is wanted, or else to its end.
func (r *queueRig) watchUntil(viewer *live.Viewer, wanted func(live.Update) bool) (all []live.Update, frames int) {
	r.t.Helper()
	ctx, cancel := context.WithTimeout(r.t.Context(), 2*time.Minute)
	defer cancel()
	for viewer != nil {
		updates, frame, err := viewer.Next(ctx)
		if errors.Is(err, io.EOF) {
			break
		}
		must(r.t, err)
		if frame != nil {
			frames++
		}
		for _, update := range updates {
			if all = append(all, update); wanted(update) {
				return all, frames
			}
		}
	}
	return all, frames
}

func isEnd(update live.Update) bool { return update.Kind == live.Ended }

func (r *queueRig) awaitStep(runID string, index int) {
	r.t.Helper()
	all, _ := r.watchUntil(r.hub.Watch(runID, 0), func(update live.Update) bool { return update.Kind == live.StepStarted && update.Index == index })
	if len(all) == 0 || isEnd(all[len(all)-1]) {
		r.t.Fatalf("the run never reached step %d: %+v", index, r.read(runID))
	}
}

func (r *queueRig) awaitEnd(runID string) catalog.Run {
	r.t.Helper()
	r.watchUntil(r.hub.Watch(runID, 0), isEnd)
	return r.read(runID)
}

func (r *queueRig) read(runID string) catalog.Run {
	r.t.Helper()
	run, err := r.Run(r.t.Context(), runID)
	must(r.t, err)
	return run
}

// want checks a run against such as "failed: passed failed skipped", and the start of its reason.
func (r *queueRig) want(run catalog.Run, statuses, reason string) {
	r.t.Helper()
	got := string(run.Status) + ":"
	for _, step := range run.Steps {
		got += " " + string(step.Status)
	}
	if got != statuses || !strings.HasPrefix(run.Reason, reason) {
		r.t.Errorf("%s is %q (%s), want %q (%s)", run.Name, got, run.Reason, statuses, reason)
	}
}

func (r *queueRig) wantBatch(id string, status journey.Status) catalog.Batch {
	r.t.Helper()
	batch, err := r.store.Batch(r.t.Context(), id)
	must(r.t, err)
	if batch.Status != status {
		r.t.Errorf("got %+v, want it %s", batch, status)
	}
	return batch
}

func (r *queueRig) wantRefused(err error, phrase string) {
	r.t.Helper()
	if !errors.As(err, new(catalog.Refused)) || !strings.Contains(err.Error(), phrase) {
		r.t.Errorf("got %v, want a refusal with %q", err, phrase)
	}
}

func (r *queueRig) eventually(what string, holds func() bool) {
	r.t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !holds(); <-time.After(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			r.t.Fatal("it never came about that " + what)
		}
	}
}

func (r *queueRig) warned(phrase string) bool {
	r.warningMutex.Lock()
	defer r.warningMutex.Unlock()
	return strings.Contains(strings.Join(r.warnings, "\n"), phrase)
}

// alter changes the database behind the store's back.
func (r *queueRig) alter(statement string) {
	r.t.Helper()
	db, err := sql.Open("sqlite", filepath.Join(r.folder, "approxima.db")+"?_pragma=busy_timeout(10000)")
	must(r.t, err)
	_, err = db.ExecContext(r.t.Context(), statement)
	must(r.t, errors.Join(err, db.Close()))
}
