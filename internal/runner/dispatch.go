package runner

import (
	"context"

	"approxima/internal/journey"
	"approxima/store"
)

// take waits until a run can have a worker and its credential, and returns it with the context that cancelling it ends.
func (q *Queue) take(ctx context.Context) (*ticket, context.Context) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	turns := q.runner.turns
	// read is the run whose need is fresh.
	var read *ticket
	for ctx.Err() == nil {
		q.line.review(turns)
		next := q.next()
		if next == nil || q.isDraining {
			read = nil
			q.announceObstacles()
			q.arrived.Wait()
			continue
		}
		if next != read && (next.laneKey != "" || next.spare != nil) {
			q.mutex.Unlock()
			need := q.readNeed(ctx, next)
			q.mutex.Lock()
			if read, next.need = next, need; next.spare != nil {
				next.spare.need = need
			} else {
				next.lane.need = need
			}
			continue
		}
		if next.pass = turns.enter(next.need, next.request); next.pass == nil {
			q.arrived.Wait()
			continue
		}
		q.withdraw(next)
		running, stop := context.WithCancelCause(ctx)
		next.stop, next.done, q.taken[next.id] = stop, make(chan struct{}), next
		return next, running
	}
	return nil, nil
}

// readNeed reads a queued run's credential as it is now. A run that it cannot be read for
// needs none, since preparing the run meets the same fault and reports it.
func (q *Queue) readNeed(ctx context.Context, run *ticket) need {
	var claim store.Claim
	var err error
	if run.spare != nil {
		var arm store.Arm
		arm, err = q.store.Arm(ctx, run.id)
		claim = arm.Claim
	} else {
		claim, err = q.store.PeekRun(ctx, run.id)
	}
	if err != nil || claim.Journey.Credential == "" {
		return need{appID: run.need.appID}
	}
	options, err := q.unsealed(claim.Options, claim.Sealed)
	if err != nil {
		return need{appID: run.need.appID}
	}
	// Without its steps, no files are read and no agent is frozen.
	job, err := q.workspace.Job(ctx, claim.AppID, journey.Journey{Start: claim.Journey.Start, Credential: claim.Journey.Credential}, options)
	if err != nil {
		return need{appID: run.need.appID}
	}
	found := needOf(job)
	found.appID = run.need.appID
	return found
}

// wake has take look again.
func (q *Queue) wake() {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	q.arrived.Broadcast()
}
