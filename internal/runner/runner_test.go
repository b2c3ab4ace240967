package runner

import (
	"bytes"
	"context"
	"fmt"
	"image/jpeg"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"approxima/agent"
	"approxima/browser"
	"approxima/internal/artifact"
	"approxima/internal/journey"
	"approxima/store"
)

// rig is a runner with a real browser, database and app.
type rig struct {
	*Runner
	app string

	mutex    sync.Mutex
	warnings []string
}

func newRig(t *testing.T, options Options) *rig {
	t.Helper()
	app := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<!doctype html><button onclick="console.log('rung'); this.after('Coming')">Ring</button>`)
	}))
	t.Cleanup(app.Close)
	r := &rig{app: app.URL}
	folder := t.TempDir()
	var err error
	options.Store, err = store.Open(t.Context(), folder)
	must(t, err)
	options.Artifacts, err = artifact.Open(filepath.Join(folder, "artifacts"))
	must(t, err)
	options.Owner = func(j journey.Journey) string { return j.Name }
	options.Warn = func(message string) {
		r.mutex.Lock()
		defer r.mutex.Unlock()
		r.warnings = append(r.warnings, message)
	}
	r.Runner = New(options)
	t.Cleanup(func() {
		r.Close()
		must(t, options.Store.Close())
		must(t, options.Artifacts.Close())
	})
	return r
}

// jobs makes a journey for each text, named by it, that rings and then expects it.
func (r *rig) jobs(texts ...string) []journey.Job {
	var jobs []journey.Job
	for _, text := range texts {
		steps := []journey.Step{{Text: `Click "Ring"`}, {Text: "The page shows " + journey.Quote(text)}}
		jobs = append(jobs, journey.Job{Journey: journey.Journey{Name: text, Steps: steps}, BaseURL: r.app, Timeout: 3 * time.Second})
	}
	return jobs
}

func unwatched(int, journey.Event) {}

func wantStatuses(t *testing.T, results []journey.Result, want ...journey.Status) {
	t.Helper()
	if !slices.EqualFunc(results, want, func(result journey.Result, status journey.Status) bool { return result.Status == status }) {
		t.Fatalf("got %+v\nwant %v", results, want)
	}
}

func TestRunsAreReportedInOrderAndKept(t *testing.T) {
	r := newRig(t, Options{Workers: 2})
	events := make([][]journey.Event, 3)
	results := r.Run(t.Context(), r.jobs("Gone", "Coming", "Coming"), func(index int, event journey.Event) {
		events[index] = append(events[index], event)
	})
	wantStatuses(t, results, journey.Failed, journey.Passed, journey.Passed)
	for i, result := range results {
		first, last := events[i][0], events[i][len(events[i])-1]
		if first != (journey.Started{Name: result.Name, Steps: 2}) || !reflect.DeepEqual(last, journey.Ended{Result: result}) {
			t.Errorf("events run from %+v to %+v", first, last)
		}
		kept, err := r.options.Store.Run(t.Context(), result.ID)
		must(t, err)
		if fmt.Sprint(kept) != fmt.Sprint(result) {
			t.Errorf("kept %+v\nwant %+v", kept, result)
		}
	}

	read := func(key string) []byte {
		content, err := r.options.Artifacts.Read(key)
		must(t, err)
		return content
	}
	failed := results[0]
	for _, key := range []string{failed.Screenshot, failed.Steps[0].Evidence[0].Picture} {
		_, err := jpeg.DecodeConfig(bytes.NewReader(read(key)))
		must(t, err)
	}
	if console, network := read(failed.ConsoleLog), read(failed.NetworkLog); !bytes.Contains(console, []byte("rung")) || !bytes.Contains(network, []byte(r.app)) {
		t.Errorf("the logs hold %s and %s", console, network)
	}
}

func TestExactlyWorkersJourneysRunAtOnce(t *testing.T) {
	r := newRig(t, Options{Workers: 2})
	var mutex sync.Mutex
	started, running, most := 0, 0, 0
	together := make(chan struct{})
	results := r.Run(t.Context(), r.jobs("Coming", "Coming", "Coming", "Coming"), func(_ int, event journey.Event) {
		mutex.Lock()
		switch event.(type) {
		case journey.Started:
			started, running, most = started+1, running+1, max(most, running+1)
			if started == 2 {
				close(together)
			}
		case journey.Ended:
			running--
		}
		mutex.Unlock()
		select {
		case <-together:
		case <-time.After(time.Minute):
			t.Error("the first journey was left alone")
		}
	})
	if most != 2 || journey.Overall(results) != journey.Passed {
		t.Errorf("%d ran at once, giving %+v", most, results)
	}
}

func TestAPanicCostsOnlyItsJourneyTheVerdict(t *testing.T) {
	r := newRig(t, Options{Workers: 1})
	r.runAgent = func(ctx context.Context, job journey.Job, page agent.Page, options agent.Options) journey.Result {
		if job.Journey.Name == "Broken" {
			job.Journey.Steps = job.Journey.Steps[:1]
			defer panic("out of range")
		}
		return agent.Run(ctx, job, page, options)
	}
	results := r.Run(t.Context(), r.jobs("Broken", "Coming"), unwatched)
	wantStatuses(t, results, journey.Indeterminate, journey.Passed)
	if broken := results[0]; !strings.Contains(broken.Reason, "out of range") ||
		broken.Steps[0].Status != journey.Passed || broken.Steps[1].Status != journey.Skipped {
		t.Errorf("got %+v", broken)
	}
	if len(r.warnings) != 1 || !strings.Contains(r.warnings[0], "runner_test.go") {
		t.Errorf("warned %q, want the stack", r.warnings)
	}
}

func TestABrokenStoreKeepsTheVerdict(t *testing.T) {
	r := newRig(t, Options{})
	must(t, r.options.Store.Close())
	wantStatuses(t, r.Run(t.Context(), r.jobs("Coming"), unwatched), journey.Passed)
	if len(r.warnings) < 2 || !strings.Contains(r.warnings[0], "stored recordings") || !strings.Contains(r.warnings[1], "run history") {
		t.Errorf("warned %q", r.warnings)
	}
}

func TestCancellingSkipsWhatHasNotStartedAndKeepsAll(t *testing.T) {
	r := newRig(t, Options{Workers: 1})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	results := r.Run(ctx, r.jobs("Gone", "Coming"), func(_ int, event journey.Event) {
		if step, ok := event.(journey.StepStarted); ok && step.Index == 1 {
			cancel()
		}
	})
	wantStatuses(t, results, journey.Indeterminate, journey.Skipped)
	for _, result := range results {
		_, err := r.options.Store.Run(t.Context(), result.ID)
		must(t, err)
	}
}

func TestAMissingBrowserGivesNoVerdict(t *testing.T) {
	missing := filepath.Join(t.TempDir(), "none")
	r := newRig(t, Options{Browser: browser.Options{Path: missing}})
	results := r.Run(t.Context(), r.jobs("Coming"), unwatched)
	wantStatuses(t, results, journey.Indeterminate)
	if !strings.Contains(results[0].Reason, missing) {
		t.Errorf("the reason is %q", results[0].Reason)
	}
}
