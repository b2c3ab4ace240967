package store_test

import (
	"testing"
	"time"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/store"
)

// BenchmarkRunOnAWorker times all that is written of a run of ten steps, from the queue to its result.
func BenchmarkRunOnAWorker(b *testing.B) {
	ctx, s := b.Context(), openStore(b)
	step := journey.StepResult{Text: `Click "Pay"`, Status: journey.Passed, DurationMS: 40, Evidence: []journey.Evidence{{Caption: `Click "Pay"`, Status: journey.Passed}}}
	for b.Loop() {
		result := journey.Unstarted(journey.Journey{Name: "Buy a lamp", Steps: make([]journey.Step, 10)}, journey.Queued, "")
		result.ID = catalog.NewID()
		addBatch(b, s, catalog.Batch{ID: catalog.NewID(), AppID: "shop"}, catalog.Run{Result: result})
		_, err := s.ClaimRun(ctx, result.ID, time.Now())
		check(b, err)
		_, err = s.GrantLease(ctx, result.ID, store.Lease{})
		check(b, err)
		check(b, s.MarkActing(ctx, result.ID))
		for index := range result.Steps {
			result.Steps[index] = step
			check(b, s.StartStep(ctx, result.ID, index, step.Text))
			check(b, s.EndStep(ctx, result.ID, index, step))
		}
		result.Status, result.StartedAt = journey.Passed, time.Now()
		check(b, s.FinishRun(ctx, result, time.Now()))
	}
}
