// Package agent runs a journey's steps on a page: from a recording, else by the
// literal reader, else through a model. It emits events and knows no database.
package agent

import (
	"context"
	"fmt"
	"maps"
	"time"

	"approxima/internal/inbox"
	"approxima/internal/journey"
	"approxima/internal/llm"
	"approxima/internal/secret"
)

// Page is the app under test, as a driver presents it.
type Page interface {
	// Perform does the first of choices that applies to the page.
	Perform(ctx context.Context, choices []journey.Op, timeout time.Duration) journey.Outcome
	// Screenshot shows the page as it is now. LastPicture may show an earlier moment, or be nil.
	Screenshot(ctx context.Context) ([]byte, error)
	LastPicture(ctx context.Context) []byte
	// Outline reads the page once it has settled.
	Outline(ctx context.Context, timeout time.Duration) (journey.Outline, error)
	// Describe makes a lasting target for an element of an outline, or nil if it has gone.
	Describe(ctx context.Context, ref int, wish journey.Wish) (*journey.Target, error)
	// Relocate finds the renamed element of a recorded action, or nil.
	Relocate(ctx context.Context, op journey.Op) (*journey.Target, error)
	// Elements lists all that match the target of the first of choices to find any.
	Elements(ctx context.Context, choices []journey.Op, timeout time.Duration) ([]journey.Element, journey.Outcome)
	// Await looks at the settled page until look returns anything but a *journey.Unmet, or timeout has passed.
	Await(ctx context.Context, isAbsence bool, timeout time.Duration, look func(journey.Probe) error) journey.Outcome
	// Send makes a request beside the page, with its cookies.
	Send(ctx context.Context, request journey.Request) (journey.Answer, error)
	Protect(guard journey.Guard)
	RunScript(ctx context.Context, script journey.PageScript, limit time.Duration) (journey.ScriptEnding, error)
	// KeepSignals asks for the signals of each action's element in its outcome.
	KeepSignals()
	// Door reads what the page shows of signing in and out.
	Door(ctx context.Context, query journey.DoorQuery) (journey.Door, error)
	SaveLogin(ctx context.Context) (journey.Login, error)
	// RestoreLogin is for a page that has opened nothing yet.
	RestoreLogin(ctx context.Context, login journey.Login) error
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
	// Permit, if set, is called once, before journey.Acting. After an error nothing is done to the app, even to clean up.
	Permit func() error
	// Inbox, if set, catches the email in place of this process.
	Inbox inbox.Relay
}

// run is one journey in progress.
type run struct {
	job       journey.Job
	page      Page
	options   Options
	limits    journey.Limits
	variables map[string]string
	// stored names the variables that steps have set.
	stored []string
	// passwords are the values that steps spell out and type as passwords, by the variable that hides each.
	passwords map[string]string
	// uploads are where a confined job's files have been put on disk, by their keys.
	uploads  map[string]string
	steps    []journey.Step
	keys     []journey.Keyed
	current  *step
	reached  []*step
	recorded journey.Recorded
	// bindings are those of the rounds and skills under way, and nested counts what has run inside other steps.
	bindings []binding
	nested   int
	// isActing says that Acting has been emitted.
	isActing bool
	// barred is the error of Permit.
	barred error
	// inboxes are those that the journey reads, by their addresses.
	inboxes map[string]openedInbox
	// actedAt is when the last step that acted on the page set about it.
	actedAt time.Time
	// trail is nil unless a goal has been explored.
	trail *trail
	// signing is nil except in the run that signs in for another, and account is nil until a run is signed in.
	signing *signing
	account *account
	result  journey.Result
}

func newRun(job journey.Job, page Page, options Options) *run {
	if job.Mode == journey.ModeOffline {
		options.Model = nil
	}
	given := job.Recordings
	job.Recordings = map[string]journey.Recording{}
	maps.Copy(job.Recordings, given)
	r := &run{
		job: job, page: page, options: options, limits: job.Journey.Limits.Or(journey.DefaultLimits),
		steps: job.Journey.Sentences(), keys: job.Journey.Keys(), passwords: map[string]string{}, uploads: map[string]string{},
		variables: variablesFor(job), result: journey.Unstarted(job.Journey, journey.Passed, ""),
	}
	r.result.StartedAt = time.Now()
	r.takeAgents()
	r.guardSecrets()
	if options.Model != nil {
		page.KeepSignals()
	}
	return r
}

// hasAgent reports whether a model may do or heal a step. In a validation it may only judge.
func (r *run) hasAgent() bool { return r.options.Model != nil && !r.job.Validating }

func (r *run) limited(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, r.limits.Time, &stop{timedOut, fmt.Sprintf("the journey's time limit is %s", r.limits.Time)})
}

// Run does the job's steps in order until one does not pass.
func Run(ctx context.Context, job journey.Job, page Page, options Options) journey.Result {
	r := newRun(job, page, options)
	defer r.removeUploads()
	limited, cancel := r.limited(ctx)
	defer cancel()
	defer r.reachOutside(limited)()
	r.result.Status, r.result.Reason = r.walk(limited)
	r.result.Discovery = r.discover()
	if r.result.Status != journey.Passed && ctx.Err() == nil {
		r.keepScreenshot(ctx)
	}
	r.cleanUp(ctx)
	r.suggest(limited)
	if r.result.Status == journey.Passed && len(r.recorded.Made)+len(r.recorded.Dropped) > 0 {
		options.Emit(r.recorded)
	}
	r.result.DurationMS = time.Since(r.result.StartedAt).Milliseconds()
	return r.result
}

func (r *run) walk(ctx context.Context) (journey.Status, string) {
	start := journey.Op{Kind: journey.Open, Values: []string{r.job.Journey.Start}}
	r.current = &step{run: r, result: &journey.StepResult{}}
	if r.job.Credential != nil {
		if status, reason := r.enter(ctx); status != journey.Passed {
			return status, reason
		}
		return r.walkFrom(ctx, 0)
	}
	if opened := r.current.perform(ctx, []journey.Op{start}, r.job.Timeout); opened.Cause != "" {
		return conclude(ctx, faultOf(opened), "the start")
	}
	return r.walkFrom(ctx, 0)
}

func (r *run) walkFrom(ctx context.Context, first int) (journey.Status, string) {
	for index := first; index < len(r.steps); index++ {
		s := &step{run: r, Step: r.steps[index], index: index, result: &r.result.Steps[index]}
		if status, reason := s.playTop(ctx); status != journey.Passed {
			return status, reason
		}
	}
	return journey.Passed, ""
}

func (r *run) keepScreenshot(ctx context.Context) {
	if picture := r.page.LastPicture(ctx); picture != nil {
		r.result.Screenshot = "failure.jpg"
		r.options.Emit(journey.Pictured{Name: r.result.Screenshot, JPEG: picture})
	}
}
