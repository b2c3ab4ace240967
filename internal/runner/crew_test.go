package runner

import (
	"errors"
	"net/smtp"
	"strings"
	"testing"

	"approxima/internal/catalog"
	"approxima/internal/inbox"
	"approxima/internal/journey"
	"approxima/internal/live"
	"approxima/internal/llm"
	"approxima/internal/workspace"
)

func (r *queueRig) runOne(appID, name string) catalog.Run {
	r.t.Helper()
	_, runs := r.enqueue(catalog.Request{JourneyIDs: []string{r.addJourney(appID, name, ringStep, comingStep).ID}})
	return runs[0]
}

func (r *queueRig) awaitWaiting(run catalog.Run, text string) {
	r.t.Helper()
	r.eventually(run.Name+" is "+text, func() bool { return r.read(run.ID).Waiting == text })
}

func TestALostWorkerCostsARunItsVerdictOnlyOnceItHasActed(t *testing.T) {
	t.Parallel()
	c := newMemoryCrew(t, map[string]int{"": 1})
	r := openQueue(t, t.TempDir(), Options{Crew: c})
	app, _ := r.bellApp("Bell")
	r.serve()

	run := r.runOne(app, "Lost, then stopped, then passed")
	lost := c.next(run)
	lost.step(0)
	c.lose(lost)
	stopped := c.next(run)
	if lost.act() == nil {
		t.Error("a worker was let act under a lease that it had lost")
	}
	c.holder(run.ID).stop()
	<-stopped.ctx.Done()
	last := c.next(run)
	must(t, last.act())
	last.Emit(journey.ConsoleLine{Text: "typed " + pin})
	last.Redactor.Add("PIN", pin)
	last.result.Steps[1].Text += pin
	last.pass()
	run = r.awaitEnd(run.ID)
	r.want(run, "passed: passed passed", "")
	log, err := r.runner.options.Artifacts.Read(run.ConsoleLog)
	if key := run.Steps[0].Evidence[0].Picture; key != run.ID+"/3-0001.jpg" || err != nil || !strings.Contains(string(log), "typed $PIN") {
		t.Errorf("got the picture %s and the log %s, %v", key, log, err)
	}
	c.mutex.Lock()
	if strings.Contains(c.streamed.String(), pin) {
		t.Errorf("a secret was stored in %s", &c.streamed)
	}
	c.mutex.Unlock()
	r.eventually("both outcomes are let go", func() bool { return c.stored.Load() == 2 })

	run = r.runOne(app, "Lost after acting")
	acted := c.next(run)
	must(t, acted.act())
	acted.step(0)
	acted.Emit(journey.StepEnded{Index: 0, Result: journey.StepResult{Status: journey.Passed, Evidence: []journey.Evidence{{Before: ringStep, Picture: "never sent"}}}})
	acted.Emit(journey.StepStarted{Index: 1, Text: comingStep})
	c.lose(acted)
	run = r.awaitEnd(run.ID)
	r.want(run, "indeterminate: passed indeterminate", `The worker "otter" was lost after this run had begun to act`)
	if evidence := run.Steps[0].Evidence[0]; evidence.Before != run.ID+"/0001.jpg" || evidence.Picture != "" {
		t.Errorf("it names other pictures than the one that came: %+v", evidence)
	}

	run = r.runOne(app, "Always lost")
	for range 1 + mostRestarts {
		c.lose(c.next(run))
	}
	r.want(r.awaitEnd(run.ID), "indeterminate: skipped skipped", `The worker "otter" was lost before the first action (after 3 restarts)`)

	run = r.runOne(app, "Passed without its steps")
	c.next(run).end(journey.Passed, "")
	r.want(r.awaitEnd(run.ID), "indeterminate: skipped skipped", `What the worker "otter" sent back is no verdict`)

	run = r.runOne(app, "Cancelled")
	c.next(run)
	must(t, r.Cancel(t.Context(), run.ID))
	r.want(r.read(run.ID), "cancelled: skipped skipped", cancelledReason)
}

func TestARunWaitsForItsLabelAndHoldsUpNoOther(t *testing.T) {
	t.Parallel()
	c := newMemoryCrew(t, nil)
	r := openPairs(t, Options{Crew: c})
	far, err := r.workspace.CreateApp(t.Context(), catalog.AppFields{Name: "Far", URL: "http://127.0.0.1:1", WorkerLabel: new("eu")})
	must(t, err)
	r.serve()
	first, second, near := r.runOne(far.ID, "First"), r.runOne(far.ID, "Second"), r.runOne(r.app, "Near")
	r.awaitWaiting(near, "Waiting for a worker (none is connected)")

	c.setSlots(map[string]int{"": 1})
	c.next(near).pass()
	r.awaitEnd(near.ID)
	r.awaitWaiting(first, `Waiting for a worker with the label "eu" (none is connected)`)
	must(t, r.workspace.DeleteEntry(t.Context(), near.JourneyID))
	r.addJourney(r.app, "Compared", soundStep)
	r.compare(catalog.ComparisonRequest{Repeats: 1})
	for range 2 {
		c.next(catalog.Run{}).pass()
	}
	r.eventually("the pair has ended", func() bool {
		open, err := r.store.OpenArms(t.Context())
		return err == nil && len(open) == 0
	})

	c.setSlots(map[string]int{"": 3, "eu": 1})
	going := c.next(first)
	r.awaitWaiting(second, `Waiting for a worker with the label "eu" (all are busy)`)
	r.alter(`UPDATE apps SET worker_label = ''`)
	c.setSlots(map[string]int{"": 3, "eu": 1})
	c.next(second).pass()

	going.Emit(journey.Framed{JPEG: []byte("unwatched")})
	viewer := r.hub.Watch(first.ID, 0)
	_, unwatched := r.watchUntil(viewer, func(update live.Update) bool { return update.Kind == live.Started })
	going.Emit(journey.Framed{JPEG: []byte("watched")})
	going.pass()
	if _, watched := r.watchUntil(viewer, isEnd); unwatched != 0 || watched != 1 {
		t.Errorf("got %d frames before anyone watched, and %d after", unwatched, watched)
	}
}

func TestARunWhoseWorkersAreGoneFollowsANewLabel(t *testing.T) {
	t.Parallel()
	c := newMemoryCrew(t, map[string]int{"": 2, "eu": 1})
	r := openQueue(t, t.TempDir(), Options{Crew: c})
	app, _ := r.bellApp("Bell")
	r.alter(`UPDATE apps SET worker_label = 'eu'`)
	r.serve()
	run := r.runOne(app, "Stranded")
	lost := c.next(run)
	c.setSlots(map[string]int{"": 1, "us": 1})
	c.lose(lost)
	r.watchUntil(r.hub.Watch(run.ID, 0), func(update live.Update) bool { return update.Text == workerText("eu") })
	r.alter(`UPDATE apps SET worker_label = 'us'`)
	c.next(run).pass()
	r.want(r.awaitEnd(run.ID), "passed: passed passed", "")
	c.next(r.runOne(app, "Next")).pass()
}

func TestACancelledRunDoesNotActThoughTheWordIsLate(t *testing.T) {
	t.Parallel()
	c := newMemoryCrew(t, map[string]int{"": 1})
	r := openQueue(t, t.TempDir(), Options{Crew: c})
	app, _ := r.bellApp("Bell")
	r.serve()
	run := r.runOne(app, "Cancelled")
	p := c.next(run)
	c.holder(run.ID).isCutOff.Store(true)
	r.mutex.Lock()
	r.taken[run.ID].stop(errCancelled)
	r.mutex.Unlock()
	if err := p.Permit(); err != nil || p.ctx.Err() == nil {
		t.Fatalf("it may not clean up, or has not been stopped: %v", err)
	}
	r.want(r.awaitEnd(run.ID), "cancelled: skipped skipped", cancelledReason)
}

func TestAnOutcomeThatCannotBeStoredIsLetGo(t *testing.T) {
	t.Parallel()
	c := newMemoryCrew(t, map[string]int{"": 1})
	r := openQueue(t, t.TempDir(), Options{Crew: c})
	app, _ := r.bellApp("Bell")
	r.alter(`CREATE TRIGGER full BEFORE UPDATE ON runs WHEN new.status = 'passed' BEGIN SELECT raise(ABORT, 'full'); END`)
	r.serve()
	run := r.runOne(app, "Unstorable")
	c.next(run).pass()
	r.want(r.awaitEnd(run.ID), "indeterminate: passed passed", "The run could not be stored")
	r.eventually("the outcome is let go", func() bool { return c.stored.Load() == 1 })
}

func TestAGoalIsExploredAndValidatedOnWorkers(t *testing.T) {
	t.Parallel()
	c := newMemoryCrew(t, map[string]int{"": 1})
	r := openQueue(t, t.TempDir(), Options{Crew: c})
	app, _ := r.bellApp("Bell")
	goal, err := r.workspace.CreateEntry(t.Context(), app, catalog.Journey, "", catalog.Document{Name: "A", Goal: "Call someone"}, "")
	must(t, err)
	r.serve()
	_, runs := r.enqueue(catalog.Request{AppID: app})
	found := journey.Journey{Steps: []journey.Step{{Text: soundStep}, {Text: comingStep}}}
	ring := journey.Recording{Key: found.RecordingKeys()[0], Step: soundStep, Plan: journey.Plan{{Kind: journey.Click, Target: &journey.Target{Name: "Ring"}}}}
	exploring := c.next(runs[0])
	exploring.result.Discovery = &journey.Discovery{Steps: found.Steps, Recordings: []journey.Recording{ring}}
	exploring.pass()

	validating := c.next(catalog.Run{})
	if job := validating.job; !job.Validating || job.Recordings[ring.Key].Step != soundStep {
		t.Errorf("the validation's job is %+v", job)
	}
	validating.pass()
	r.want(r.awaitEnd(validating.job.ID), "passed: passed passed", "")
	if saved, err := r.store.Entry(t.Context(), goal.ID); err != nil || len(saved.Steps) != 2 {
		t.Errorf("the journey is %+v, %v", saved.Document, err)
	}
}

func TestTheNextServerTakesUpItsLeases(t *testing.T) {
	t.Parallel()
	c, folder := newMemoryCrew(t, map[string]int{"": 4}), t.TempDir()
	r := openQueue(t, folder, Options{Crew: c})
	app, _ := r.bellApp("Bell")
	_, err := r.workspace.CreateCredential(t.Context(), app, catalog.CredentialFields{Name: "customer", Username: "ada", Password: "lamp-oil-77", MaxSessions: 1})
	must(t, err)
	stop := r.serve()
	_, runs := r.enqueue(catalog.Request{AppID: app, JourneyIDs: r.addJourneysAs(app, "customer", []string{soundStep, comingStep}, "A", "B")})
	first := c.next(runs[0])
	first.Emit(journey.SignedIn{Login: loginNumbered(1)})
	must(t, first.act())
	first.step(0)
	doomed := r.runOne(app, "Lost while the server was away")
	lost := c.next(doomed)
	must(t, lost.act())
	lost.step(0)
	hasty, err := r.workspace.CreateEntry(t.Context(), app, catalog.Journey, "", catalog.Document{Name: "Hasty", Steps: sentenceSteps(ringStep)}, "")
	must(t, err)
	_, unserved := r.enqueue(catalog.Request{JourneyIDs: []string{hasty.ID}})
	waiting := c.next(unserved[0])
	stop()

	c.lose(lost)
	c.holder(waiting.job.ID).stop()
	r = openQueue(t, folder, Options{Crew: c})
	r.serve()
	r.want(r.awaitEnd(doomed.ID), "indeterminate: passed skipped", `The worker "otter" was lost after`)
	c.next(unserved[0]).pass()
	r.want(r.awaitEnd(unserved[0].ID), "passed: passed", "")

	r.awaitWaiting(runs[1], `Waiting for the credential "customer" (1 of 1 sessions in use)`)
	key := first.job.Journey.RecordingKeysOn(false)[0]
	first.Emit(journey.Recorded{Made: []journey.Recording{{Key: key, Step: soundStep}}})
	first.pass()
	r.want(r.awaitEnd(runs[0].ID), "passed: passed passed", "")
	if recordings, err := r.store.Recordings(t.Context(), runs[0].JourneyID); err != nil || recordings[key].Step != soundStep {
		t.Errorf("got the recordings %v, %v", recordings, err)
	}

	expired := c.next(runs[1])
	if expired.job.Login == nil || !workspace.SameLogin(*expired.job.Login, loginNumbered(1)) {
		t.Fatalf("it has the login %v, and not the one that a worker made", expired.job.Login)
	}
	expired.Emit(journey.LoginExpired{})
	expired.end(journey.Indeterminate, "It has expired")
	renewing := c.next(runs[1])
	if renewing.job.Login != nil {
		t.Error("an expired login was used again")
	}
	renewing.pass()
	r.want(r.awaitEnd(runs[1].ID), "passed: passed passed", "")
}

func TestTheNextServerGetsTheVerdictOfARunThatItCouldNotStart(t *testing.T) {
	t.Parallel()
	c, folder := newMemoryCrew(t, map[string]int{"": 2}), t.TempDir()
	r := openQueue(t, folder, Options{Crew: c})
	app, _ := r.bellApp("Bell")
	stop := r.serve()
	going := r.runOne(app, "Going")
	acting := c.next(going)
	must(t, acting.act())
	doomed := r.runOne(app, "Lost before its first action")
	lost := c.next(doomed)
	stop()

	r.alter(`UPDATE batches SET options = json_set(options, '$.environment', 'deleted')`)
	c.lose(lost)
	r = openQueue(t, folder, Options{Crew: c})
	r.serve()
	r.want(r.awaitEnd(doomed.ID), "indeterminate: skipped skipped", "The run could not start")
	acting.pass()
	r.want(r.awaitEnd(going.ID), "passed: passed passed", "")
}

func TestTheServerCallsTheModelWithinTheBatchsBudget(t *testing.T) {
	t.Parallel()
	c := newMemoryCrew(t, map[string]int{"": 1})
	r := openPairs(t, Options{Crew: c, BatchCostLimit: 0.005})
	r.serve()
	run := r.runOne(r.app, "Modelled")
	p := c.next(run)
	input := llm.Input{Parts: []llm.Part{{Text: "Go on"}}}
	reply, err := p.Model.Start("system", nil).Send(t.Context(), input)
	if err != nil || p.Model.Name() != "local/fake" || len(reply.Calls) != 1 || reply.Usage.Cost != 0.01 {
		t.Errorf("%s gave %+v, %v", p.Model.Name(), reply, err)
	}
	_, err = p.Model.Start("system", nil).Send(t.Context(), input)
	if refusal, is := errors.AsType[*llm.Error](err); !is || refusal.Kind != llm.Capped || !strings.Contains(refusal.Message, "--run-cost-limit") {
		t.Errorf("past the budget it gave %v", err)
	}
	must(t, p.act())
	c.lose(p)
	if run = r.awaitEnd(run.ID); run.ModelCalls != 1 || run.Usage.CostUSD != 0.01 {
		t.Errorf("a lost run has spent %+v in %d calls", run.Usage, run.ModelCalls)
	}
}

func TestWorkersReadTheMailThatTheServerCatches(t *testing.T) {
	t.Parallel()
	catcher, err := inbox.Listen("localhost:0")
	must(t, err)
	defer catcher.Close()
	c := newMemoryCrew(t, map[string]int{"": 2})
	r := openQueue(t, t.TempDir(), Options{Crew: c})
	r.workspace = workspace.New(workspace.Options{Store: r.store, Folder: r.folder, Defaults: journey.Job{Inbox: "localhost:0"}})
	app, _ := r.bellApp("Bell")
	stop := r.serve()
	watchOf := func(name string) *inbox.Watch {
		p := c.next(r.runOne(app, name))
		watch, err := inbox.OpenThrough(t.Context(), p.Inbox, p.job.Inbox, false)
		must(t, err)
		return watch
	}
	one, other := watchOf("One"), watchOf("Other")
	must(t, smtp.SendMail(catcher.Address, nil, "shop@example.test", []string{"ada@example.test"}, []byte("Subject: Hello\r\n\r\nText")))
	if messages, err := one.New(t.Context(), "ada@example.test"); err != nil || len(messages) != 1 || messages[0].Subject != "Hello" {
		t.Errorf("got %+v, %v", messages, err)
	}
	if _, err := other.New(t.Context(), "ada@example.test"); err == nil || !strings.Contains(err.Error(), "another journey reads") {
		t.Errorf("two workers read one recipient's mail, and got %v", err)
	}
	stop()
	next := openQueue(t, r.folder, Options{Crew: c})
	next.workspace = r.workspace
	next.serve()
	if _, err := one.New(t.Context(), "bob@example.test"); err == nil || !strings.Contains(err.Error(), "may have missed") {
		t.Errorf("after a restart it got %v", err)
	}
}
