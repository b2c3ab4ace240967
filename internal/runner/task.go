package runner

import (
	"context"

	"approxima/agent"
	"approxima/browser"
	"approxima/internal/inbox"
	"approxima/internal/journey"
	"approxima/internal/llm"
	"approxima/store"
)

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

func (t task) unstartable() journey.Result {
	return journey.Unstarted(t.Journey, journey.Indeterminate, "The run could not start: "+t.unprepared.Error())
}

// prepare reads the variables, secrets, files and model as they are now. Even with an error, the task has its id and journey.
func (q *Queue) prepare(ctx context.Context, taken *ticket, claim store.Claim) (task, error) {
	job := task{Job: journey.Job{ID: taken.id, Journey: claim.Journey}, owner: claim.JourneyID, fresh: claim.Options.Fresh, filmed: true, budget: taken.budget, pass: taken.pass, restarts: claim.Restarts}
	job.isRemote, job.leased, job.stop = q.runner.options.Crew != nil, taken.resumed, taken.stop
	job.isWatched = func() bool { return q.hub.IsWatched(taken.id) }
	options, err := q.unsealed(claim.Options, claim.Sealed)
	if err != nil {
		return job, err
	}
	whole, err := q.workspace.Job(ctx, claim.AppID, claim.Journey, options)
	if err != nil {
		return job, err
	}
	whole.ID = taken.id
	job.Job = whole
	if job.Dismissed, err = q.dismissed(ctx, claim); err != nil {
		return job, err
	}
	if job.Mode != journey.ModeOffline {
		job.model, err = q.workspace.ModelFor(ctx, whole)
	}
	return job, err
}
