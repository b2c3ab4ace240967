// Package storetest fills a database with a history, for tests and benchmarks.
package storetest

import (
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/store"
)

// History describes the runs to make. AppID, Journeys and Runs are required.
type History struct {
	AppID   string
	SuiteID string
	// Journeys need an ID and a Name.
	Journeys []catalog.Reference
	Runs     int
	// Environments take turns, batch by batch. Left out, all runs are in "default".
	Environments []string
	// The runs are spread over the 30 days before Until. Left out, it is now.
	Until time.Time
}

// Seed stores finished runs of three steps, in batches that hold each journey once. About one in
// ten fails, one in fifty has no verdict, and one in twenty calls a model. They have no artifacts.
func Seed(ctx context.Context, s *store.Store, history History) error {
	if len(history.Environments) == 0 {
		history.Environments = []string{"default"}
	}
	if history.Until.IsZero() {
		history.Until = time.Now()
	}
	random := rand.New(rand.NewPCG(1, 2)) //nolint:gosec // The same history each time is the point.
	gap := 30 * 24 * time.Hour / time.Duration(history.Runs+1)
	return s.AddBatches(ctx, func(yield func(catalog.Batch, []store.NewRun) bool) {
		for made, number := 0, 0; made < history.Runs; number++ {
			batch := catalog.Batch{
				ID: catalog.NewID(), AppID: history.AppID, SuiteID: history.SuiteID, Name: fmt.Sprint(len(history.Journeys), " journeys"),
				Trigger: catalog.OnRequest, Options: catalog.RunOptions{Environment: history.Environments[number%len(history.Environments)]},
				CreatedAt: history.Until.Add(-gap * time.Duration(history.Runs-made)),
			}
			var runs []store.NewRun
			for i, entry := range history.Journeys[:min(len(history.Journeys), history.Runs-made)] {
				result := resultOf(entry.Name, batch.CreatedAt.Add(gap*time.Duration(i)), random)
				runs = append(runs, store.NewRun{Run: catalog.Run{Result: result, JourneyID: entry.ID, Revision: 1}})
			}
			if made += len(runs); len(runs) == 0 || !yield(batch, runs) {
				return
			}
		}
	})
}

func resultOf(name string, start time.Time, random *rand.Rand) journey.Result {
	result := journey.Result{ID: catalog.NewID(), Name: name, Status: journey.Passed, StartedAt: start}
	for _, step := range []struct {
		kind journey.Kind
		text string
	}{{journey.Fill, `Type "lamp" into "Search"`}, {journey.Click, `Click "Add to cart"`}, {journey.Expect, `The page shows "1 item"`}} {
		duration := 50 + random.Int64N(900)
		result.DurationMS += duration
		result.Steps = append(result.Steps, journey.StepResult{
			Text: step.text, Status: journey.Passed, By: journey.ByLiteral, DurationMS: duration,
			Evidence: []journey.Evidence{{Op: step.kind, Caption: step.text, Status: journey.Passed, URL: "http://localhost:3000/products"}},
		})
	}
	if random.IntN(20) == 0 {
		result.Model, result.ModelCalls = "example/model", 2
		result.Usage = journey.Usage{InputTokens: 6000, CachedTokens: 2500, OutputTokens: 150, CostUSD: 0.004}
		result.Steps[1].By, result.Steps[1].ModelCalls, result.Steps[1].Usage = journey.ByModel, result.ModelCalls, result.Usage
	}
	last := &result.Steps[2]
	switch luck := random.IntN(50); {
	case luck < 5:
		last.Status, last.Reason = journey.Failed, `the page does not show "1 item"`
	case luck == 5:
		last.Status, last.Reason = journey.Indeterminate, "the browser crashed"
	default:
		return result
	}
	last.Evidence[0].Status, result.Status, result.Reason = last.Status, last.Status, "Step 3: "+last.Reason
	return result
}
