package runner

import (
	"context"
	"time"

	"approxima/browser"
	"approxima/internal/journey"
)

// attempt returns the job's result before redaction, and stores nothing but artifacts.
func (r *Runner) attempt(ctx context.Context, job task, noBrowser error, record *record) journey.Result {
	record.emit(journey.Started{Name: job.Journey.Name, File: job.Journey.File, Steps: len(job.Journey.Reported())})
	if reason := job.Journey.Skip(); reason != "" {
		return journey.Unstarted(job.Journey, journey.Skipped, reason)
	}
	if ctx.Err() != nil && job.leased == nil {
		return journey.Unstarted(job.Journey, journey.Skipped, stoppedReason)
	}
	if r.hasFailed.Load() && len(job.earlier) == 0 {
		return journey.Unstarted(job.Journey, journey.Skipped, journey.FailFastReason)
	}
	// One that crashed as it started gets its further tries when the page is opened.
	if noBrowser != nil && job.Browser.Address == "" && !browser.IsCrash(noBrowser) {
		return journey.Unstarted(job.Journey, journey.Indeterminate, "No browser: "+noBrowser.Error())
	}
	job.Recordings = r.loadRecordings(ctx, job, record)
	start := time.Now()
	result := r.driveThroughCrashes(ctx, job, record)
	if job.leased != nil {
		start = job.leased.startedAt
	}
	// A worker's own measure leaves out the wait for it.
	if result.StartedAt = start.UTC().Truncate(time.Millisecond); !job.isRemote || result.DurationMS == 0 {
		result.DurationMS = time.Since(start).Milliseconds()
	}
	return result
}

// driveSignedIn drives the job with its login.
func (r *Runner) driveSignedIn(ctx context.Context, job task, record *record) (result journey.Result) {
	if job.leased != nil {
		return r.rejoin(ctx, job, record)
	}
	if job.unprepared != nil {
		return job.unstartable()
	}
	drive := r.drive
	if job.isRemote {
		drive = r.driveOnWorker
	}
	failure := job.pass.signedIn(ctx, job.Job, record, func(login *journey.Login, emit func(journey.Event)) {
		job.Login = login
		result = after(result, drive(ctx, job, record, emit))
	})
	if failure != nil {
		result = after(result, journey.Unstarted(job.Journey, failure.Status, failure.Reason))
	}
	return result
}

// drive runs the job in a page of its own, whose last events have been emitted when it returns.
func (r *Runner) drive(ctx context.Context, job task, record *record, emit func(journey.Event)) (result journey.Result) {
	defer func() {
		if cause := recover(); cause != nil {
			result = record.abandoned(job.Journey, record.broke(cause))
		}
	}()
	defer func() { result.Browser = r.browsers.options.Remote(job.Browser).Label() }()
	page, closePage, err := r.browsers.open(ctx, job.Setup(), emit)
	if err != nil {
		if ctx.Err() != nil {
			return journey.Unstarted(job.Journey, journey.Skipped, stoppedReason)
		}
		record.crashed = browser.IsCrash(err)
		return journey.Unstarted(job.Journey, journey.Indeterminate, noPageReason+err.Error())
	}
	defer closePage()
	if job.filmed {
		page.Film()
	}
	if job.onPage != nil {
		defer job.onPage(page)()
	}
	hear := func(event journey.Event) {
		// A crash says nothing of the password, and must not end all who wait for this login. A second may come of sending it.
		if failure, is := event.(journey.SignInFailed); is && failure.Status != journey.Failed && job.restarts == 0 && page.Crashed() {
			failure.Submitted = false
			event = failure
		}
		emit(event)
	}
	result = r.runAgent(ctx, job.Job, page, job.agentOptions(hear, record))
	record.crashed = page.Crashed()
	return result
}
