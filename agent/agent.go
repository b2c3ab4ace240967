// Package agent runs a journey's steps on a page. It emits events and knows no database.
package agent

import (
	"context"
	"fmt"
	"time"

	"approxima/internal/journey"
	"approxima/internal/llm"
	"approxima/internal/secret"
)

// Page is the app under test, as a driver presents it.
type Page interface {
	// Perform does the first of choices that applies to the page.
	Perform(ctx context.Context, choices []journey.Op, timeout time.Duration) journey.Outcome
	Screenshot(ctx context.Context) ([]byte, error)
}

// Options connect a run to its surroundings.
type Options struct {
	// Emit gets the run's events, with secrets still in them.
	Emit func(journey.Event)
	// Redactor learns of the secrets that come to light during the run.
	Redactor *secret.Redactor
	// Model does the steps that nothing else can. It may be nil.
	Model llm.Model
	// Budget is shared by all journeys of a run. It may be nil.
	Budget *Budget
}

// run is one journey in progress.
type run struct {
	job       journey.Job
	page      Page
	options   Options
	variables map[string]string
	steps     []journey.Step
	result    journey.Result
}

// Run does the job's steps in order until one does not pass.
func Run(ctx context.Context, job journey.Job, page Page, options Options) journey.Result {
	r := &run{
		job: job, page: page, options: options, steps: job.Journey.Sentences(),
		variables: variablesFor(job), result: journey.Unstarted(job.Journey, journey.Passed, ""),
	}
	r.result.StartedAt = time.Now()
	r.result.Status, r.result.Reason = r.walk(ctx)
	if ctx.Err() != nil && r.result.Status == journey.Indeterminate {
		r.result.Reason = "Interrupted: the run was stopped before the journey ended"
	} else if r.result.Status != journey.Passed {
		r.keepScreenshot(ctx)
	}
	r.result.DurationMS = time.Since(r.result.StartedAt).Milliseconds()
	return r.result
}

func (r *run) walk(ctx context.Context) (journey.Status, string) {
	start := journey.Op{Kind: journey.Open, Values: []string{r.job.Journey.Start}}
	if opened := r.perform(ctx, journey.Step{}, []journey.Op{start}); opened.Cause != "" {
		return opened.Cause.Status(), "Start: " + opened.Reason
	}
	for index, step := range r.steps {
		r.options.Emit(journey.StepStarted{Index: index, Text: step.Text})
		result, began := &r.result.Steps[index], time.Now()
		r.doStep(ctx, index, result)
		result.DurationMS = time.Since(began).Milliseconds()
		r.options.Emit(journey.StepEnded{Index: index, Result: *result})
		if result.Status != journey.Passed {
			return result.Status, fmt.Sprintf("Step %d: %s", index+1, result.Reason)
		}
	}
	return journey.Passed, ""
}

func (r *run) keepScreenshot(ctx context.Context) {
	if picture, err := r.page.Screenshot(ctx); err == nil {
		r.result.Screenshot = "failure.jpg"
		r.options.Emit(journey.Pictured{Name: r.result.Screenshot, JPEG: picture})
	}
}
