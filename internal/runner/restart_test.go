//go:build unix

package runner

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"approxima/browser"
	"approxima/internal/catalog"
	"approxima/internal/journey"
)

// mortalBrowser returns the options of a real browser, and a function that kills the one that was last started with them.
func mortalBrowser(t *testing.T) (browser.Options, func()) {
	program, err := browser.Find(os.Getenv("APPROXIMA_BROWSER"))
	must(t, err)
	launcher := filepath.Join(t.TempDir(), "browser")
	must(t, os.WriteFile(launcher, fmt.Appendf(nil, "#!/bin/sh\necho $$ > \"$0.pid\"\nexec '%s' \"$@\"\n", program), 0o700))
	return browser.Options{Path: launcher}, func() {
		text, _ := os.ReadFile(launcher + ".pid")
		if group, err := strconv.Atoi(strings.TrimSpace(string(text))); err == nil {
			_ = syscall.Kill(-group, syscall.SIGKILL)
		}
	}
}

func TestOnlyACrashBeforeTheFirstActionIsRetried(t *testing.T) {
	options, kill := mortalBrowser(t)
	var fatalVisits, visits, rings atomic.Int32
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		switch {
		case request.Method == http.MethodPost:
			if rings.Add(1) > 1 {
				kill()
			}
		case request.URL.Path == "/" && visits.Add(1) <= fatalVisits.Load():
			kill()
		}
		fmt.Fprint(w, `<!doctype html><button onclick="fetch('/', {method: 'POST'}).then(() => this.after('Coming'))">Ring</button>`)
	}))
	defer site.Close()
	r := openQueue(t, t.TempDir(), Options{Browser: options})
	app, err := r.workspace.CreateApp(t.Context(), catalog.AppFields{Name: "Bell", URL: site.URL})
	must(t, err)
	r.addJourney(app.ID, "Ring", ringStep, comingStep)
	r.serve()
	for _, c := range []struct {
		fatalVisits, visits, rings int32
		status                     journey.Status
	}{{1, 2, 1, journey.Passed}, {9, 1 + mostRestarts, 1, journey.Indeterminate}, {0, 1, 2, journey.Indeterminate}} {
		visits.Store(0)
		fatalVisits.Store(c.fatalVisits)
		_, runs := r.enqueue(catalog.Request{AppID: app.ID})
		if run := r.awaitEnd(runs[0].ID); run.Status != c.status || visits.Load() != c.visits || rings.Load() != c.rings {
			t.Errorf("%s (%s) after %d visits and %d rings, want %+v", run.Status, run.Reason, visits.Load(), rings.Load(), c)
		}
	}
}

func TestARunThatHadNotActedOutlastsThreeCrashesOfTheServer(t *testing.T) {
	r := openQueue(t, t.TempDir(), Options{})
	app, _ := r.bellApp("Bell")
	r.addJourney(app, "Ring", comingStep, ringStep)
	_, runs := r.enqueue(catalog.Request{AppID: app})
	for range 1 + mostRestarts {
		r.want(r.read(runs[0].ID), "queued: queued queued", "")
		_, err := r.store.ClaimRun(t.Context(), runs[0].ID, r.now())
		must(t, err)
		must(t, r.store.EndStep(t.Context(), runs[0].ID, 0, journey.StepResult{Text: comingStep, Status: journey.Passed}))
		r = openQueue(t, r.folder, Options{})
	}
	r.want(r.read(runs[0].ID), "indeterminate: passed skipped", crashedReason)
}

func TestAnActionThatCannotBeRecordedIsNotDone(t *testing.T) {
	r := openQueue(t, t.TempDir(), Options{})
	app, rings := r.bellApp("Bell")
	r.addJourney(app, "Ring", ringStep)
	r.alter(`CREATE TRIGGER refuse BEFORE UPDATE OF acted ON open_runs WHEN NEW.acted BEGIN SELECT raise(ABORT, 'disk full'); END`)
	_, runs := r.enqueue(catalog.Request{AppID: app})
	r.serve()
	if r.want(r.awaitEnd(runs[0].ID), "indeterminate: indeterminate", errUnrecorded.Error()); rings.Load() != 0 {
		t.Error("the bell rang")
	}
}
