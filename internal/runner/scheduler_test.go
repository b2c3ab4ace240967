package runner

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"approxima/internal/catalog"
	"approxima/internal/journey"
)

func (r *queueRig) hourlySuite(appID string, tags ...string) catalog.Suite {
	r.t.Helper()
	suite, err := r.workspace.CreateSuite(r.t.Context(), appID, catalog.SuiteFields{Name: fmt.Sprint("Hourly", tags), Tags: tags, Schedule: "@hourly"})
	must(r.t, err)
	return suite
}

func (r *queueRig) pass(duration time.Duration) { r.clock.Store(new(r.now().Add(duration))) }

// tick lets time pass and the scheduler look once.
func (r *queueRig) tick(duration time.Duration) {
	r.t.Helper()
	r.pass(duration)
	_, err := r.startDue(r.t.Context())
	must(r.t, err)
}

func (r *queueRig) batchesOf(suite catalog.Suite) []catalog.Batch {
	r.t.Helper()
	page, err := r.store.Batches(r.t.Context(), catalog.BatchFilter{SuiteID: suite.ID})
	must(r.t, err)
	return page.Items
}

// wantHistory takes the starts of "status: reason", the newest first.
func (r *queueRig) wantHistory(suite catalog.Suite, want ...string) {
	r.t.Helper()
	if got := r.batchesOf(suite); !slices.EqualFunc(got, want, func(batch catalog.Batch, start string) bool {
		return strings.HasPrefix(fmt.Sprint(batch.Status, ": ", batch.Reason), start) && batch.Trigger == catalog.OnSchedule && batch.Options.Environment != ""
	}) {
		r.t.Fatalf("got %+v\nwant %q", got, want)
	}
}

func TestASuiteRunsOnceAfterALongSleep(t *testing.T) {
	r := openQueue(t, t.TempDir(), Options{})
	app, rings := r.bellApp("Bell")
	r.addJourney(app, "Ring", ringStep, comingStep)
	suite := r.hourlySuite(app)
	r.serve()
	r.pass(72 * time.Hour)
	r.eventually("the suite started", func() bool { return len(r.batchesOf(suite)) > 0 })
	r.awaitEnd(r.runsOf(r.batchesOf(suite)[0])[0].ID)
	r.wantHistory(suite, "passed")
	if rings.Load() != 1 {
		t.Errorf("the bell rang %d times", rings.Load())
	}
}

func TestASuiteThatIsStillGoingIsNotPiledUp(t *testing.T) {
	r := openQueue(t, t.TempDir(), Options{})
	app, _ := r.bellApp("Bell")
	r.addJourney(app, "Ring", ringStep)
	suite := r.hourlySuite(app)
	r.tick(time.Minute)
	r.wantHistory(suite)
	for range 4 {
		r.tick(time.Hour)
	}
	skips := "skipped: " + catalog.OverlapReason + " This happened 3 times"
	r.wantHistory(suite, skips, "queued")
	must(t, r.CancelBatch(t.Context(), r.batchesOf(suite)[1].ID))
	r.tick(time.Hour)
	r.tick(time.Hour)
	r.wantHistory(suite, "skipped: "+catalog.OverlapReason, "queued", skips, "cancelled")

	again, err := r.AgainBatch(t.Context(), r.batchesOf(suite)[0].ID, false)
	if err != nil || again.SuiteID != suite.ID || again.Counts[journey.Queued] != 1 {
		t.Errorf("running the skipped one again gave %+v and %v", again, err)
	}
}

func TestASuiteThatCannotRunSaysWhyAndHoldsUpNoOther(t *testing.T) {
	r := openQueue(t, t.TempDir(), Options{})
	bare, _ := r.bellApp("Bare")
	r.addJourney(bare, "Empty")
	busy, _ := r.bellApp("Busy")
	r.addJourney(busy, "Ring", ringStep)
	r.capacity = 0
	tooLarge, allEmpty, noneTagged := r.hourlySuite(busy), r.hourlySuite(bare), r.hourlySuite(bare, "smoke")
	r.tick(time.Hour)
	r.wantHistory(tooLarge, "indeterminate: The suite could not start: The queue is full")
	r.wantHistory(allEmpty, "skipped: Nothing is left to run")
	r.wantHistory(noneTagged, "skipped: The suite holds no journeys")
}

func TestADueTimeIsKeptUntilItsBatchIsStored(t *testing.T) {
	r := openQueue(t, t.TempDir(), Options{})
	app, _ := r.bellApp("Bell")
	r.addJourney(app, "Ring", ringStep)
	suite := r.hourlySuite(app)
	r.alter(`CREATE TRIGGER refuse BEFORE INSERT ON batches BEGIN SELECT raise(ABORT, 'disk full'); END`)
	r.pass(time.Hour)
	if _, err := r.startDue(t.Context()); err == nil {
		t.Fatal("the batch was stored")
	}
	r.alter(`DROP TRIGGER refuse`)
	r.tick(0)
	r.wantHistory(suite, "queued")
}
