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
	return batch.Deciding[journey.Failed] + batch.Deciding[journey.Indeterminate] + batch.Deciding[journey.Cancelled]
}

// batchHeadline tells a batch in a few words. Skipped and quarantined journeys are no part of its verdict.
func batchHeadline(batch catalog.Batch) string {
	noun, skipped := "journey", batch.Counts[journey.Skipped]
	if batch.Options.Repeat > 1 || batch.Status.Open() && batch.Options.Retries > 0 {
		noun = "run"
	}
	ran := view.Count(batch.Deciding[journey.Passed]+unpassedRuns(batch), noun)
	switch {
	case batch.Status.Open():
		return fmt.Sprintf("%d of %s done", endedRuns(batch)-skipped, view.Count(batch.Total-skipped, noun))
	case batch.Status == journey.Skipped:
		return "Nothing was run"
	case batch.Total == 0:
		return "It could not start"
	case batch.Deciding[journey.Passed]+unpassedRuns(batch) == 0:
		return "No journey counts"
	case batch.Status == journey.Passed:
		return ran + " passed"
	case batch.Status == journey.Failed:
		return fmt.Sprintf("%d of %s failed", batch.Deciding[journey.Failed], ran)
	case batch.Status == journey.Cancelled:
		return fmt.Sprintf("%d of %s cancelled", batch.Deciding[journey.Cancelled], ran)
	}
	return fmt.Sprintf("No verdict for %d of %s", unpassedRuns(batch), ran)
}

// labelsOf says what sets a batch apart from a plain run of its journeys.
func labelsOf(batch catalog.Batch) []string {
	var labels []string
	add := func(holds bool, label string) {
		if holds {
			labels = append(labels, label)
		}
	}
	add(batch.Preview, "preview")
	add(batch.Partial, "part of the suite")
	add(batch.Options.Repeat > 1, fmt.Sprint(batch.Options.Repeat, " times each"))
	add(batch.Flaky > 0, fmt.Sprint(batch.Flaky, " flaky"))
	add(batch.Quarantined > 0, fmt.Sprint(batch.Quarantined, " quarantined"))
	return labels
}
