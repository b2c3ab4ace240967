package runner

import (
	"testing"

	"approxima/internal/catalog"
	"approxima/internal/journey"
)

func TestARetryAndAFastFailureOutlastARestart(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	r := openQueue(t, folder, Options{})
	appID, _ := r.bellApp("Bell")
	r.addJourney(appID, "A", ringStep)
	r.addJourney(appID, "B", ringStep)
	batch, runs := r.enqueue(catalog.Request{AppID: appID, RunOptions: catalog.RunOptions{Retries: 1, FailFast: true}})
	end := func(r *queueRig, id string, status journey.Status) string {
		claim, err := r.store.ClaimRun(t.Context(), id, r.now())
		must(t, err)
		result := journey.Unstarted(claim.Journey, status, "")
		result.ID, result.StartedAt = id, r.now()
		retryID, err := r.finishAttempt(t.Context(), task{}, claim, result)
		must(t, err)
		return retryID
	}
	retryID := end(r, runs[0].ID, journey.Failed)
	r.wantBatch(batch.ID, journey.Running)

	r = openQueue(t, folder, Options{})
	if r.line.length != 2 {
		t.Errorf("%d runs are in line, want the retry and the other journey", r.line.length)
	}
	if again := end(r, retryID, journey.Indeterminate); again != "" || r.line.length != 1 {
		t.Errorf("got the retry %q and %d in line", again, r.line.length)
	}
	r.want(r.read(runs[1].ID), "skipped: skipped", journey.FailFastReason)
	r.wantBatch(batch.ID, journey.Failed)
}

func TestTheEnvironmentsOwnAddressIsNoPreview(t *testing.T) {
	t.Parallel()
	r := openQueue(t, t.TempDir(), Options{})
	appID, _ := r.bellApp("Bell")
	entry := r.addJourney(appID, "A", ringStep)
	app, err := r.workspace.App(t.Context(), appID)
	must(t, err)
	for address, isPreview := range map[string]bool{app.URL + "/": false, app.URL + "/pull/7": true} {
		batch, runs := r.enqueue(catalog.Request{AppID: appID, RunOptions: catalog.RunOptions{URL: address}})
		if batch.Preview != isPreview || runs[0].Preview != isPreview {
			t.Errorf("%s: got %+v", address, batch)
		}
	}
	listed, err := r.workspace.Entry(t.Context(), entry.ID)
	must(t, err)
	telling, err := r.store.Batches(t.Context(), catalog.BatchFilter{AppID: appID, Telling: true})
	must(t, err)
	if len(listed.Recent) != 1 || telling.Total != 1 {
		t.Errorf("the preview counts in %+v or %+v", listed.Recent, telling)
	}
}
