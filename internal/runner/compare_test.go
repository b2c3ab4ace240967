package runner

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"approxima/internal/catalog"
	"approxima/internal/journey"
)

// describe gives such as "Call v1" for an arm, "Call" for a real run, and "nothing".
func (r *pairRig) describe(taken *ticket) string {
	if taken == nil {
		return "nothing"
	}
	run := r.read(taken.id)
	if run.Pairing == nil {
		return run.Name
	}
	return run.Name + " " + run.Pairing.Version
}

func (r *pairRig) wantStart(want string) *ticket {
	r.t.Helper()
	taken := r.start()
	if got := r.describe(taken); got != want {
		r.t.Fatalf("a free worker took %s, want %s", got, want)
	}
	return taken
}

func TestVersionsTakeTurnsToGoFirstAlsoAfterARestart(t *testing.T) {
	t.Parallel()
	r := openPairs(t, Options{})
	r.addJourney(r.app, "X", soundStep)
	r.addJourney(r.app, "Y", soundStep)
	r.addJourney(r.app, "Literal", ringStep)
	comparison := r.compare(catalog.ComparisonRequest{Repeats: 2})
	if comparison.Planned != 4 || len(comparison.LeftOut) != 1 || !strings.HasPrefix(comparison.LeftOut[0], "Literal: All of its steps") {
		t.Errorf("got %+v", comparison)
	}
	for _, r := range []*pairRig{r, {queueRig: openQueue(t, r.folder, Options{})}} {
		for _, want := range []string{"X v1", "X eager", "Y eager", "Y v1", "X eager", "X v1", "Y v1", "Y eager"} {
			delete(r.taken, r.wantStart(want).id)
		}
	}
}

func TestArmsYieldToRealRuns(t *testing.T) {
	t.Parallel()
	r := openPairs(t, Options{Workers: 3})
	x, y, z := r.addJourney(r.app, "X", soundStep), r.addJourney(r.app, "Y", soundStep), r.addJourney(r.app, "Z", soundStep)
	r.capacity = 2
	r.compare(catalog.ComparisonRequest{})
	queue := func(entry catalog.Entry) catalog.Run {
		_, runs := r.enqueue(catalog.Request{JourneyIDs: []string{entry.ID}})
		return r.read(runs[0].ID)
	}
	if run := queue(x); run.Waiting != waitingText(0) {
		t.Errorf("the real run is %q", run.Waiting)
	}
	realX := r.wantStart("X")
	armY := r.wantStart("Y eager")
	armZ := r.wantStart("Z v1")
	delete(r.taken, realX.id)
	// The last worker is kept for real runs.
	r.wantStart("nothing")

	r.capacity = 10
	queue(y)
	delete(r.taken, armZ.id)
	// While the real run waits for its journey's arm, no other arm starts, but other real runs do.
	r.wantStart("nothing")
	queue(z)
	r.wantStart("Z")
	delete(r.taken, armY.id)
	r.wantStart("Y")
	r.wantStart("X v1")
	r.wantStart("nothing")
}

func TestAnAgentThatPassesEverythingLosesAComparison(t *testing.T) {
	t.Parallel()
	r := openPairs(t, Options{Workers: 3})
	for i := range 6 {
		r.add(catalog.Document{Name: fmt.Sprint("Pay ", i), Steps: []catalog.Step{{Text: brokenStep}}, ShouldFail: true})
	}
	r.compare(catalog.ComparisonRequest{})
	if open, _ := r.latest(); !strings.HasPrefix(open.Result.Conclusion, "Nothing can be concluded until") {
		t.Errorf("before the start: %s", open.Result.Conclusion)
	}
	r.serve()
	r.eventually("it finished", func() bool { return r.comparisons()[0].Status == catalog.ComparisonFinished })
	comparison, _ := r.latest()
	differing, err := r.store.Pairs(t.Context(), comparison.ID, true, catalog.Paging{})
	must(t, err)
	if result := comparison.Result; result.Winner != "a" || result.BothPassed+result.OnlyAPassed > 0 || result.FalsePasses.B != 6 || differing.Total != 6 {
		t.Errorf("got %+v", result)
	}
}

func TestAComparisonStopsAtTheCostLimit(t *testing.T) {
	t.Parallel()
	r := openPairs(t, Options{BatchCostLimit: 0.01})
	r.addJourney(r.app, "Pay", ringStep, brokenStep)
	r.compare(catalog.ComparisonRequest{Repeats: 3})
	r.drain()
	if comparison, _ := r.latest(); comparison.Dropped["The comparison had spent the $0.01 of --run-cost-limit."] != 3 || r.rings.Load() != 1 {
		t.Errorf("got %+v after %d rings", comparison, r.rings.Load())
	}
}

func TestArmsOutliveACrash(t *testing.T) {
	t.Parallel()
	r := openPairs(t, Options{})
	r.addJourney(r.app, "Call", soundStep)
	r.compare(catalog.ComparisonRequest{})
	must(t, r.store.ClaimArm(t.Context(), r.start().id, nil, r.now()))

	r = &pairRig{queueRig: openQueue(t, r.folder, Options{}), app: r.app}
	r.drain()
	comparison, pairs := r.latest()
	r.want(r.read(pairs[0].A.RunID), "indeterminate: skipped", crashedReason)
	r.want(r.read(pairs[0].B.RunID), "passed: passed", "")
	if comparison.Status != catalog.ComparisonFinished || comparison.Result.NoVerdict.OnlyA != 1 || comparison.Result.Pairs != 0 {
		t.Errorf("got %+v with %+v", comparison, comparison.Result)
	}
}

func TestCancellingAComparisonAndDeletingItsApp(t *testing.T) {
	t.Parallel()
	r, ctx := openPairs(t, Options{}), t.Context()
	r.addJourney(r.app, "Wait", foreverStep, soundStep)
	r.serve()
	underWay := func() catalog.PairedRuns {
		r.compare(catalog.ComparisonRequest{Repeats: 2})
		_, pairs := r.latest()
		r.awaitStep(pairs[0].A.RunID, 0)
		return pairs[0]
	}
	underWay()
	must(t, r.CancelComparison(ctx, r.comparisons()[0].ID))
	if c, pairs := r.latest(); c.Status != catalog.ComparisonCancelled || !strings.Contains(c.Result.Conclusion, "cancelled") || pairs[0].A.Status != journey.Cancelled {
		t.Errorf("got %+v with %+v", c, pairs)
	}

	pair := underWay()
	must(t, r.DeleteApp(ctx, r.app))
	if _, err := r.Run(ctx, pair.A.RunID); !errors.Is(err, catalog.ErrNotFound) || len(r.comparisons()) > 0 || len(r.warnings) > 0 {
		t.Errorf("its run gives %v, with the warnings %q", err, r.warnings)
	}
}
