// Package runner runs jobs on one browser pool and keeps what they produce.
// It is the only writer of results, and all that leaves it has been redacted.
package runner

import (
	"context"
	"fmt"
	"iter"
	"sync"
	"sync/atomic"
	"time"

	"approxima/agent"
	"approxima/browser"
	"approxima/internal/artifact"
	"approxima/internal/crew"
	"approxima/internal/journey"
	"approxima/internal/llm"
	"approxima/internal/workspace"
	"approxima/store"
)

const (
	stoppedReason = "The run was stopped before this journey started."
	noPageReason  = "The browser could not open a page: "
)

// Options configure a Runner. Store, Artifacts and Warn are required, and Owner for Run.
// A Queue ignores Owner, Fresh, Model and Budget, which it has for each run.
type Options struct {
	// Browser.Path may be empty, to search the machine.
	Browser   browser.Options
	Workers   int
	Store     *store.Store
	Artifacts *artifact.Folder
	// Crew, if set, does every run of a Queue, and its slots stand in for Workers.
	Crew crew.Dispatcher
	// Bucket, if set, is lent to the Crew, whose files then do not pass through the server.
	Bucket *artifact.BucketAccess
	// Workspace saves the logins of Run's jobs. Left out, they last as long as the Runner.
	Workspace *workspace.Workspace
	// OnWait, if set, hears from Run which credential all the remaining jobs wait for, and "" when one starts.
	OnWait func(why string)
	// Owner gives the name under which a journey's recordings are stored.
	Owner func(journey.Journey) string
	// Fresh withholds all recordings from the agent, the job's own too.
	Fresh bool
	// Series is for Run, whose jobs it has repeated.
	Series Series
	// Model and Budget are shared by all journeys.
	Model  llm.Model
	Budget *agent.Budget
	// BatchCostLimit is what the runs of one batch of a Queue may spend on models, in US dollars. Zero means no limit.
	BatchCostLimit float64
	// Now is the clock of a Queue. Left out, it is time.Now.
	Now func() time.Time
	// Ended is told of each run of a Queue whose end has been stored, and must not wait. It may be nil.
	Ended func(id string)
	// Warn is told of faults that are not the app's, such as a full disk.
	// It may be called from any goroutine.
	Warn func(message string)
}

// Runner owns a browser pool. Close it when done.
type Runner struct {
	options  Options
	browsers *browsers
	turns    *turns
	// request is that of all calls of Run, so that none tries a login that was refused in another.
	request  *request
	runAgent func(context.Context, journey.Job, agent.Page, agent.Options) journey.Result
	// hasFailed stops a Series that fails fast.
	hasFailed atomic.Bool
}

// New starts nothing yet. A missing browser is reported in each journey's result.
func New(options Options) *Runner {
	if options.Ended == nil {
		options.Ended = func(string) {}
	}
	if options.OnWait == nil {
		options.OnWait = func(string) {}
	}
	return &Runner{
		options: options, browsers: &browsers{options: options.Browser, patience: browserPatience}, runAgent: agent.Run,
		turns: newTurns(options.Workers), request: unaskedRequest(options.Workspace),
	}
}

// With returns a runner that has options of its own, and remembers no failure or refused login
// of r's, but uses r's browser. Only r is to be closed.
func (r *Runner) With(options Options) *Runner {
	next := New(options)
	next.browsers = r.browsers
	return next
}

// Close ends the browser.
func (r *Runner) Close() { r.browsers.close() }

// Run runs the jobs, Workers at once, and returns their results in the same
// order. Once ctx is cancelled, the jobs that have not started are skipped.
//
// watch receives each job's events under its index, one at a time, from Started
// to Ended; those of different jobs come concurrently. It must return quickly.
// Pictures are named by their artifact keys. Only Ended's are sure to exist.
// Recorded comes just before Ended, and only from a journey that passed.
func (r *Runner) Run(ctx context.Context, jobs []journey.Job, watch func(index int, event journey.Event)) []journey.Result {
	// Warming first spares each journey its own wait for a browser that cannot start.
	noBrowser := r.browsers.warm(ctx, jobs...)
	results := make([]journey.Result, len(jobs))
	var workers sync.WaitGroup
	for index, pass := range r.inTurn(jobs) {
		workers.Go(func() {
			defer pass.leave()
			job := task{Job: jobs[index], owner: r.options.Owner(jobs[index].Journey), fresh: r.options.Fresh, model: r.options.Model, budget: r.options.Budget, pass: pass}
			results[index] = r.runAttempts(ctx, job, func(event journey.Event) { watch(index, event) },
				func(job task, watch func(journey.Event)) journey.Result { return r.runJob(ctx, job, noBrowser, watch) })
		})
	}
	workers.Wait()
	return results
}

// inTurn yields each job's index once it has a worker and its credential. Jobs that are held up let later ones pass.
func (r *Runner) inTurn(jobs []journey.Job) iter.Seq2[int, *pass] {
	tickets := make([]*ticket, len(jobs))
	for index, job := range jobs {
		if tickets[index] = (&ticket{}); job.Credential != nil && job.Journey.Skip() == "" {
			tickets[index].need = needOf(job)
			tickets[index].laneKey = fmt.Sprint(tickets[index].need)
		}
	}
	var waiting line
	waiting.add("", tickets)
	for _, job := range tickets {
		job.lane.need = job.need
	}
	return func(yield func(int, *pass) bool) {
		for waiting.length > 0 {
			changed := r.turns.nextChange()
			waiting.review(r.turns)
			if next := waiting.first(); next == nil {
				r.options.OnWait(waiting.apps[0].lanes[0].obstacle.text)
			} else if pass := r.turns.enter(next.need, r.request); pass != nil {
				if r.options.OnWait(""); !yield(waiting.take().order, pass) {
					return
				}
				continue
			}
			<-changed
		}
	}
}

func (r *Runner) runJob(ctx context.Context, job task, noBrowser error, watch func(journey.Event)) journey.Result {
	record := newRecord(job.Job, r.options.Artifacts, watch, r.options.Warn)
	result := job.numbered(record.close(r.attempt(ctx, job, noBrowser, record)))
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
