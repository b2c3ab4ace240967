package watch

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/internal/report"
	"approxima/ui/internal/view"
)

// doers says who did a step, in a word and in full.
var doers = map[journey.Source]struct{ word, meaning string }{
	journey.ByLiteral: {"literal", "Done as it is written, with no model"},
	journey.ByReplay:  {"replayed", "Replayed from the recording of an earlier run"},
	journey.ByModel:   {"model", "Worked out by the model"},
}

// headline tells a finished run in a few words.
func headline(result journey.Result) string {
	at := ""
	if index := report.DecidingStep(result); index >= 0 {
		at = fmt.Sprintf(" at step %d of %d", index+1, len(result.Steps))
	}
	if result.Status == journey.Passed {
		return view.Count(len(result.Steps), "step") + " passed"
	}
	return view.StatusName(result.Status) + at
}

// summary is the part of the explanation that is read at a glance. The step has the rest.
func summary(result journey.Result) report.Facts {
	return slices.DeleteFunc(report.Explain(result), func(fact report.Fact) bool {
		return fact.Label != "reason" && fact.Label != "suggestion"
	})
}

// bill leaves out a cost of zero, which may only mean that the price is unknown.
func bill(calls int, usage journey.Usage) string {
	if calls == 0 {
		return "No model calls"
	}
	parts := []string{view.Count(calls, "model call")}
	if usage.InputTokens+usage.OutputTokens > 0 {
		parts = append(parts, fmt.Sprintf("%s in (%s cached), %s out",
			view.Count(usage.InputTokens, "token"), humanize.Comma(int64(usage.CachedTokens)), humanize.Comma(int64(usage.OutputTokens))))
	}
	if usage.CostUSD > 0 {
		parts = append(parts, view.Dollars(usage.CostUSD))
	}
	return strings.Join(parts, ", ")
}

func healedSteps(result journey.Result) int {
	healed := 0
	for _, step := range result.Steps {
		if step.Healed != "" {
			healed++
		}
	}
	return healed
}

func wasJudged(step journey.StepResult) bool {
	return slices.ContainsFunc(step.Evidence, func(evidence journey.Evidence) bool { return evidence.Judged })
}

// began is when a run started or, until it has, when it was asked for.
func began(run catalog.Run) time.Time {
	if run.StartedAt.IsZero() {
		return run.QueuedAt
	}
	return run.StartedAt
}

// elapsed is counted by the server, since the viewer's clock may be set differently.
func elapsed(since time.Time) int64 { return max(0, time.Since(since).Milliseconds()) }

func endedRuns(batch catalog.Batch) int {
	return batch.Total - batch.Counts[journey.Queued] - batch.Counts[journey.Running]
}

func unpassedRuns(batch catalog.Batch) int {
	return batch.Counts[journey.Failed] + batch.Counts[journey.Indeterminate] + batch.Counts[journey.Cancelled]
}

// batchHeadline tells a batch in a few words. Skipped journeys are no part of its verdict.
func batchHeadline(batch catalog.Batch) string {
	skipped := batch.Counts[journey.Skipped]
	ran := view.Count(batch.Total-skipped, "journey")
	switch batch.Status {
	case journey.Queued, journey.Running:
		return fmt.Sprintf("%d of %s done", endedRuns(batch)-skipped, ran)
	case journey.Passed:
		return ran + " passed"
	case journey.Failed:
		return fmt.Sprintf("%d of %s failed", batch.Counts[journey.Failed], ran)
	case journey.Skipped:
		return "Nothing was run"
	case journey.Cancelled:
		return fmt.Sprintf("%d of %s cancelled", batch.Counts[journey.Cancelled], ran)
	}
	if batch.Total == 0 {
		return "It could not start"
	}
	return fmt.Sprintf("No verdict for %d of %s", unpassedRuns(batch), ran)
}
