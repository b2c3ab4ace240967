package runner

import (
	"context"
	"reflect"
	"testing"

	"approxima/agent"
	"approxima/internal/catalog"
	"approxima/internal/journey"
)

func TestAValidationGoesFirstAndOutlastsTheServer(t *testing.T) {
	const recordedStep = "Make the bell sound"
	before := openQueue(t, t.TempDir(), Options{Workers: 1})
	app, rings := before.bellApp("Bell")
	goal, err := before.workspace.CreateEntry(t.Context(), app, catalog.Journey, "", catalog.Document{Name: "A", Goal: "Call someone"}, "")
	must(t, err)
	before.addJourney(app, "B", ringStep)
	batch, runs := before.enqueue(catalog.Request{AppID: app})

	found := journey.Journey{Steps: []journey.Step{{Text: recordedStep}, {Text: comingStep}}}
	ring := journey.Recording{Key: found.RecordingKeys()[0], Step: recordedStep, Plan: journey.Plan{{Kind: journey.Click, Target: &journey.Target{Name: "Ring"}}}}
	serving, stop := context.WithCancel(t.Context())
	before.runner.runAgent = func(_ context.Context, job journey.Job, _ agent.Page, _ agent.Options) journey.Result {
		defer stop()
		result := journey.Unstarted(job.Journey, journey.Passed, "")
		result.Discovery = &journey.Discovery{Steps: found.Steps, Recordings: []journey.Recording{ring}}
		return result
	}
	before.Serve(serving)
	validation := before.read(before.read(runs[0].ID).Discovery.ValidationID)
	if validation.BatchID != batch.ID || validation.Waiting != waitingText(0) {
		t.Fatalf("the validation is %+v", validation)
	}
	_, err = before.workspace.UseFinding(t.Context(), validation.ID)
	before.wantRefused(err, "still being validated")

	after := openQueue(t, before.folder, Options{Workers: 1})
	after.serve()
	after.want(after.awaitEnd(validation.ID), "passed: passed passed", "")
	after.awaitEnd(runs[1].ID)
	saved, err := after.store.Entry(t.Context(), goal.ID)
	must(t, err)
	recordings, err := after.store.Recordings(t.Context(), goal.ID)
	must(t, err)
	if want := []catalog.Step{{Text: recordedStep}, {Text: comingStep}}; !reflect.DeepEqual(saved.Steps, want) || saved.Description != "Call someone" ||
		recordings[ring.Key].Step != recordedStep || rings.Load() != 2 || after.wantBatch(batch.ID, journey.Passed).Total != 3 {
		t.Errorf("the journey is %+v, with %+v, after %d rings", saved.Document, recordings, rings.Load())
	}
}
