package notify

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"time"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/internal/workspace"
	"approxima/store"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// rig is a notifier on a database and a clock of its own.
type rig struct {
	*Notifier
	t      *testing.T
	folder string
	w      *workspace.Workspace
	app    catalog.App
	clock  time.Time
	log    bytes.Buffer
}

func newRig(t *testing.T) *rig {
	t.Parallel()
	return openRig(t)
}

func openRig(t *testing.T) *rig {
	r := &rig{t: t, folder: t.TempDir(), clock: time.Date(2026, 3, 2, 6, 0, 0, 0, time.UTC)}
	r.restart()
	t.Cleanup(func() { must(t, r.store.Close()) })
	var err error
	r.app, err = r.w.CreateApp(t.Context(), catalog.AppFields{Name: "Shop", URL: "http://shop.example"})
	must(t, err)
	return r
}

func (r *rig) restart() {
	if r.Notifier != nil {
		must(r.t, r.store.Close())
	}
	s, err := store.Open(r.t.Context(), r.folder)
	must(r.t, err)
	now := func() time.Time { return r.clock }
	r.w = workspace.New(workspace.Options{Store: s, Folder: r.folder, Now: now})
	r.Notifier = New(Options{Workspace: r.w, URL: "https://qa.example/", Now: now, Log: slog.New(slog.NewTextHandler(&r.log, nil))})
}

func (r *rig) suite(name string, notify ...catalog.Notification) catalog.Suite {
	r.t.Helper()
	suite, err := r.w.CreateSuite(r.t.Context(), r.app.ID, catalog.SuiteFields{Name: name, Notify: notify})
	must(r.t, err)
	return suite
}

// runsOf has a journey for each letter: Passed, Failed, Indeterminate, Cancelled, Skipped, Queued, or in lower case quarantined.
func runsOf(letters string) []store.NewRun {
	statuses := map[rune]journey.Status{
		'P': journey.Passed, 'F': journey.Failed, 'f': journey.Failed, 'I': journey.Indeterminate, 'C': journey.Cancelled, 'S': journey.Skipped, 'Q': journey.Queued,
	}
	var runs []store.NewRun
	for i, letter := range letters {
		result := journey.Result{ID: catalog.NewID(), Name: fmt.Sprint("Journey ", i), Status: statuses[letter], Quarantined: letter == 'f', LeftOut: letter == 'S'}
		if result.Status == journey.Failed {
			result.Reason = "Step 2: the total was 12"
			result.Steps = []journey.StepResult{{Text: "Reload", Status: journey.Passed}, {Text: "The total is 10", Status: journey.Failed}}
		}
		runs = append(runs, store.NewRun{Run: catalog.Run{Result: result, JourneyID: fmt.Sprint(i)}})
	}
	return runs
}

func (r *rig) batchOf(suite catalog.Suite) catalog.Batch {
	r.clock = r.clock.Add(time.Millisecond)
	return catalog.Batch{
		ID: catalog.NewID(), AppID: r.app.ID, SuiteID: suite.ID, Name: suite.Name, Trigger: catalog.OnSchedule, Status: journey.Skipped,
		Options: catalog.RunOptions{Environment: "default"}, CreatedAt: r.clock,
	}
}

func (r *rig) ran(suite catalog.Suite, runs []store.NewRun) catalog.Batch {
	batch := r.batchOf(suite)
	must(r.t, r.store.AddBatch(r.t.Context(), batch, runs))
	return batch
}

// work does all that is due, as Serve would.
func (r *rig) work() {
	r.t.Helper()
	must(r.t, r.settleEnded(r.t.Context()))
	for more := true; more; {
		must(r.t, r.sendDue(r.t.Context()))
		r.sending.Wait()
		select {
		case <-r.woken:
		default:
			more = false
		}
	}
}

// deliveries has the oldest first.
func (r *rig) deliveries(suite catalog.Suite) []catalog.Delivery {
	page, err := r.store.Deliveries(r.t.Context(), catalog.DeliveryFilter{SuiteID: suite.ID, Paging: catalog.Paging{PerPage: catalog.MaxPageSize}})
	must(r.t, err)
	slices.Reverse(page.Items)
	return page.Items
}

const hookPath = "/services/T0/hush_hush"

type posted struct {
	payload
	header http.Header
	body   []byte
}

// receiver is a webhook's other end.
type receiver struct {
	address string
	mutex   sync.Mutex
	posts   []posted
}

// receive has answer reply to each request, which it is given the number of, from 1.
func receive(t *testing.T, answer func(w http.ResponseWriter, number int)) *receiver {
	r := &receiver{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		post := posted{header: request.Header}
		post.body, _ = io.ReadAll(request.Body)
		if err := json.Unmarshal(post.body, &post.payload); err != nil || request.URL.Path != hookPath {
			t.Errorf("%s got %s: %v", request.URL, post.body, err)
		}
		r.mutex.Lock()
		r.posts = append(r.posts, post)
		number := len(r.posts)
		r.mutex.Unlock()
		if answer != nil {
			answer(w, number)
		}
	}))
	t.Cleanup(server.Close)
	r.address = server.URL + hookPath
	return r
}

func (r *receiver) got() []posted {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return slices.Clone(r.posts)
}
