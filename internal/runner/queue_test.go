package runner

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"

	"approxima/agent"
	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/internal/live"
)

func TestAQueuedRunIsWatchedAndStoredAsItWasQueued(t *testing.T) {
	r := openQueue(t, t.TempDir(), Options{})
	app, _ := r.bellApp("Bell")
	must(t, r.workspace.SetVariable(t.Context(), app, catalog.Variable{Name: "PIN", Value: pin, Secret: true}))
	entry := r.addJourney(app, "A ring", `Type $PIN into "Code"`, ringStep, comingStep)
	r.addJourney(app, "B empty")
	batch, runs := r.enqueue(catalog.Request{AppID: app})
	r.wantBatch(batch.ID, journey.Queued)
	r.want(r.read(runs[0].ID), "queued: queued queued queued", "")
	r.want(r.read(runs[1].ID), "skipped:", "It is empty")
	entry.Steps = []catalog.Step{{Text: foreverStep}}
	_, err := r.workspace.SaveEntry(t.Context(), entry.ID, entry.Revision, entry.Document, "")
	must(t, err)

	viewer := r.hub.Watch(runs[0].ID, 0)
	r.serve()
	updates, frames := r.watchUntil(viewer, isEnd)
	run := r.read(runs[0].ID)
	r.want(run, "passed: passed passed passed", "")
	r.wantBatch(batch.ID, journey.Passed)
	for _, kind := range []live.Kind{live.Waiting, live.Started, live.StepStarted, live.Caption, live.Target, live.Evidence, live.StepEnded} {
		if !slices.ContainsFunc(updates, func(update live.Update) bool { return update.Kind == kind }) {
			t.Errorf("no update was of the kind %s", kind)
		}
	}
	told, err := json.Marshal([]any{updates, run})
	must(t, err)
	if frames == 0 || run.Revision != 1 || strings.Contains(string(told), pin) {
		t.Errorf("%d frames came, with %s", frames, told)
	}
	for _, key := range []string{run.Steps[1].Evidence[0].Before, run.Steps[1].Evidence[0].Picture} {
		if _, err := r.runner.options.Artifacts.Read(key); err != nil || !strings.HasPrefix(key, run.ID+"/") {
			t.Errorf("the picture %q: %v", key, err)
		}
	}
}

func TestWhatCannotRunIsSettledAtOnce(t *testing.T) {
	r := openQueue(t, t.TempDir(), Options{})
	app, _ := r.bellApp("Bell")
	_, err := r.Enqueue(t.Context(), catalog.Request{AppID: app})
	r.wantRefused(err, "No journey is selected")

	r.addJourney(app, "Empty")
	if batch, runs := r.enqueue(catalog.Request{AppID: app}); batch.Status != journey.Skipped || batch.Reason == "" || !runs[0].LeftOut {
		t.Errorf("got %+v with %+v", batch, runs)
	}
	r.addJourney(app, "Faulty", `Type $UNKNOWN into "Code"`)
	if batch, runs := r.enqueue(catalog.Request{AppID: app}); batch.Status != journey.Indeterminate || !strings.Contains(runs[1].Reason, "UNKNOWN") {
		t.Errorf("got %+v with %+v", batch, runs)
	}

	r.capacity = 1
	r.addJourney(app, "Ring", ringStep)
	first, _ := r.enqueue(catalog.Request{AppID: app})
	_, err = r.Enqueue(t.Context(), catalog.Request{AppID: app})
	r.wantRefused(err, "The queue is full")
	must(t, r.CancelBatch(t.Context(), first.ID))
	r.enqueue(catalog.Request{AppID: app})
}

func TestCancellingEndsQueuedAndRunningRuns(t *testing.T) {
	r := openQueue(t, t.TempDir(), Options{Workers: 1})
	app, rings := r.bellApp("Bell")
	for _, name := range []string{"A", "B", "C"} {
		r.addJourney(app, name, ringStep, foreverStep, comingStep)
	}
	batch, runs := r.enqueue(catalog.Request{AppID: app})
	r.serve()
	r.awaitStep(runs[0].ID, 1)
	r.want(r.read(runs[0].ID), "running: passed running queued", "")
	if waiting := r.read(runs[2].ID).Waiting; waiting != "Waiting for a browser (1 ahead)" {
		t.Errorf("the last says %q", waiting)
	}

	viewer := r.hub.Watch(runs[1].ID, 0)
	must(t, r.Cancel(t.Context(), runs[1].ID))
	r.want(r.read(runs[1].ID), "cancelled: skipped skipped skipped", cancelledReason)
	if updates, _ := r.watchUntil(viewer, isEnd); updates[len(updates)-1].Status != journey.Cancelled {
		t.Errorf("its viewer was told %+v", updates)
	}
	r.wantRefused(r.Cancel(t.Context(), runs[1].ID), "already ended")
	if err := r.Cancel(t.Context(), "unknown"); !errors.Is(err, catalog.ErrNotFound) {
		t.Errorf("cancelling an unknown run gave %v", err)
	}

	must(t, r.CancelBatch(t.Context(), batch.ID))
	r.want(r.read(runs[0].ID), "cancelled: passed indeterminate skipped", cancelledReason)
	r.want(r.read(runs[2].ID), "cancelled: skipped skipped skipped", cancelledReason)
	r.wantBatch(batch.ID, journey.Cancelled)
	if rings.Load() != 1 || r.hub.Watch(runs[0].ID, 0) != nil {
		t.Errorf("the bell rang %d times, or a stream is still open", rings.Load())
	}
}

func TestRecordingsBelongToTheJourneyAndNeedAPass(t *testing.T) {
	r := openQueue(t, t.TempDir(), Options{})
	app, _ := r.bellApp("Bell")
	entry := r.addJourney(app, "Ring", ringStep)
	given, proceed := make(chan int), make(chan bool)
	r.runner.runAgent = func(ctx context.Context, job journey.Job, _ agent.Page, options agent.Options) journey.Result {
		options.Emit(made(typing(job.Journey.RecordingKeys()[0], "one")))
		given <- len(job.Recordings)
		select {
		case <-proceed:
		case <-ctx.Done():
		}
		return journey.Unstarted(job.Journey, journey.Passed, "")
	}
	r.serve()
	for i, turn := range []struct {
		cancel, fresh bool
		given         int
	}{{cancel: true}, {}, {given: 1}, {fresh: true}} {
		_, runs := r.enqueue(catalog.Request{AppID: app, RunOptions: catalog.RunOptions{Fresh: turn.fresh}})
		if got := <-given; got != turn.given {
			t.Errorf("run %d was given %d recordings", i, got)
		}
		if turn.cancel {
			must(t, r.Cancel(t.Context(), runs[0].ID))
		} else {
			proceed <- true
			r.awaitEnd(runs[0].ID)
		}
	}
	stored, err := r.store.Recordings(t.Context(), entry.ID)
	if err != nil || len(stored) != 1 {
		t.Errorf("the journey has %v (%v)", stored, err)
	}
}

func TestAStoppedServerLeavesItsQueueForTheNext(t *testing.T) {
	r := openQueue(t, t.TempDir(), Options{Workers: 1})
	app, _ := r.bellApp("Bell")
	r.addJourney(app, "A", ringStep, foreverStep)
	r.addJourney(app, "B", ringStep)
	_, runs := r.enqueue(catalog.Request{AppID: app})
	stop := r.serve()
	r.awaitStep(runs[0].ID, 1)
	stop()
	r.want(r.read(runs[0].ID), "indeterminate: passed indeterminate", "The server was stopped")
	r.want(r.read(runs[1].ID), "queued: queued", "")
}

func TestAfterAKillOnlyQueuedRunsRun(t *testing.T) {
	if folder := os.Getenv("QUEUE_TEST_FOLDER"); folder != "" {
		openQueue(t, folder, Options{Workers: 1}).Serve(t.Context())
	}
	before := openQueue(t, t.TempDir(), Options{})
	app, rings := before.bellApp("Bell")
	before.addJourney(app, "A", ringStep, foreverStep, comingStep)
	before.addJourney(app, "B", ringStep, comingStep)
	batch, runs := before.enqueue(catalog.Request{AppID: app})
	must(t, before.store.SaveRun(t.Context(), journey.Result{ID: "local", Status: journey.Passed}))

	self, err := os.Executable()
	must(t, err)
	server := exec.CommandContext(t.Context(), self, "-test.run=^"+t.Name()+"$")
	server.Env = append(os.Environ(), "QUEUE_TEST_FOLDER="+before.folder)
	must(t, server.Start())
	before.eventually("the second step began", func() bool { return before.read(runs[0].ID).Steps[1].Status == journey.Running })
	must(t, server.Process.Kill())
	_ = server.Wait() // It reports the kill.

	after := openQueue(t, before.folder, Options{})
	after.want(after.read(runs[0].ID), "indeterminate: passed indeterminate skipped", crashedReason)
	after.want(after.read("local"), "passed:", "")
	after.serve()
	after.want(after.awaitEnd(runs[1].ID), "passed: passed passed", "")
	after.wantBatch(batch.ID, journey.Indeterminate)
	if rings.Load() != 2 {
		t.Errorf("the bell rang %d times, want once for each run", rings.Load())
	}
}

func TestAResultIsStoredBeforeItIsTold(t *testing.T) {
	r := openQueue(t, t.TempDir(), Options{})
	app, _ := r.bellApp("Bell")
	r.addJourney(app, "Ring", ringStep)
	_, runs := r.enqueue(catalog.Request{AppID: app})
	first, warn := runs[0].ID, r.runner.options.Warn
	mend := sync.OnceFunc(func() {
		if r.hub.Watch(first, 0) == nil {
			t.Error("the stream ended before its run was stored")
		}
		r.alter(`DROP TRIGGER refuse`)
	})
	r.runner.options.Warn = func(message string) {
		if warn(message); strings.HasSuffix(message, "(try 3)") {
			mend()
		}
	}
	r.alter(`CREATE TRIGGER refuse BEFORE DELETE ON open_runs BEGIN SELECT raise(ABORT, 'disk full'); END`)
	r.serve()
	r.want(r.awaitEnd(first), "passed: passed", "")
	if !r.warned("disk full") {
		t.Error("the cause was not logged")
	}

	r.alter(`CREATE TRIGGER refuse BEFORE UPDATE ON runs WHEN NEW.status = 'passed' BEGIN SELECT raise(ABORT, 'too large'); END`)
	_, runs = r.enqueue(catalog.Request{AppID: app})
	r.want(r.awaitEnd(runs[0].ID), "indeterminate: passed", "The run could not be stored")
}

func TestABatchSharesItsBudgetAndTheModelOfTheMoment(t *testing.T) {
	r := openQueue(t, t.TempDir(), Options{Workers: 1, BatchCostLimit: 0.5})
	app, _ := r.bellApp("Bell")
	r.addJourney(app, "A", "Do whatever a curious visitor would")
	one := []string{r.addJourney(app, "B", "Do whatever a curious visitor would").ID}
	first, _ := r.enqueue(catalog.Request{AppID: app})
	second, _ := r.enqueue(catalog.Request{AppID: app, JourneyIDs: one})
	offline, _ := r.enqueue(catalog.Request{AppID: app, JourneyIDs: one, RunOptions: catalog.RunOptions{Mode: journey.ModeOffline}})
	provider := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, `{"choices": [{"message": {"role": "assistant", "content": "Hm."}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 1000000}}`)
	}))
	defer provider.Close()
	_, err := r.workspace.SaveModel(t.Context(), catalog.ModelSettings{Model: "local/musing", URL: provider.URL, Price: "1/1/1"})
	must(t, err)
	r.serve()
	for id, dollars := range map[string]float64{first.ID: 1, second.ID: 1, offline.ID: 0} {
		for _, run := range r.runsOf(catalog.Batch{ID: id}) {
			r.awaitEnd(run.ID)
		}
		if batch := r.wantBatch(id, journey.Indeterminate); batch.CostUSD != dollars {
			t.Errorf("a batch spent $%g, want $%g: %+v", batch.CostUSD, dollars, r.runsOf(batch))
		}
	}
}

func TestRunningAgain(t *testing.T) {
	r := openQueue(t, t.TempDir(), Options{})
	ctx := t.Context()
	app, _ := r.bellApp("Bell")
	kept, gone := r.addJourney(app, "A", ringStep), r.addJourney(app, "B", ringStep)
	r.addJourney(app, "C empty")
	batch, runs := r.enqueue(catalog.Request{AppID: app, RunOptions: catalog.RunOptions{Strict: true}})
	_, err := r.AgainBatch(ctx, batch.ID, true)
	r.wantRefused(err, "nothing to run again")
	must(t, r.CancelBatch(ctx, batch.ID))
	must(t, r.workspace.DeleteEntry(ctx, gone.ID))
	kept.Name = "A renamed"
	_, err = r.workspace.SaveEntry(ctx, kept.ID, kept.Revision, kept.Document, "")
	must(t, err)

	for want, again := range map[string]func() (catalog.Batch, error){
		"A renamed":          func() (catalog.Batch, error) { return r.Again(ctx, runs[0].ID) },
		"A renamed, C empty": func() (catalog.Batch, error) { return r.AgainBatch(ctx, batch.ID, false) },
		"A renamed, ":        func() (catalog.Batch, error) { return r.AgainBatch(ctx, batch.ID, true) },
	} {
		repeated, err := again()
		must(t, err)
		var names []string
		for _, run := range r.runsOf(repeated) {
			names = append(names, run.Name)
		}
		if strings.Join(names, ", ") != strings.TrimSuffix(want, ", ") || !repeated.Options.Strict {
			t.Errorf("got %q with %+v, want %s", names, repeated.Options, want)
		}
	}
	_, err = r.Again(ctx, runs[1].ID)
	r.wantRefused(err, "has been deleted")
	must(t, r.store.SaveRun(ctx, journey.Result{ID: "local", Status: journey.Passed}))
	_, err = r.Again(ctx, "local")
	r.wantRefused(err, "command line")
}

func TestARequestsValueForASecretIsUsedAndNeverStoredPlain(t *testing.T) {
	r := openQueue(t, t.TempDir(), Options{})
	app, _ := r.bellApp("Bell")
	must(t, r.workspace.SetVariable(t.Context(), app, catalog.Variable{Name: "PIN", Value: "the stored one", Secret: true}))
	r.addJourney(app, "Type", `Type $PIN into "Code"`)
	given := make(chan map[string]string, 2)
	r.runner.runAgent = func(ctx context.Context, job journey.Job, page agent.Page, options agent.Options) journey.Result {
		given <- job.Variables
		return agent.Run(ctx, job, page, options)
	}
	r.serve()
	batch, runs := r.enqueue(catalog.Request{AppID: app, RunOptions: catalog.RunOptions{Variables: map[string]string{"PIN": pin, "ADMIN_PASSWORD": pin, "CITY": "Oslo"}}})
	again, err := r.Again(t.Context(), runs[0].ID)
	must(t, err)
	for _, batch := range []catalog.Batch{batch, again} {
		r.want(r.awaitEnd(r.runsOf(batch)[0].ID), "passed: passed", "")
		if variables := <-given; variables["PIN"] != pin || variables["CITY"] != "Oslo" || fmt.Sprint(batch.Options.Variables) != "map[CITY:Oslo]" {
			t.Errorf("the run had %v, and its batch shows %v", variables, batch.Options.Variables)
		}
	}
	for _, name := range []string{"approxima.db", "approxima.db-wal"} {
		if content, err := os.ReadFile(r.folder + "/" + name); err != nil || strings.Contains(string(content), pin) {
			t.Errorf("%s holds the secret, or cannot be read: %v", name, err)
		}
	}
}
