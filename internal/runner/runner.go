// Package runner runs jobs on one browser pool and keeps what they produce.
// It is the only writer of results, and all that leaves it has been redacted.
package runner

import (
	"context"
	"fmt"
	"iter"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"approxima/agent"
	"approxima/browser"
	"approxima/internal/artifact"
	"approxima/internal/crew"
	"approxima/internal/inbox"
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

// task is a job with what the runner itself gives it.
type task struct {
	journey.Job
	// owner is the name under which its recordings are stored.
	owner  string
	fresh  bool
	filmed bool
	model  llm.Model
	budget *agent.Budget
	pass   *pass
	// restarts counts the crashes that it has been started again after.
	restarts int
	// earlier are the attempts before this one, in Run.
	earlier []journey.Result
	// unprepared says why it cannot be started. It then has little more than its id and journey.
	unprepared error

	// isRemote hands it to the crew. leased is set while it is with a worker that an earlier server chose.
	isRemote  bool
	leased    *resumed
	isWatched func() bool
	stop      context.CancelCauseFunc

	// permit, inbox and onPage are set on a worker.
	permit func() error
	inbox  inbox.Relay
	onPage func(*browser.Page) (beforeClose func())
}

func (t task) agentOptions(emit func(journey.Event), record *record) agent.Options {
	return agent.Options{Emit: emit, Redactor: record.redactor, Model: t.model, Budget: t.budget, Permit: t.permit, Inbox: t.inbox}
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
			record.warn(fmt.Sprintf("a bug in Approxima: %v\n%s", cause, debug.Stack()))
			result = record.abandoned(job.Journey, fmt.Sprintf("Approxima itself broke, which says nothing about the app: %v", cause))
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
