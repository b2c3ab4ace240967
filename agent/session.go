package agent

import (
	"context"
	"slices"
	"time"

	"approxima/internal/journey"
)

// Session is a run that stays open after its steps and takes more, for trying
// them out. It has no closing check and makes no recordings. One goroutine at a time may use it.
type Session struct{ run *run }

// NewSession learns the job's secrets and does nothing else. Close it when done.
func NewSession(job journey.Job, page Page, options Options) *Session {
	job.Journey.Expect, job.Journey.AsTask, job.Journey.After = journey.Step{}, false, nil
	if job.Journey.Steps = slices.Clone(job.Journey.Steps); len(job.Journey.Steps) == 0 {
		job.Journey.Goal = ""
	}
	return &Session{newRun(job, page, options)}
}

// Begin opens the start page and does the job's steps until one does not pass.
func (s *Session) Begin(ctx context.Context) (status journey.Status, reason string) {
	ctx, cancel := s.run.limited(ctx)
	defer cancel()
	return s.run.walk(ctx)
}

// Try does one or more further steps, each waiting up to timeout, until one does
// not pass. They are numbered after all that came before, reached or not, and
// the journey's limits apply to them afresh. It returns the last that was reached.
func (s *Session) Try(ctx context.Context, steps []journey.Step, timeout time.Duration) journey.StepResult {
	r, first := s.run, len(s.run.steps)
	r.job.Timeout, r.job.Journey.Steps = timeout, append(r.job.Journey.Steps, steps...)
	r.steps, r.keys = r.job.Journey.Sentences(), r.job.Journey.Keys()
	r.result.Steps = append(r.result.Steps, journey.Unstarted(journey.Journey{Steps: steps}, journey.Passed, "").Steps...)
	r.result.ModelCalls, r.result.Usage, r.recorded, r.nested = 0, journey.Usage{}, journey.Recorded{}, 0
	r.guardSecrets()
	ctx, cancel := r.limited(ctx)
	defer cancel()
	r.walkFrom(ctx, first)
	return *r.current.result
}

// Close removes the files that were made ready for upload. It leaves the page open.
func (s *Session) Close() { s.run.removeUploads() }
