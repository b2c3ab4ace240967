package notify

import (
	"cmp"
	"strings"
	"testing"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/store"
)

func emailOn(when string) catalog.Notification {
	return catalog.Notification{When: when, Email: []string{cmp.Or(when, "failure") + "@shop.example"}}
}

func TestWhoHearsOfEachRun(t *testing.T) {
	r := newRig(t)
	suite := r.suite("Nightly", emailOn(catalog.Always), emailOn(""), emailOn(catalog.OnChange), emailOn(catalog.Always))
	preview := func(b *catalog.Batch, _ []store.NewRun) { b.Options.URL = "http://pull.example" }
	unstarted := func(status journey.Status, reason string) func(*catalog.Batch, []store.NewRun) {
		return func(b *catalog.Batch, _ []store.NewRun) { b.Status, b.Reason = status, reason }
	}
	seen := 0
	for _, night := range []struct {
		what, runs    string
		vary          func(*catalog.Batch, []store.NewRun)
		verdict, told string
	}{
		{"a first pass", "PPS", nil, "Passed", "always"},
		{"a failure", "FPS", nil, "Failed", "always failure change"},
		{"the same failure", "FPS", nil, "Failed", "always failure"},
		{"a preview that passes", "PPS", preview, "Passed", "always"},
		{"a preview that fails", "FFS", preview, "Failed", "always failure"},
		{"a part", "P", func(b *catalog.Batch, _ []store.NewRun) { b.Partial = true }, "Passed", "always"},
		{"another environment", "PP", func(b *catalog.Batch, _ []store.NewRun) { b.Options.Environment = "live" }, "Passed", "always"},
		{"a cancelled run", "PC", nil, "Cancelled", "always"},
		{"the same failure after all those", "FPS", nil, "Failed", "always failure"},
		{"a second failure, with the first cancelled", "CF", nil, "Failed", "always failure change"},
		{"both", "FF", nil, "Failed", "always failure"},
		{"one quarantined", "fF", nil, "Failed", "always failure"},
		{"only the quarantined", "f", nil, "Passed", "always"},
		{"a recovery", "fP", nil, "Recovered", "always change"},
		{"a pass on a retry", "PFP", func(_ *catalog.Batch, runs []store.NewRun) {
			runs[2].JourneyID, runs[2].RetryOf, runs[2].Attempt = runs[1].JourneyID, runs[1].ID, 2
		}, "Passed", "always"},
		{"an overlap", "", unstarted(journey.Skipped, catalog.OverlapReason), "Did not run", "always failure"},
		{"more of the overlap", "", unstarted(journey.Skipped, catalog.OverlapReason), "", ""},
		{"no start", "", unstarted(journey.Indeterminate, "No key."), "No verdict", "always failure change"},
		{"no start again", "", unstarted(journey.Indeterminate, "No key."), "No verdict", "always failure"},
		{"nothing to run", "SS", nil, "Did not run", "always failure change"},
		{"no verdict", "IP", nil, "No verdict", "always failure change"},
	} {
		batch, runs := r.batchOf(suite), runsOf(night.runs)
		if night.vary != nil {
			night.vary(&batch, runs)
		}
		if len(runs) == 0 {
			must(t, r.store.AddUnstartedBatch(t.Context(), batch))
		} else {
			must(t, r.store.AddBatch(t.Context(), batch, runs))
		}
		must(t, r.settleEnded(t.Context()))
		var told []string
		verdict := ""
		for _, delivery := range r.deliveries(suite)[seen:] {
			told = append(told, strings.TrimSuffix(delivery.To, "@shop.example"))
			verdict, _, _ = strings.Cut(delivery.Subject, ":")
		}
		if seen += len(told); strings.Join(told, " ") != night.told || verdict != night.verdict {
			t.Errorf("%s: %q went to %q, want %q to %q", night.what, verdict, told, night.verdict, night.told)
		}
	}
}

func TestABatchIsToldOnceAcrossRestartsAndGoesWithItsOwners(t *testing.T) {
	r, hook := newRig(t), receive(t, nil)
	suite := r.suite("Nightly")
	r.ran(suite, runsOf("FF"))
	suite.Notify = []catalog.Notification{{When: catalog.OnChange, Webhook: hook.address}}
	_, err := r.w.SaveSuite(t.Context(), suite.ID, suite.SuiteFields)
	must(t, err)
	runs := runsOf("PFQ")
	batch := r.ran(suite, runs)
	if r.work(); len(r.deliveries(suite)) != 0 {
		t.Fatalf("an old batch or an open one made %+v", r.deliveries(suite))
	}

	_, err = r.store.EndRuns(t.Context(), []string{runs[2].ID}, store.Ending{From: journey.Queued, To: journey.Indeterminate, Reason: "The server stopped.", At: r.clock})
	must(t, err)
	r.restart()
	must(t, r.settleEnded(t.Context()))
	r.restart()
	r.work()
	r.restart()
	r.work()
	if len(hook.got()) != 1 {
		t.Fatalf("%d messages arrived", len(hook.got()))
	}
	told := hook.got()[0].Data
	if failures := told.Failures.Runs; told.BatchID != batch.ID || !told.Changed || told.Previous != journey.Failed || told.Fixed.Total != 1 ||
		len(failures) != 2 || !failures[0].New || failures[0].Reason != "The server stopped." || failures[1].New || failures[1].Step != "The total is 10" {
		t.Errorf("the message was %+v", told)
	}

	_, err = r.Test(t.Context(), suite.ID)
	must(t, err)
	_, err = r.store.DeleteHistory(t.Context(), r.app.ID)
	must(t, err)
	if left := r.deliveries(suite); len(left) != 1 || left[0].BatchID != "" {
		t.Errorf("without the batch there are %+v", left)
	}
	must(t, r.w.DeleteSuite(t.Context(), suite.ID))
	if pending, err := r.store.CountDeliveries(t.Context(), catalog.Pending); pending != 0 || err != nil {
		t.Errorf("without the suite %d are pending: %v", pending, err)
	}
}
