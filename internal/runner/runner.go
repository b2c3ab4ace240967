// Package runner runs jobs on one browser pool and keeps what they produce.
// It is the only writer of results, and all that leaves it has been redacted.
package runner

import (
	"context"
	"fmt"
	"runtime/debug"
	"sync"
	"time"

	"approxima/agent"
	"approxima/browser"
	"approxima/internal/artifact"
	"approxima/internal/journey"
	"approxima/internal/llm"
	"approxima/store"
)

const stoppedReason = "The run was stopped before this journey started."

// Options configure a Runner. Store, Artifacts, Owner and Warn are required.
type Options struct {
	// Browser.Path may be empty, to search the machine.
	Browser   browser.Options
	Workers   int
	Store     *store.Store
	Artifacts *artifact.Folder
	// Owner gives the name under which a journey's recordings are stored.
	Owner func(journey.Journey) string
	// Fresh withholds all recordings from the agent, the job's own too.
	Fresh bool
	// Model and Budget are shared by all journeys.
	Model  llm.Model
	Budget *agent.Budget
	// Warn is told of faults that are not the app's, such as a full disk.
	// It may be called from any goroutine.
	Warn func(message string)
}

// Runner owns a browser pool. Close it when done.
type Runner struct {
	options Options
	pool    *browser.Pool
	// noBrowser is why there is no pool.
	noBrowser error
	runAgent  func(context.Context, journey.Job, agent.Page, agent.Options) journey.Result
}

// New starts nothing yet. A missing browser is reported in each journey's result.
func New(options Options) *Runner {
	r := &Runner{options: options, runAgent: agent.Run}
	if options.Browser.Path, r.noBrowser = browser.Find(options.Browser.Path); r.noBrowser == nil {
		r.pool = browser.NewPool(options.Browser)
	}
	return r
}

// Close ends the browser.
func (r *Runner) Close() {
	if r.pool != nil {
		r.pool.Close()
	}
}

// Run runs the jobs, Workers at once, and returns their results in the same
// order. Once ctx is cancelled, the jobs that have not started are skipped.
//
// watch receives each job's events under its index, one at a time, from Started
// to Ended; those of different jobs come concurrently. It must return quickly.
// Pictures are named by their artifact keys. Only Ended's are sure to exist.
// Recorded comes just before Ended, and only from a journey that passed.
func (r *Runner) Run(ctx context.Context, jobs []journey.Job, watch func(index int, event journey.Event)) []journey.Result {
	// Warming first spares each journey its own wait for a browser that cannot start.
	noBrowser := r.noBrowser
	if noBrowser == nil {
		noBrowser = r.pool.Warm(ctx)
	}
	queue := make(chan int, len(jobs))
	for index := range jobs {
		queue <- index
	}
	close(queue)

	results := make([]journey.Result, len(jobs))
	var workers sync.WaitGroup
	for range min(max(r.options.Workers, 1), len(jobs)) {
		workers.Go(func() {
			for index := range queue {
				results[index] = r.runJob(ctx, jobs[index], noBrowser, func(event journey.Event) { watch(index, event) })
			}
		})
	}
	workers.Wait()
	return results
}

func (r *Runner) runJob(ctx context.Context, job journey.Job, noBrowser error, watch func(journey.Event)) journey.Result {
	record := newRecord(job, r.options.Artifacts, watch, r.options.Warn)
	record.emit(journey.Started{Name: job.Journey.Name, File: job.Journey.File, Steps: len(job.Journey.Sentences())})

	var result journey.Result
	switch {
	case ctx.Err() != nil:
		result = journey.Unstarted(job.Journey, journey.Skipped, stoppedReason)
	case noBrowser != nil:
		result = journey.Unstarted(job.Journey, journey.Indeterminate, "No browser: "+noBrowser.Error())
	default:
		job.Recordings = r.loadRecordings(ctx, job, record)
		start := time.Now()
		result = r.drive(ctx, job, record)
		result.StartedAt, result.DurationMS = start.UTC().Truncate(time.Millisecond), time.Since(start).Milliseconds()
	}

	result = record.close(result)
	// An interrupted run is worth keeping too.
	if err := r.options.Store.SaveRun(context.WithoutCancel(ctx), result); err != nil {
		record.lost("its place in the run history", err)
	}
	if result.Status == journey.Passed {
		r.saveRecordings(ctx, job, record)
	}
	record.send(journey.Ended{Result: result})
	return result
}

// drive runs the job in a page of its own, whose last events have been emitted when it returns.
func (r *Runner) drive(ctx context.Context, job journey.Job, record *record) (result journey.Result) {
	defer func() {
		if cause := recover(); cause != nil {
			record.warn(fmt.Sprintf("a bug in Approxima: %v\n%s", cause, debug.Stack()))
			result = record.abandoned(job.Journey, fmt.Sprintf("Approxima itself broke, which says nothing about the app: %v", cause))
		}
	}()
	page, err := r.pool.Open(ctx, job.Journey.Device, record.emit)
	if err != nil {
		if ctx.Err() != nil {
			return journey.Unstarted(job.Journey, journey.Skipped, stoppedReason)
		}
		return journey.Unstarted(job.Journey, journey.Indeterminate, "The browser could not open a page: "+err.Error())
	}
	defer page.Close()
	return r.runAgent(ctx, job, page, agent.Options{Emit: record.emit, Redactor: record.redactor, Model: r.options.Model, Budget: r.options.Budget})
}
