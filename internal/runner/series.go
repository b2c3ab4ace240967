package runner

import (
	"context"
	"slices"

	"approxima/internal/journey"
)

// Series says how often Run runs each job, and when it gives up. A Queue has these in each batch's options.
type Series struct {
	Repeat, Retries int
	FailFast        bool
}

// Repeated lists the jobs round by round, so that a run that is cut short has tried each about as often.
func (s Series) Repeated(jobs []journey.Job) []journey.Job {
	if s.Repeat <= 1 {
		return jobs
	}
	var all []journey.Job
	for round := 1; round <= s.Repeat; round++ {
		for _, job := range jobs {
			if job.Journey.Skip() == "" {
				job.Repeat = round
			} else if round > 1 {
				continue
			}
			all = append(all, job)
		}
	}
	return all
}

// runAttempts has each attempt stored as a run of its own. Only the last Ended is passed on, with all of them folded into it.
func (r *Runner) runAttempts(ctx context.Context, job task, watch func(journey.Event), runOnce func(task, func(journey.Event)) journey.Result) journey.Result {
	series := r.options.Series
	for {
		var folded *journey.Result
		result := runOnce(job, func(event journey.Event) {
			if ended, isEnd := event.(journey.Ended); isEnd {
				if ctx.Err() == nil && ended.Result.MayRetry(series.Retries) {
					return
				}
				folded = &journey.Fold(append(slices.Clone(job.earlier), ended.Result))[0]
				if series.FailFast && stopsOthers(*folded) {
					r.hasFailed.Store(true)
				}
				event = journey.Ended{Result: *folded}
			}
			watch(event)
		})
		if folded != nil {
			return *folded
		}
		job.ID, job.earlier = "", append(job.earlier, result)
	}
}

func stopsOthers(folded journey.Result) bool {
	return folded.Status == journey.Failed && !folded.Quarantined
}

// numbered gives a result its place among the job's repeats and attempts.
func (t task) numbered(result journey.Result) journey.Result {
	result.Repeat = t.Repeat
	if len(t.earlier) > 0 {
		result.Attempt, result.RetryOf, result.Flaky = len(t.earlier)+1, t.earlier[0].ID, result.Status == journey.Passed
	}
	return result
}
